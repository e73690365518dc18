#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Writes perf.data with each option of perf record that the first release added.
perf record -q -e cycles:u -c 10000019 -k realtime --sample-cpu --sample-tgid --sample-simd \
	-j any_call,cycles_sum -- unshare -pf perf test -w slow_block
