#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A model has what its CPUID, MIDR or model number makes Linux and perf expect.
# shellcheck source=/dev/null
. /lib/tap.sh

PMUS=/sys/bus/event_source/devices
# What never happens in the models, or not in this workload; the QEMU series' pages say why.
NEVER='front|bubbles|fe-bound|fetch-lat|bad-spec|br-mispredict|heavy-ops|mem-bound|^sample_|aux$'
NEVER="$NEVER|prefetch|^node-|^tx-|^el-|^cycles-[ct]|^mem-"
# Without pmu-events, stock QEMU's Arm cores never stall.
[ -n "$(ls $PMUS/*/events/l1d_cache 2>/dev/null)" ] || NEVER="$NEVER|^stall"

# Usage: counts NAME EVENT CPU. It fails for an event that opens and stays at 0.
counts() {
	! echo "$1" | grep -qE "$NEVER" || return 0
	taskset -c "$3" perf stat -x, -e "$2" chase 16384 20000 2>&1 |
		awk -F, -v name="$1" '$1 ~ /^[0-9.]+$/ && $3 ~ name { opened = 1; sum += $1 }
			END { if (opened && !sum) print name " counts nothing" }'
}

each_event_counts() {
	for pmu in "$PMUS"/cpu* "$PMUS"/armv*; do
		cpu=$(grep -os '^[0-9]*' "$pmu/cpus" || echo 0)
		for path in "$pmu"/events/*; do
			name=${path##*/}
			case $name in *.* | \*) ;; *) counts "$name" "${pmu##*/}/$name/" "$cpu" ;; esac
		done
	done | tee zeros
	for name in L1-dcache-loads L1-dcache-load-misses L1-icache-load-misses LLC-loads \
		LLC-load-misses dTLB-loads dTLB-load-misses iTLB-load-misses branch-loads; do
		counts $name $name 0
	done | tee -a zeros
	[ ! -s zeros ]
}

# The groups take turns on the counters, so the work has to outlast a round of them many times over.
plain_stat_has_all_it_needs() {
	taskset -c 0 perf stat chase 64 20000000 2>&1 | tee said
	grep -E '^ *[0-9,]+ .*cycles' said
	[ "$(grep -c -e 'Leaving out' -e 'nan ' said)" = 0 ]
	# A kind of core that has not run the program has no share of bad speculation.
	[ "$(grep -c tma_bad_speculation said)" -le "$(grep -cE '^ *[0-9,]+ .*cycles' said)" ]
}

# The sizes in tcg-cache-model.rst. Arm's are in no table that Linux reads.
caches_have_the_size_of_the_model() {
	[ "$(cat /sys/devices/system/cpu/cpu0/cache/index*/size | xargs)" = '32K 32K 256K 4096K' ]
}

if [ "$(uname -m)" = x86_64 ]; then
	run_cases each_event_counts plain_stat_has_all_it_needs caches_have_the_size_of_the_model
else
	run_cases each_event_counts plain_stat_has_all_it_needs
fi
