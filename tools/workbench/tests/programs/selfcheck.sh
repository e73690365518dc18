#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: selfcheck.sh CASE... The self-check, under Debian's sysctls.
# shellcheck source=/dev/null
. /lib/tap.sh

echo 1 >/proc/sys/kernel/dmesg_restrict
echo 25 >/proc/sys/kernel/perf_cpu_time_max_percent
[ ! -e /proc/sys/kernel/nmi_watchdog ] || echo 1 >/proc/sys/kernel/nmi_watchdog

# Usage: expect STATUS COMMAND...
expect() {
	wanted=$1 status=0
	shift
	"$@" >table || status=$?
	cat table
	[ $status = "$wanted" ] || { grep -B 8 '^not ok' selfcheck-report.txt; false; }
}

# The kernel is not Debian's, on which 3 would leave an ordinary user nothing.
as_root() {
	sysctl -a >before 2>/dev/null
	expect 0 /selfcheck/selfcheck
	grep -E '^ids +right' table
	grep -E '^kernel log +right' table
	grep -F "$(uname -r)" selfcheck-report.txt
	[ "$(grep -c -e secret-host -e /selfcheck/ selfcheck-report.txt)" = 0 ]
	sysctl kernel.perf_event_paranoid | grep -Fxf - before
}

as_a_user() {
	chmod 777 .
	expect 0 su -s /bin/sh -c /selfcheck/selfcheck nobody
	grep -E '^ids +right' table
	grep -E '^kernel log +absent' table
}

finds_a_wrong_rate() {
	expect 1 /selfcheck/selfcheck
	grep -E '^ref-cycles +WRONG.*:[0-9]+ counts per second, expected [0-9]+' table
}

run_cases "$@"
