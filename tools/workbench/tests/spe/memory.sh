#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf mem and perf c2c through spe_sample_0, on a core with a Data Source packet.
# shellcheck source=/dev/null
. /lib/tap.sh

# Usage: level KIB. Where most of the loop's loads were served.
level() {
	perf mem record -e spe-sample-load --ldlat 0 -- -o perf.data -B -N --no-bpf-event \
		chase "$1" 2000000
	perf evlist -v | grep 'spe_sample_0.*DATA_SRC.*WEIGHT\|spe_sample_0.*WEIGHT.*DATA_SRC' >&2
	perf script -F ip,sym,data_src | grep 'LOAD.* follow$' | grep -o 'LVL [^|]*' |
		sort | uniq -c | sort -rn | tee /dev/stderr | head -n 1
}

perf_mem() {
	level 4 | grep -q 'L1 hit'
	level 65536 | grep -q 'RAM hit'
	perf mem report --stdio | grep -q 'RAM hit.*follow'
}

perf_c2c() {
	perf c2c record -e spe-sample-ldst -- -q -B -N --no-bpf-event -c 1024 chase share
	perf c2c report --stdio >table
	grep -E 'Peer|bounce' table
	grep -q bounce table
}

unknown_event() {
	perf mem record -e list 2>&1 | grep 'spe-sample-store *: available'
	perf mem record -e spe-sample-lode true 2>&1 | grep "'spe-sample-lode' not found"
}

run_cases perf_mem perf_c2c unknown_event
