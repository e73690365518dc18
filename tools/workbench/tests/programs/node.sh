#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Debian's Node writes a jitdump on CLOCK_MONOTONIC, while perf records on another clock.
# shellcheck source=/dev/null
. /lib/tap.sh

run_case() {
	echo 'function hot(n) { let s = 0; while (n--) s = (s * 31 + n) | 0; return s }
	      for (let i = 0; i < 3000; i++) hot(1e5)' >app.js
	perf record -q -N --no-bpf-event -k "$1" -e instructions:u -c 10000019 -- \
		node --perf-prof app.js
	perf inject --jit -i perf.data -o named.data
	# The loop makes 3e8 passes, of three instructions or more.
	[ "$(perf script -i named.data -F ip,sym | grep -c '[*~^]hot')" -ge 90 ]
}

run_cases realtime boot
