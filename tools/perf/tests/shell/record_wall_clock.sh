#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf record -k realtime, boottime and tai with a hardware event

# shellcheck source=lib/sample_fields.sh
. "$(dirname "$0")"/lib/sample_fields.sh

export TZ=UTC

# Prints a date for each sample, with the clock $1 and the field $2.
check() {
	before=$(date +%FT%T)
	record -k "$1" -e cycles:u -F 500 -- perf test -w requests 1 20
	after=$(date +%FT%T).999999
	script --dates -F "$2"
	sed 's/ /T/; s/[: T]*$//' "$out" | awk -v before="$before" -v after="$after" '
		$1 < before || $1 > after { wrong++ }
		END { exit !NR || wrong }' || fail "$1 is not between $before and $after"
}

check realtime time
check boottime tod
check tai tod

# Without --dates, they are seconds.
before=$(date +%s)
record -k realtime -e cycles:u -F 500 -- perf test -w requests 1 20
after=$(($(date +%s) + 1))
script -F time
awk -v before="$before" -v after="$after" '
	$1 + 0 < before || $1 + 0 > after { wrong++ }
	END { exit !NR || wrong }' "$out" || fail "not seconds from $before to $after"
