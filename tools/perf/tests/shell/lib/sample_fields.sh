#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# For tests that record once into a scratch directory and look at the result.

work=$(mktemp -d /tmp/__perf_test.XXXXXX)
data=$work/perf.data
out=$work/out
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM

skip() {
	echo "[Skipped: $1]"
	exit 2
}

fail() {
	echo "[Failed: $1]"
	head -n 20 "$out"
	exit 1
}

# Skips if perf says that the kernel or the CPU lacks something.
record() {
	perf record -B -N --no-bpf-event -o "$data" "$@" >"$work/log" 2>"$out" && return
	grep -E "this kernel|this CPU|not supported|doesn't support|is limited" "$out" &&
		skip "cannot record that here"
	fail "perf record $*"
}

# Where cores differ, keep to those in this list of a PMU's.
stay_on() {
	[ ! -e "$1" ] || taskset -pc "$(cat "$1")" $$ >/dev/null
}

script() {
	perf script -i "$data" "$@" >"$out" || fail "perf script $*"
}

# Succeeds if there are lines with the symbol $1, and over half of them match $2.
mostly() {
	awk -v symbol="$1" -v pattern="$2" '
		$NF == symbol { all++; if ($0 ~ pattern) good++ }
		END { exit !(2 * good > all) }' "$out"
}
