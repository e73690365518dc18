#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: halts.sh CASE... Busy and idle on Arm cores whose counter does not stop just when idle.
# shellcheck source=/dev/null
. /lib/tap.sh

# Usage: no_figure REASON COMMAND...
no_figure() {
	reason=$1
	shift
	perf stat record -o stat.data -a -e ref-time "$@" 2>&1 | tee said
	perf stat report -i stat.data 2>&1 | tee reported
	for file in said reported; do
		grep "No busy and idle figures.*$reason" $file
		[ "$(grep -c '%  busy' $file)" = 0 ]
	done
	lacks json-busy-metrics || [ "$(perf stat -a -M busy "$@" 2>&1 | grep -c '[0-9] %  busy')" = 0 ]
}

a_task_in_wfe_is_busy() {
	perf stat -e ref-time -x, wfe 2>&1 | tee counts
	awk -F, '$7 ~ /busy/ { right = $1 < 100 && $6 > 95 } END { exit !right }' counts
}

a_cpu_in_wfe_is_not_called_idle() {
	no_figure WFE wfe
}

a_cpu_in_wfi_is_not_called_busy() {
	no_figure WFI sleep 0.5
}

a_sleeping_task_is_idle() {
	perf stat -e ref-time -x, sleep 0.5 2>&1 | tee counts
	awk -F, '$7 ~ /busy/ { right = $6 < 5 } END { exit !right }' counts
}

run_cases "$@"
