#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: profile.sh COMMAND...
# Profiles a command in a container, leaves perf.data here, and prints a summary of it.
branches=
! grep -qs . /sys/bus/event_source/devices/*/caps/branch_cycles || branches=--branch-filter=any,u

perf record -q -o perf.data -e cycles:u -F 499 -k realtime --sample-cpu --sample-tgid \
	--sample-simd $branches -- unshare -pfmiu --mount-proc -- "$@"
status=$?
[ -s perf.data ] && perf script -i perf.data -s /.workbench/summary.py || exit
exit $status
