#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# An unpatched perf records spe_sample_0, and reports its memory accesses.
number=0
check() {
	number=$((number + 1))
	if [ "$1" = 0 ]; then
		echo "ok $number $2"
	else
		head -n 20 /tmp/spe.out | sed 's/^/# /'
		echo "not ok $number $2"
	fi
}

record() {
	rm -f /tmp/spe.data
	perf-stock record -N -o /tmp/spe.data -c 16384 -d -W "$@" -- spe_cost work 2000 \
		>/tmp/spe.out 2>&1
}

echo 1..4

# blur() loads and stores rows that are on the stack.
record -e spe_sample_0// &&
	perf-stock mem report -i /tmp/spe.data --stdio >/tmp/spe.out 2>&1 &&
	grep -Eq ' [1-9][0-9]* +L1 hit +\[\.\] blur +spe_cost .*\[stack\]' /tmp/spe.out
check $? "perf mem report has the weight, level, function and object of a load"

perf-stock script -i /tmp/spe.data -F comm,ip,sym >/tmp/spe.out 2>&1 &&
	awk '$1 == "spe_cost" { seen[$3]++ }
	     END { exit !(seen["render"] && seen["blur"] && seen["checksum"]) }' /tmp/spe.out
check $? "perf script has every stage of the workload"

record -e spe_sample_0/store_filter=1/u &&
	perf-stock script -i /tmp/spe.data -F data_src >/tmp/spe.out 2>&1 &&
	grep -q 'OP STORE' /tmp/spe.out && ! grep -qv 'OP STORE' /tmp/spe.out
check $? "a filter term leaves only stores"

record -a -e spe_sample_0// &&
	perf-stock report -i /tmp/spe.data --stdio --sort comm,dso >/tmp/spe.out 2>&1 &&
	grep -Eq '% +spe_cost +spe_cost' /tmp/spe.out && grep -qF '[kernel.kallsyms]' /tmp/spe.out
check $? "a system-wide recording has the workload and the kernel"
