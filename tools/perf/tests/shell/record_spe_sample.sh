#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf record with the spe_sample PMU (exclusive)

# shellcheck source=lib/sample_fields.sh
. "$(dirname "$0")"/lib/sample_fields.sh

[ -d /sys/bus/event_source/devices/spe_sample_0 ] || skip "no spe_sample PMU"
stay_on /sys/bus/event_source/devices/spe_sample_0/cpumask

record --sample-simd -e spe_sample//u -c 65536 -- perf test -w vector_loops 50
script -F simd,ip,sym
mostly vector128_loop ASE/ || fail "vector128_loop is not Advanced SIMD"
if grep -qw sve /proc/cpuinfo; then
	mostly sve_all_lanes 'SVE/[0-9]+/full' || fail "sve_all_lanes is not full"
	mostly sve_one_lane 'SVE/[0-9]+/partial' || fail "sve_one_lane is not partial"
	mostly sve_no_lane 'SVE/[0-9]+/empty' || fail "sve_no_lane is not empty"
fi

# Bit 16 is jitter.
record -e spe_sample//u -- true
perf evlist -v -i "$data" | grep spe_sample >"$out"
grep -q ' freq: 1' "$out" || fail "no frequency by default"
grep -Eq 'config: 0x10000\b' "$out" || fail "no jitter by default"
record -e spe_sample/jitter=0/u -- true
perf evlist -v -i "$data" | grep spe_sample >"$out"
grep -Eq 'config: 0x10000\b' "$out" && fail "jitter=0 has no effect"

for clock in realtime boottime tai; do
	record -k $clock -e spe_sample//u -- true
	perf record -o "$data" -k $clock -e arm_spe//u true >"$out" 2>&1 &&
		fail "an AUX trace was recorded with -k $clock"
	grep -q "dated by a hardware counter" "$out" || fail "no word about -k $clock"
done

record -b -e spe_sample/branch_filter=1/u -- perf test -w brstack 100000
script -F brstacksym
grep -q 'brstack[a-z_]*+0x[0-9a-f]*/brstack[a-z_]*+0x[0-9a-f]*/[PM]' "$out" ||
	fail "no branch of the workload"

record -g -e cycles:u -e spe_sample//u -- perf test -w brstack 100000
perf evlist -v -i "$data" >"$out"
grep -q 'cycles.*CALLCHAIN' "$out" || fail "the other event has no call graph"
script -G -F event
grep -q spe_sample "$out" || fail "no samples beside a call graph"

perf record -o "$data" -e spe_sample//u -g true >"$out" 2>&1
grep -q "support call graphs" "$out" || fail "no word about the call graph"
! grep -q "registers" "$out" || fail "the registers were not asked for"
