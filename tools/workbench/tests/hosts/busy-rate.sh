#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: busy-rate.sh PERCENT. Under icount the TSC runs at 1 GHz, and the counter at so much of it.
# shellcheck source=/dev/null
. /lib/tap.sh

expected=$(($1 * 10000000))

# Usage: beside TASKS. The kernel keeps its last measurement for ten seconds.
beside() {
	sleep 11
	for _ in $(seq "$1"); do
		while :; do :; done &
		rivals="$rivals $!"
	done
	read -r hz </sys/bus/event_source/devices/cpu/caps/ref_cycles_hz || hz=0
	# shellcheck disable=SC2086
	kill $rivals
	echo "$hz Hz, expected $expected"
	[ $((hz - expected)) -lt $((expected / 200)) ] && [ $((expected - hz)) -lt $((expected / 200)) ]
}

the_rate_is_right_beside_five_tasks() {
	beside 5
}

the_rate_is_right_beside_one_task() {
	beside 1
}

run_cases the_rate_is_right_beside_five_tasks the_rate_is_right_beside_one_task
