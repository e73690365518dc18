#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The manual's probe, as a user without privilege.
# shellcheck source=/dev/null
. /lib/tap.sh

# What a case expects goes by whether the kernel has the series at all.
answers() {
	su -s /bin/sh nobody -c probe | tee found
	[ "$(grep -c ": $1\$" found)" = "$([ "$(uname -m)" = x86_64 ] && echo 8 || echo 7)" ]
}

stock_probe_tells_the_kernels_apart() {
	if grep -qs . /sys/bus/event_source/devices/*/events/ref-time; then
		answers yes
	else
		answers no
	fi
}

run_cases stock_probe_tells_the_kernels_apart
