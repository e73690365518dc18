#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs each argument as a case, in a directory of its own. Status 2 is a skip.
run_cases() {
	echo "1..$#"
	number=0
	for name; do
		number=$((number + 1))
		work=$(mktemp -d)
		(
			cd "$work" || exit
			set -e
			run_case "$name"
		) >"$work.log" 2>&1
		case $? in
		0) echo "ok $number $name" ;;
		2) echo "ok $number $name # SKIP $(tail -n 1 "$work.log")" ;;
		*)
			tail -n 40 "$work.log" | sed 's/^/# /'
			echo "not ok $number $name"
			;;
		esac
		rm -rf "$work" "$work.log"
	done
}

run_case() {
	"$1"
}
