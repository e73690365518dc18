#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf stat busy and idle percentages of ref-time (exclusive)

# shellcheck source=lib/sample_fields.sh
. "$(dirname "$0")"/lib/sample_fields.sh

grep -qs . /sys/bus/event_source/devices/*/events/ref-time || skip "no ref-time event"
[ "$(id -u)" = 0 ] || skip "needs to count on a CPU"

# Every busy is from $1 to $2, and is followed by an idle that makes it 100.
check() {
	low=$1 high=$2
	shift 2
	perf stat -e ref-time -o "$out" "$@" || fail "perf stat $*"
	sed -n 's/.*# *\([-0-9.]*\) %  \([a-z]*\).*/\2 \1/p' "$out" |
		awk -v low="$low" -v high="$high" '
		$1 == "busy" { busy = $2; if (busy < low || busy > high) wrong++ }
		$1 == "idle" { n++; if ($2 < 0 || busy + $2 < 99.8 || busy + $2 > 100.2) wrong++ }
		END { exit !n || 2 * n != NR || wrong }' || fail "not from $low to $high: $*"
}

check 50 100 -C 0 -- taskset 1 perf test -w noploop 1
check 0 90 -- sleep 1
check 0 100 -- perf test -w thloop 1
check 0 100 -a -A -I 100 --interval-count 2

perf stat -a -e ref-time --metric-only -x, -o "$out" true
grep -q "busy,.*idle," "$out" || fail "no headers with --metric-only"
