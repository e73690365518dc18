#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Plain commands that an ordinary user, or one with an ordinary name, may expect to work.
# shellcheck source=/dev/null
. /lib/tap.sh

call_chains_without_privilege() {
	chmod 777 .
	for options in -g '--call-graph dwarf' '-g -e cpu-clock:u'; do
		su -s /bin/sh nobody -c "HOME=$PWD perf record -q $options -F 50 -- perf test -w noploop"
		perf script -f -F ip,sym | grep -q noploop
	done
}

# The kernel keeps 15 bytes: seven of these letters, and half of the eighth.
a_name_cut_within_a_letter() {
	name=$(printf '\303\244%.0s' 1 2 3 4 5 6 7 8)
	ln -s /bin/bash "$name"
	# shellcheck disable=SC2016
	perf record -q -N -g -e cpu-clock:u -F 100 --sample-simd=op -- \
		"./$name" -c 'for ((i = 0; i < 20000; i++)); do :; done'
	perf data convert --to-json out.json
	python3 "$(perf --exec-path)"/scripts/python/simd-flamegraph.py >flame.svg
	python3 -c 'import json, xml.etree.ElementTree as tree
name = "\xe4" * 7 + "\ufffd"
assert name in {each["comm"] for each in json.load(open("out.json", encoding="utf-8"))["samples"]}
assert name in "".join(tree.parse("flame.svg").getroot().itertext())'
}

# perf's own tests look for these calls by name.
stock_workloads_keep_their_calls() {
	[ "$(nm /usr/bin/perf | grep -cE ' brstack_(foo|bar)$')" = 2 ]
}

a_command_has_a_duration() {
	perf stat -x, -o counts -e task-clock,duration_time sleep 0.3
	[ "$(awk -F, '/duration_time/ { print $1 }' counts)" -ge 300000000 ]
	# Enabling perf's own event, which only the later base needs, must leave its group alone.
	! lacks later-faults || return 0
	perf stat -x, -o counts -e '{duration_time,software/config=99/}' true || [ $? -lt 128 ]
}

# A small PIE; the second time without the table that clang does not write.
source_lines() {
	[ "$(uname -m)" = x86_64 ] || { echo "x86-64 code" && return "$KSFT_SKIP"; }
	cat >hop.s <<-'END'
		.globl _start
		.type _start, @function
		_start: mov $20000000, %edi
		1: dec %edi
		jnz 1b
		xor %edi, %edi; mov $60, %eax; syscall
		.size _start, . - _start
	END
	as -g -o hop.o hop.s
	ld -pie --no-dynamic-linker -o hop hop.o
	for _ in 1 2; do
		perf record -q -N -e instructions:u -c 1000003 -- ./hop
		perf report --stdio --sort srcline | grep 'hop.s:[45]'
		objcopy --remove-section .debug_aranges hop
	done
}

run_cases call_chains_without_privilege a_name_cut_within_a_letter \
	stock_workloads_keep_their_calls a_command_has_a_duration source_lines
