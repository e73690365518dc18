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
	perf script -s simd-flamegraph.py >flame.svg
	python3 -c 'import json, xml.etree.ElementTree as tree
name = "\xe4" * 7 + "\ufffd"
assert name in {each["comm"] for each in json.load(open("out.json", encoding="utf-8"))["samples"]}
assert name in "".join(tree.parse("flame.svg").getroot().itertext())'
}

# perf's own tests look for these calls by name.
stock_workloads_keep_their_calls() {
	[ "$(nm /usr/bin/perf | grep -cE ' brstack_(foo|bar)$')" = 2 ]
}

run_cases call_chains_without_privilege a_name_cut_within_a_letter stock_workloads_keep_their_calls
