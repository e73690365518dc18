#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A trace's samples are on the events' clock, though NTP has moved it and goes on doing so.
# shellcheck source=/dev/null
. /lib/tap.sh

# Usage: on_clock OPTION. The kernel's own records say when the program ran.
on_clock() {
	adjtimex -q -t 11000
	sleep 3
	perf record -N --no-bpf-event "$1" -e arm_spe_0/ts_enable=1/u -c 16384 -- \
		sh -c 'sleep 1; adjtimex -q -t 9000; sleep 1; spe_cost work 400'
	adjtimex -q -t 10000
	perf script --itrace=i1i --show-task-events --ns -F comm,time,ip,sym >samples
	awk '/COMM exec: spe_cost/ { began = 1 }
	     /EXIT/ && began { ended = 1 }
	     $1 == "spe_cost" && $NF ~ /^(render|blur|checksum)$/ { named += began && !ended }
	     $NF == "[unknown]" && $3 ~ /^4.....$/ { unnamed++ }
	     END { print named, unnamed; exit named < 100 || unnamed > named / 20 }' samples
}

monotonic() {
	on_clock -kmono
}

with_dates() {
	today=$(date -u +%Y-%m-%dT)
	on_clock --clock-records
	TZ=UTC perf script --itrace=i1i --dates -F time | grep -q "^ *$today"
}

run_cases monotonic with_dates
