#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# On Debian's kernel again, go back to Debian's packages as the manual says.
# shellcheck source=/dev/null
. /lib/tap.sh

profiles() {
	perf record -q -e cpu-clock -- dd if=/dev/zero of=/dev/null count=50000
	perf script -F comm | grep -w dd
}

our_perf_works_on_debians_kernel() {
	dpkg-query -W "linux-image-$(uname -r)" | grep -v +samples
	dpkg-query -W linux-perf | grep +samples
	profiles
}

going_back_leaves_no_trace() {
	dpkg --install /root/debian/*.deb
	apt-get -y purge '?version(\+samples)'
	sh /root/state | diff /root/state.before -
	profiles
}

run_cases our_perf_works_on_debians_kernel going_back_leaves_no_trace
