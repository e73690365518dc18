#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The caches, through Linux's drivers and perf: a chase through 4 KiB, and one through 64 MiB.
# shellcheck source=/dev/null
. /lib/tap.sh

STEPS=2000000
# IBS counts cycles, which in the model pass during its own interrupt too.
SCALE=1
[ ! -d /sys/bus/event_source/devices/ibs_op ] || SCALE=128

# Usage: count EVENT KIB. On a hybrid part, CPU 0 is a big core.
count() {
	taskset 1 perf stat -x, -e "$1:u" chase "$2" $STEPS 2>&1 |
		awk -F, '$1 ~ /^[0-9]+$/ { sum += $1 } END { print sum + 0 }'
}

generic_events() {
	for event in cache-misses L1-dcache-load-misses dTLB-load-misses; do
		small=$(count $event 4) large=$(count $event 65536)
		echo "$event: $small and $large"
		[ "$small" -lt $((STEPS / 50)) ]
		[ "$large" -gt $((STEPS * 3 / 4)) ]
	done
}

# Usage: level KIB. Where most of the loop's loads were served.
level() {
	taskset 1 perf mem record --ldlat 0 -- -o perf.data -B -N --no-bpf-event \
		-c $((4096 * SCALE)) chase "$1" $STEPS
	perf script -i perf.data --itrace=M -F ip,sym,data_src | grep 'LOAD.* follow$' |
		grep -o 'LVL [^|]*' | grep -v N/A |
		sort | uniq -c | sort -rn | tee /dev/stderr | head -n 1
}

perf_mem() {
	level 4 | grep -q 'L1'
	level 65536 | grep -q 'RAM'
}

perf_c2c() {
	perf c2c record -- -q -B -N --no-bpf-event -c $((1024 * SCALE)) chase share
	perf c2c report --stdio >table
	grep -E 'Total records|Load.*(HITM|Peer)' table
	grep -q -E 'Load (Local HITM|HIT Local Peer) +: +[1-9]' table
	grep -q bounce table
}

run_cases "$@"
