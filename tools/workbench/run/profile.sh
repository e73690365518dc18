#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: profile.sh COMMAND...
# Profiles a command in a container, leaves perf.data here, and prints a summary of it.
branches=
! grep -qs . /sys/bus/event_source/devices/*/caps/branch_cycles || branches=--branch-filter=any,u

perf record -q -o perf.data -e cycles:u -F 499 -k realtime --sample-cpu --sample-tgid \
	--sample-simd=op $branches -- unshare -pfmiu --mount-proc -- "$@"
status=$?
[ -s perf.data ] && python3 -BE /.workbench/summary.py $branches || exit
printf '\nVectorization\n'
perf report -i perf.data --vectorization --percent-limit 1 2>/dev/null | cat
exit $status
