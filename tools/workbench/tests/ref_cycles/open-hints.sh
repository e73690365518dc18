#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# An event that does not open: perf names the setting at fault, and none of the others.
# shellcheck source=/dev/null
. /lib/tap.sh

# Usage: blames CULPRIT INNOCENT COMMAND...; both are patterns.
blames() {
	culprit=$1 innocent="$2|Invalid argument|wrong clockid|per-thread"
	shift 2
	"$@" >errors 2>&1 || true
	cat errors
	grep -q -E -e "$culprit" errors
	if grep -E -e "$innocent" errors; then false; fi
}

record() {
	perf record -B -N --no-bpf-event "$@" true
}

as_nobody() {
	su nobody -c "$*"
}

has() {
	[ -e "/sys/bus/event_source/devices/$1" ] || exit "$KSFT_SKIP"
}

stock_branches_of_a_software_event() {
	blames "branch stack" "clock \(|call graph" record -e page-faults -b -g -k realtime
}

group_member_that_is_pinned() {
	blames "group" "call graph" record -e '{cpu-clock,page-faults:D}' -g
}

call_graph_that_is_too_deep() {
	blames "perf_event_max_stack" "call graphs" record -e cpu-clock/max-stack=60000/ -g
}

physical_addresses_without_privilege() {
	blames "--phys-data" "call graph" as_nobody \
		perf record -B -N --no-bpf-event -o /dev/null -e page-faults:u \
		-g --user-callchains --phys-data true
}

msr_cannot_filter() {
	has msr
	blames "':u'" "':k'" perf stat -e msr/tsc/u true
	blames "':k'" "':u'" perf stat -e task-clock,msr/tsc/k true
}

msr_cannot_sample() {
	has msr
	blames "sampling" "call graph|clock \(" record -e msr/tsc/ -g -k realtime
}

mperf_without_privilege() {
	has cpu/format/mperf
	blames "MPERF" "call graph" as_nobody perf stat -e ref-time true
	grep -q perf_event_paranoid errors
	blames "MPERF" "call graph" as_nobody perf stat -e ref-cycles true
}

mperf_as_root() {
	has cpu/format/mperf
	blames "':k'" "paranoid" perf stat -e ref-cycles:k true
	blames "sampling" "paranoid" record -e ref-time
}

spe_names_the_field() {
	has spe_sample_0
	blames "call graph" "registers|cgroup|--data|period" record -e spe_sample_0// -g -d
}

spe_names_the_term() {
	has arm_spe_0
	blames "'event_filter'" "sampling/|'load_filter'" \
		record -e arm_spe_0/load_filter=1,event_filter=1/
}

run_cases stock_branches_of_a_software_event group_member_that_is_pinned \
	call_graph_that_is_too_deep \
	physical_addresses_without_privilege msr_cannot_filter msr_cannot_sample \
	mperf_without_privilege mperf_as_root spe_names_the_field spe_names_the_term
