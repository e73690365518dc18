#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The effective frequency, on cores that the host sets to 2 GHz.
# shellcheck source=/dev/null
. /lib/tap.sh

set-core-freq 2000000000
trap 'set-core-freq 1500000000' EXIT

stat_leaves_out_halted_time() {
	perf stat -a -o default -- sleep 0.2
	perf stat -a -A -e cycles,ref-time -o named -- sleep 0.2
	cat default named
	grep -E 'cycles .* (2\.00?|2\.0[0-9]*|1\.99[0-9]*) GHz' default
	grep -E 'CPU0.*cycles .* (2\.0[0-9]*|1\.99[0-9]*) GHz' named
}

report_has_it_for_each_function() {
	# As many samples of each event, whatever the reference's rate.
	period=$(($(cat /sys/bus/event_source/devices/*/caps/ref_cycles_hz) / 40000 + 13))
	for group in '{cycles,ref-cycles}:uS' "{cycles,ref-cycles/period=$period/}:u"; do
		perf record -q -B -N --no-bpf-event -e "$group" -c 50021 -- loops
		perf report --stdio --sort sym | tee table
		grep -E 'all_packed +(2\.0[0-4]|1\.9[6-9])' table
	done
	perf record -q -B -N --no-bpf-event -e cycles:u -- loops
	[ "$(perf report --stdio | grep -c GHz)" = 0 ]
}

run_cases stat_leaves_out_halted_time report_has_it_for_each_function
