#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What `perf test` must not do to a machine, or cannot: set its clock, leave a
# container running, know its kernel.
# shellcheck source=/dev/null
. /lib/tap.sh

record() {
	perf record -N --no-bpf-event "$@"
}

# The workload is a known task in a known function on both sides of the step.
clock_set_back_in_mid_run() {
	before=$(date +%s)
	# At noon, so that the run stays within a day.
	now=$((before / 86400 * 86400 + 43200))
	date -s "@$now"
	record -k realtime --no-buildid-mmap --timestamp-boundary -e cycles:u -F 500 -- sh -c "
		perf-series test -w requests 1000 20 | {
			read -r _; read -r _; date -s @$((now - 86400))
			grep -m 3 ^$(date -d "@$((now - 86400))" +%F); }"
	date -s "@$before"
	perf script --dates -F comm,time,ip,sym --time 0%-100% >samples 2>errors
	cat errors
	[ ! -s errors ]
	[ "$(wc -l <samples)" = "$(perf report --stats | awk '/SAMPLE events/ { print $3; exit }')" ]
	days=$(awk '/parse_request|compress_reply/ { print $1, substr($2, 1, 10) }' samples | uniq)
	echo "$days"
	[ "$days" = "$(date -d "@$now" '+perf-series %F'; date -d "@$((now - 86400))" '+perf-series %F')" ]
}

# The JIT has exited; its map is in a /tmp that only the container's init still has.
jit_map_in_a_private_tmp() {
	mkfifo ready release
	exec 3<>ready 4<>release
	record --sample-tgid -e cpu-clock:u -F 500 -- sh -c "
		unshare -pfm sh -c 'mount -t tmpfs none /tmp; perf-series test -w jit_map
			echo >&3; read -r _ <&4' &
		read -r _ <&3"
	status=0
	perf script -F ip,sym | grep -q jitted_loop || status=1
	echo >&4
	return $status
}

# Either the kernel has a feature and it records, or perf names it.
says() {
	message=$1
	shift
	if perf-series record -B --no-bpf-event "$@" true 2>errors; then
		[ "$series" = yes ]
	else
		cat errors
		[ "$series" = no ]
		grep -q -e "$message" errors
	fi
}

stock_kernel_is_told_apart() {
	series=no
	grep -qw perf_clock_record_output /proc/kallsyms && series=yes
	says "--sample-tgid: this kernel does not support" -e cpu-clock --sample-tgid
	says "--sample-simd: this kernel does not support" -e cpu-clock --sample-simd
	says "--sample-task-id: this kernel does not support" -e cpu-clock --sample-task-id
	says "--clock-records: this kernel does not support" -e cpu-clock --clock-records
	says "-k realtime: this kernel has that clock for software" -e cycles -k realtime
	! grep -q GenuineIntel /proc/cpuinfo ||
		says "-j cycles_sum: this kernel does not support" -e cycles -j any_call,cycles_sum
}

run_cases clock_set_back_in_mid_run jit_map_in_a_private_tmp stock_kernel_is_told_apart
