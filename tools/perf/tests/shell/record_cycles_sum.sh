#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf record -j cycles_sum

# shellcheck source=lib/sample_fields.sh
. "$(dirname "$0")"/lib/sample_fields.sh

grep -qs 1 /sys/bus/event_source/devices/*/caps/branch_cycles || skip "no branch cycles"

record -j any_call,u,cycles_sum -e cycles:u -F 200 -- perf test -w slow_block 100
perf evlist -v -i "$data" >"$out"
grep -q "ANY_CALL.*CYCLES_SUM" "$out" || fail "the bit is not in the attributes"

# An entry is FROM/TO/PREDICTED/IN_TX/ABORT/CYCLES/...
script -F brstacksym
tr -s ' ' '\n' <"$out" |
	awk -F/ '$2 ~ /^tight_loop/ { all++; timed += $6 > 0 } END { exit !(2 * timed > all) }' ||
	fail "most calls have no cycles"

perf record -o "$data" -j any_call,stack,u,cycles_sum -e cycles:u true >"$out" 2>&1
# BRBE has no call stacks at all.
grep -Eq "cannot be combined|doesn't support -j stack" "$out" ||
	fail "no word about the call stack"
