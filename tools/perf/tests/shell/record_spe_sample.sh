#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf record with the spe_sample PMU (exclusive)

# shellcheck source=lib/sample_fields.sh
. "$(dirname "$0")"/lib/sample_fields.sh

[ -d /sys/bus/event_source/devices/spe_sample_0 ] || skip "no spe_sample PMU"

record --sample-simd -e spe_sample//u -- perf test -w vector_loops 50
script -F simd,ip,sym
mostly vector128_loop ASE/ || fail "vector128_loop is not Advanced SIMD"
if grep -qw sve /proc/cpuinfo; then
	mostly sve_all_lanes 'SVE/[0-9]+/full' || fail "sve_all_lanes is not full"
	mostly sve_one_lane 'SVE/[0-9]+/partial' || fail "sve_one_lane is not partial"
	mostly sve_no_lane 'SVE/[0-9]+/empty' || fail "sve_no_lane is not empty"
fi

perf record -o "$data" -e spe_sample//u -F 100 true >"$out" 2>&1
grep -q "needs a fixed period" "$out" || fail "no word about the frequency"
perf record -o "$data" -e spe_sample//u -g true >"$out" 2>&1
grep -q "no call graph" "$out" || fail "no word about the call graph"
