#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# How scripts report, as /lib/tap.sh in every guest.
# shellcheck source=/dev/null
. /lib/ktap_helpers.sh

# Usage: report STATUS NAME [LOG]. The log is shown unless the status is 0.
report() {
	if [ "$1" = 0 ]; then
		ktap_test_pass "$2"
		return
	fi
	[ -z "$3" ] || tail -n 40 "$3" | sed 's/^/# /'
	if [ "$1" = "$KSFT_SKIP" ]; then
		ktap_test_skip "$2"
	else
		ktap_test_fail "$2"
	fi
}

# Usage: lacks FEATURE, in the words of sources.toml
lacks() {
	case " $BASE_LACKS " in *" $1 "*) ;; *) return 1 ;; esac
}

# Runs each argument as a case, in a directory of its own.
run_cases() {
	ktap_set_plan $#
	for name; do
		work=$(mktemp -d)
		(
			cd "$work" || exit
			set -e
			run_case "$name"
		) >"$work.log" 2>&1
		report $? "$name" "$work.log"
		rm -rf "$work" "$work.log"
	done
}

run_case() {
	"$1"
}
