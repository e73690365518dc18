#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Recordings without the new fields read the same in the stock perf and in ours.
# shellcheck source=/dev/null
. /lib/tap.sh

record() {
	tool=$1
	shift
	"$tool" record -B --no-bpf-event -F 500 "$@" -- perf-series test -w requests 1 20
}

same() {
	perf-stock "$@" <perf.data >stock 2>&1
	perf-series "$@" <perf.data >series 2>&1
	grep -q parse_request stock
	diff stock series
}

file_by() {
	record "$1" -e cycles:u,cpu-clock:u -g -d --code-page-size --sample-cpu -k monotonic -z
	same script -i perf.data --no-inline -F +addr,+code_page_size,+tod
	if lacks tgid-key; then
		# The order of its equal call chains changes from run to run.
		same report -i perf.data --no-inline --stdio -q --sort comm,pid,symbol -g none
	else
		same report -i perf.data --no-inline --stdio -q --sort comm,pid,symbol
		# This base has no such key. Where there is one, it must not become ours.
		same report -i perf.data --no-inline --stdio -q --sort tgid,symbol
	fi
}

file_by_stock() {
	file_by perf-stock
}

file_by_ours() {
	file_by perf-series
}

pipes() {
	for tool in perf-stock perf-series; do
		record $tool -e cpu-clock:u -o - >perf.data
		same script -i -
	done
}

wall_clock_by_ours() {
	record perf-series -e cpu-clock:u -k realtime
	perf-stock script >stock 2>&1
	perf-series script >series 2>&1
	grep -q parse_request stock
	diff stock series
}

run_cases file_by_stock file_by_ours pipes wall_clock_by_ours
