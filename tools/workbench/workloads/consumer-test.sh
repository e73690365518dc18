#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The manual's consumer, on a container that says who it is.
# shellcheck source=/dev/null
. /lib/tap.sh

ktap_set_plan 1
before=$(date '+%F %T')
# shellcheck disable=SC2016 # The container's shell expands these.
consumer unshare -pf sh -c '
	echo "own $$/$$ ns $(stat -Lc %i /proc/self/ns/pid)" >/tmp/ids
	i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done' >/tmp/samples
after=$(date '+%F %T').999999

head /tmp/ids /tmp/samples >/tmp/log
grep -F "$(cat /tmp/ids)" /tmp/samples | awk -v before="$before" -v after="$after" '
	{ time = $1 " " $2; if (time < before || time > after) wrong++ }
	END { exit !NR || wrong }'
report $? "samples have the container's ids and the wall-clock time" /tmp/log
