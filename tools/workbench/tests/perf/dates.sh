#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The dates of a recording with -k alone are right, or absent with the reason.
# shellcheck source=/dev/null
. /lib/tap.sh

record="perf record -N --no-bpf-event -e cpu-clock:u -F 50"
work_a_little='perf test -w noploop 1'

# Usage: dated_from SECONDS
dated_from() {
	now=$(date +%s)
	TZ=UTC perf script --dates -F time | sed 's/T/ /; s/\..*//' | uniq | tee dates
	[ -s dates ]
	while read -r date; do
		seconds=$(date -u -d "$date" +%s)
		[ "$seconds" -ge "$1" ]
		[ "$seconds" -le "$now" ]
	done <dates
}

has_no_dates() {
	perf script --dates -F time "$@" >shown 2>errors
	grep 'no dates.*--clock-records' errors
	[ -s shown ]
	[ "$(grep -c T shown)" = 0 ]
}

step_by() {
	date -s "@$(($(date +%s) + $1))" >/dev/null
}

in_a_time_namespace() {
	for clock in mono raw boot; do
		began=$(date +%s)
		python3 -c 'import ctypes, pathlib, subprocess, sys
CLONE_NEWTIME = 0x80
ctypes.CDLL(None).unshare(CLONE_NEWTIME)
pathlib.Path("/proc/self/timens_offsets").write_text("monotonic 5000 0\nboottime 9000 0\n")
subprocess.run(sys.argv[1], shell=True, check=True)' "$record -k $clock -- $work_a_little"
		dated_from "$began"
	done
}

# A step that is taken back leaves no trace in the offset.
after_a_step() {
	for clock in mono raw boot; do
		$record -k $clock -- sh -c "date -s @\$((\$(date +%s) + 3600)); $work_a_little
			date -s @\$((\$(date +%s) - 3600))" 2>said
		grep 'clock was set' said
		has_no_dates
	done
}

only_the_file_with_the_step_loses_them() {
	$record -k mono --switch-output=signal -- sh -c "$work_a_little
		date -s @\$((\$(date +%s) + 3600)); kill -USR2 \$PPID
		until ls perf.data.* 2>/dev/null; do sleep 0.1; done
		date +%s >began; $work_a_little"
	set -- perf.data.*
	has_no_dates -i "$1"
	mv "$2" perf.data
	dated_from $(($(cat began) - 600))
	step_by -3600
}

in_a_pipe() {
	$record -k mono -o - -- perf test -w noploop 1 >piped
	has_no_dates -i piped
}

run_cases in_a_time_namespace after_a_step only_the_file_with_the_step_loses_them in_a_pipe
