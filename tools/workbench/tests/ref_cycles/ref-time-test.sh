#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# An unpatched perf prints ref-time as busy time, which task-clock measures too.
# shellcheck source=/dev/null
. /lib/tap.sh

agrees() {
	# shellcheck disable=SC2016 # The inner shell expands them.
	perf-stock stat -x, -o /tmp/ref-time.csv -e ref-time,task-clock -- \
		sh -c 'i=0; while [ $i -lt 10000 ]; do i=$((i + 1)); done; sleep 0.2' &&
		awk -F, '$3 ~ /ref-time/ && $2 == "msec" { busy += $1 }
			 $3 ~ /task-clock/ { clock = $2 == "msec" ? $1 : $1 / 1e6 }
			 END { exit !(busy > 0.95 * clock && busy < 1.05 * clock) }' /tmp/ref-time.csv
}

ktap_set_plan 1
# The two events start and stop apart, and the host may hold up the guest in between.
agrees || agrees || agrees
report $? "perf stat -e ref-time agrees with task-clock, in msec" /tmp/ref-time.csv
