#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The perf tool, which was written for hardware, records and decodes QEMU's SPE model.
# With STOCK=1, neither the tool nor the driver has a line of ours.
# shellcheck source=/dev/null
. /lib/tap.sh

# Usage: record TERMS [OPTION...]
record() {
	terms=$1
	shift
	perf record -q -B -N -e "arm_spe/$terms/" "$@" -- \
		sh -c 'dd if=/dev/zero bs=64k count=8 2>/dev/null | md5sum'
}

# Counts the packets of the dump by kind, and demands that each awk condition holds.
decodes_to() {
	perf report -D >dump
	condition=1
	for each; do
		condition="$condition && $each"
	done
	# A packet's description follows its offset and bytes.
	awk '/^\.  [0-9a-f]{8}:/ {
		split(substr($0, 62), w)
		n[w[1]]++
		if (w[1] == "PC")
			n[w[3]]++
	     }
	     END {
		for (kind in n)
			print kind, n[kind]
		memory = n["LD"] + n["ST"]
		operations = memory + n["B"] + n["OTHER"] + n["SVE-OTHER"] + n["SME-OTHER"]
		exit !(n["PC"] > 100 && !n["Bad"] && !n["INVALID"] && operations == n["PC"] &&
		       n["EV"] == n["PC"] && n["TS"] + n["END"] == n["PC"] && n["VA"] == memory &&
		       '"$condition"')
	     }' dump
}

default_terms_give_no_bad_packet() {
	record "" -c 32768
	decodes_to 'n["el0"]' 'n["el1"]' 'n["TGT"]' '!n["PA"]'
}

physical_addresses_give_no_bad_packet() {
	record pa_enable=1,jitter=1,load_filter=1 -c 8192
	decodes_to 'n["PA"]' 'n["LD"] == n["PC"]'
}

# Without CONTEXT packets perf only guesses a record's task, so this does not ask for it.
records_become_samples() {
	record jitter=1 -c 8192
	records=$(perf report -D | grep -c ' PC 0x')
	samples=$(perf script --itrace=i1i -F ip | grep -c '[1-9a-f]')
	echo "$records records, $samples samples"
	[ "$records" -gt 100 ]
	[ "$samples" -le "$records" ]
	[ "$samples" -ge $((records * 9 / 10)) ]
}

run_cases default_terms_give_no_bad_packet physical_addresses_give_no_bad_packet \
	records_become_samples
