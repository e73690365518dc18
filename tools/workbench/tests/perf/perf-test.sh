#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: perf-test.sh NAME... Runs the cases of `perf test` that have these in their names.
# shellcheck source=/dev/null
. /lib/tap.sh

suites=$(perf test list 2>&1)

run_case() {
	# By number, since in 6.12 the name of a suite selects none of its cases.
	suite=$(echo "$suites" | grep -F -m 1 -- "${1#stock: }" | cut -d : -f 1)
	perf test -F -v $((suite)) >log 2>&1 || true
	cat log
	if grep -q ': FAILED' log; then
		return 1
	elif grep -q ': Skip' log; then
		grep -m 1 Skipped log || true
		return "$KSFT_SKIP"
	fi
	grep -q ': Ok' log
}

run_cases "$@"
