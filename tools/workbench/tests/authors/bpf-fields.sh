#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf record --filter, whose BPF program reads the new fields through the kernel's BTF.
# shellcheck source=/dev/null
. /lib/tap.sh

# Usage: kept FILTER FIELD: the values that the samples have which pass it.
kept() {
	perf record -q -o data -B -N --no-bpf-event -e instructions:u --filter "$1" -c 200003 \
		--sample-tgid --sample-task-id --sample-simd=op -- sh -c 'loops; unshare -pf loops'
	perf script -i data -F "$2" | tr -d ' ' | sort -u | tee -a kept
	cat kept >&2
}

by_own_ids() {
	[ "$(kept 'ns_tgid == 1' tgid | cut -d@ -f1)" = 1/1 ]
	own=$(stat -Lc %i /proc/self/ns/pid)
	[ "$(kept "pid_ns == $own, ns_tid > 1" tgid | cut -d@ -f2 | uniq)" = "$own" ]
}

by_lasting_ids() {
	id=$(kept 'thread_id > 0' task_id | cut -d@ -f2 | sort -n | head -n 1)
	[ "$(kept "pid_ns_id == $id" task_id | cut -d@ -f2 | uniq)" = "$id" ]
	[ "$(kept "pid_ns_id != $id, process_id > 0" tgid | cut -d@ -f1)" = 1/1 ]
}

by_simd_words() {
	[ "$(kept 'simd_kind == fp, simd_lanes == 8, simd_element == 32' simd_op)" = fp/8x32 ]
	[ "$(kept 'simd_isa == 18, simd_width == 256' simd)" = AVX/256/unpredicated ]
}

a_term_names_the_option_that_it_needs() {
	perf record -o data -e cpu-clock --filter 'ns_tid == 1' true 2>&1 | grep -e '--sample-tgid'
}

run_cases by_own_ids by_lasting_ids by_simd_words a_term_names_the_option_that_it_needs
