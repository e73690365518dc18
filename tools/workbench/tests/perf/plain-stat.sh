#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf stat without options counts, also where a default metric lacks an event or a constant.
# shellcheck source=/dev/null
. /lib/tap.sh

counts_cycles() {
	perf stat -x, -o counts true 2>said
	grep -E '^[0-9]+,,[a-z_/-]*cycles' counts
	grep 'Leaving out' said
}

run_cases counts_cycles
