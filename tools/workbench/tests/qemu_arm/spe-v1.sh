#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# SPE records are laid out and filled in as those of a Neoverse V1.
# shellcheck source=/dev/null
. /lib/tap.sh

# Usage: packets TERMS [COMMAND...]
# Leaves each packet of the records as its offset in the record and its description.
packets() {
	terms=$1
	shift
	[ $# != 0 ] || set -- chase 1024 100000
	perf record -q -B -N -e "arm_spe/$terms/u" -c 4096 -- "$@"
	perf report -D | awk '/^\.  [0-9a-f]{8}:/ {
		digit = index("0123456789abcdef", substr($2, 7, 1)) - 1
		print digit % 4 * 16 + index("0123456789abcdef", substr($2, 8, 1)) - 1, substr($0, 62)
	}' | grep -v ' PAD' >packets
}

# Usage: at OFFSET PATTERN. There are such packets, and all are at that offset.
at() {
	[ "$(grep -E " $2" packets | cut -d ' ' -f 1 | sort -u)" = "$1" ]
}

packets_have_their_places() {
	packets pa_enable=1
	at 0 'PC 0x'
	at 21 'EV '
	at 32 '(VA|TGT) '
	at 41 'LAT .* XLAT'
	at 44 'PA '
	at 53 'DATA-SOURCE'
	at 55 'TS '
}

end_is_last() {
	packets ts_enable=0
	at 63 END
}

loads_have_a_source() {
	packets load_filter=1
	[ "$(grep -c DATA-SOURCE packets)" = "$(grep -c ' LD ' packets)" ]
	# A mebibyte fits the last level, which is the system cache.
	grep -q 'DATA-SOURCE 11' packets
	grep -q 'L1D-REFILL.*LLC-ACCESS' packets
}

stores_have_no_cache_event() {
	packets store_filter=1
	grep -q ' ST ' packets
	[ "$(grep -c L1D packets)" -le "$(grep -c ' AT' packets)" ]
}

every_branch_has_a_target() {
	packets branch_filter=1 awk 'BEGIN { for (i = 0; i < 5000; i++) sum += i }'
	grep -q NOT-TAKEN packets
	[ "$(grep -c ' TGT ' packets)" -ge $(($(grep -c ' PC ' packets) - 2)) ]
}

run_cases packets_have_their_places end_is_last loads_have_a_source stores_have_no_cache_event \
	every_branch_has_a_target
