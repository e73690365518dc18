#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# An unpatched perf records spe_sample_0, and reports its memory accesses.
# shellcheck source=/dev/null
. /lib/tap.sh

record() {
	rm -f /tmp/spe.data
	perf-stock record -N -o /tmp/spe.data -c 16384 -d -W "$@" -- spe_cost work 2000 \
		>/tmp/spe.out 2>&1
}

ktap_set_plan 4

# blur() loads and stores rows that are on the stack.
record -e spe_sample_0// &&
	perf-stock mem report -i /tmp/spe.data --stdio >/tmp/spe.out 2>&1 &&
	grep -Eq ' [1-9][0-9]* +L1 hit +\[\.\] blur +spe_cost .*\[stack\]' /tmp/spe.out
report $? "perf mem report has the weight, level, function and object of a load" /tmp/spe.out

perf-stock script -i /tmp/spe.data -F comm,ip,sym >/tmp/spe.out 2>&1 &&
	awk '$1 == "spe_cost" { seen[$3]++ }
	     END { exit !(seen["render"] && seen["blur"] && seen["checksum"]) }' /tmp/spe.out
report $? "perf script has every stage of the workload" /tmp/spe.out

record -e spe_sample_0/store_filter=1/u &&
	perf-stock script -i /tmp/spe.data -F data_src >/tmp/spe.out 2>&1 &&
	grep -q 'OP STORE' /tmp/spe.out && ! grep -qv 'OP STORE' /tmp/spe.out
report $? "a filter term leaves only stores" /tmp/spe.out

record -a -e spe_sample_0// &&
	perf-stock report -i /tmp/spe.data --stdio --sort comm,dso >/tmp/spe.out 2>&1 &&
	grep -Eq '% +spe_cost +spe_cost' /tmp/spe.out && grep -qF '[kernel.kallsyms]' /tmp/spe.out
report $? "a system-wide recording has the workload and the kernel" /tmp/spe.out
