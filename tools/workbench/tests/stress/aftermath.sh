#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The checks that report nothing by themselves, once everything else has run.
# shellcheck source=/dev/null
. /lib/tap.sh

# lockdep turns itself off at its first finding, or when its tables are full.
lockdep_is_still_on() {
	grep 'debug_locks: *1$' /proc/lockdep_stats
}

# An object counts as leaked once it is five seconds old and two scans have missed it.
nothing_leaked() {
	mount -t debugfs debugfs /sys/kernel/debug
	for _ in 1 2; do
		sleep 6
		echo scan >/sys/kernel/debug/kmemleak
	done
	cat /sys/kernel/debug/kmemleak >leaks
	head -n 40 leaks
	[ ! -s leaks ]
}

run_cases lockdep_is_still_on nothing_leaked
