#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: deb-proof.sh RELEASE CASE..., in a guest whose kernel, perf and consumer are the packages'.
# shellcheck source=/dev/null
. /lib/tap.sh
release=$1
shift

the_kernel_boots() {
	[ "$(uname -r)" = "$release" ]
}

perf_records() {
	perf record -q -e cycles -c 1000000 -- perf test -w noploop 1
	perf script -F comm | grep -q perf
}

the_example_works_with_the_headers() {
	/consumer-test >out
	cat out
	grep -q '^ok 1' out
}

perf_records_the_new_fields() {
	# shellcheck disable=SC2016 # The container's shell expands these.
	perf record -q -e cycles -c 1000000 -k realtime --sample-tgid --sample-simd -- \
		unshare -pf sh -c 'i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done'
	perf script --dates -F time,tgid,simd >out
	head -n 3 out
	grep "$(date +%Y)-" out | grep -q ' 1/1@'
}

perf_has_its_libraries_and_pages() {
	for feature in bpf_skeletons dwarf libpython libslang libtraceevent; do
		perf version --build-options | grep " $feature: \[ on"
	done
	ls /usr/share/man/man1/perf-record.1.gz /usr/lib/python3/dist-packages/perf.so
}

run_cases "$@"
