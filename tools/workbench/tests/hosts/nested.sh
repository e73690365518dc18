#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# ACCEL=kvm, with this guest as the host.
# shellcheck source=/dev/null
. /lib/tap.sh

nested() {
	taskset 1 python3 -B /nested.py "$1"
}

# An exit takes so long here that reference cycles miss a good part of a task's time.
the_self_check_runs_on_kvm_clock() {
	nested 'dmesg | grep kvm-clock; /selfcheck/selfcheck /share/report; true' | tee table
	grep 'Switched to clocksource kvm-clock' table
	for feature in ids clocks 'SIMD words' tags 'kernel log'; do
		grep -E "^$feature +right" report
	done
}

# The vCPU never sleeps, but shares its CPU with another task.
stolen_time_is_not_idle() {
	mkfifo /tmp/ready
	{ read -r _ </tmp/ready && exec taskset 1 sh -c 'while :; do :; done'; } &
	nested 'perf stat -a -e ref-time true 2>/dev/null
		while :; do :; done &
		echo ready
		perf stat record -o stat.data -a -e ref-time -x, sleep 0.6 2>&1
		perf stat -x, report -i stat.data 2>&1
		perf stat -a -e ref-time -I 50 --interval-count 6 2>&1' |
		tee counts | { grep -m 1 ready >/tmp/ready && cat; }
	kill $!
	awk -F, '$7 ~ /busy/ { right += $1 * 1e6 < 0.7 * $4 && $6 > 95 } END { exit right != 2 }' counts
	grep 'host stole time' counts
}

says_what_the_host_lacks() {
	unshare -m sh -c 'mount -t tmpfs none /dev; python3 -B /nested.py true' 2>&1 |
		grep 'cannot open /dev/kvm'
	unshare -m sh -c 'mount -t tmpfs none /sys/bus; python3 -B /nested.py true' 2>&1 |
		grep 'this host has none'
}

run_cases stolen_time_is_not_idle the_self_check_runs_on_kvm_clock says_what_the_host_lacks
