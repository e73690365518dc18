#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs the tests that Linux already has, and prints "name|result".
# Why one of perf's did not pass goes to standard error.
usual_rate=$(cat /proc/sys/kernel/perf_event_max_sample_rate)

# The kernel refuses a new rate while it does not watch the samples' CPU time.
set_rate() {
	sysctl -q -w kernel.perf_cpu_time_max_percent=25 kernel.perf_event_max_sample_rate="$1" \
		kernel.perf_cpu_time_max_percent=0 || exit
}

for test in /old/*; do
	timeout -s KILL 60 "$test" >log 2>&1 && verdict=Ok || verdict=FAILED
	echo "${test##*/}|$verdict, $(grep -c '^ok' log) ok, $(grep -c '^not ok' log) not ok"
	killall -q -KILL "${test##*/}"
done

# gcc's package script has not run. perf installs these includes so that they pass for tests.
ln -s gcc /usr/bin/cc
chmod -x /usr/lib/perf-core/tests/shell/common/*.sh
perf test list 2>&1 | sed -n 's/^ *\([0-9]*\): \(.*[^ ]\) *$/\1 \2/p' >suites
while read -r number name; do
	case $name in
	# These start perf once for each of thousands of vendor events, which takes hours here.
	'perf all '*) continue ;;
	# At perf's own frequency, an emulated CPU does little but write branch stacks.
	*LBR* | *'branch stack'*) set_rate 300 ;;
	*) set_rate "$usual_rate" ;;
	esac
	timeout -s KILL 300 perf test -v "$number" >log 2>&1 </dev/null
	result=$(sed -n 's/^ *[0-9. ]*:.*: \(Ok\|Skip\|FAILED\).*/\1/p' log | sort | uniq -c | xargs)
	echo "$name|$result"
	[ "${result#* }" = Ok ] || { echo "== $name"; grep -a FAIL log; tail -n 25 log; } >&2
	killall -q -KILL perf
done <suites
true
