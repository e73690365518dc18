#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf stat busy and idle percentages of ref-time (exclusive)

# shellcheck source=lib/sample_fields.sh
. "$(dirname "$0")"/lib/sample_fields.sh

grep -qs . /sys/bus/event_source/devices/*/events/ref-time || skip "no ref-time event"
[ "$(id -u)" = 0 ] || skip "needs to count on a CPU"

set -- /sys/bus/event_source/devices/*/events/ref-time
[ $# -gt 1 ] || stay_on "${1%events/*}cpus"

export LC_ALL=C

# The workload spins for at least $1 seconds and sleeps for at least $2, which
# bounds each figure by the elapsed time.
check() {
	spins=$1 sleeps=$2
	shift 2
	perf stat -e ref-time -o "$out" "$@" || fail "perf stat $*"
	awk -v spins="$spins" -v sleeps="$sleeps" '
		{ sub(/ *\([0-9.]*%\)$/, "") }
		/%  busy/ { busy[n++] = $(NF - 2) }
		/%  idle/ { idle[m++] = $(NF - 2) }
		/seconds time elapsed/ { elapsed = $1 }
		END {
			for (i = 0; i < n; i++) {
				sum = busy[i] + idle[i]
				if (sum < 99.8 || sum > 100.2 ||
				    busy[i] < 90 * spins / elapsed ||
				    idle[i] < 90 * sleeps / elapsed)
					exit 1
			}
			exit !n || n != m
		}' "$out" || fail "not busy for $spins s and idle for $sleeps s: $*"
}

check 1 0 -C 0 -- taskset 1 perf test -w noploop 1
check 0 1 -- sleep 1
# Two threads that spin together do not make up for the sleep.
check 1 1 -- sh -c 'perf test -w thloop 1; sleep 1'

# On a CPU, the figure is the count over the time of that interval, unless some was stolen.
perf stat -a -A -e ref-time -I 100 --interval-count 2 -x, -o "$out" 2>&1 | grep "host stole" ||
awk -F, '$9 == "%  busy" { n++; share = 1e8 * $3 / $6; off = $8 - (share < 100 ? share : 100) }
	 off * off > 0.04 { wrong++ }
	 END { exit n < 2 || wrong }' "$out" || fail "not the count over the time"

perf stat -a -e ref-time --metric-only -x, -o "$out" true
grep -q "busy,.*idle," "$out" || fail "no headers with --metric-only"
