#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: old-tests.sh [FILE]
# Runs the tests that Linux already has, or those named in FILE, and prints "name|result".
only=$1

wanted() {
	[ -z "$only" ] || grep -qxF "$1" "$only"
}

for test in /old/*; do
	wanted "${test##*/}" || continue
	timeout -s KILL 60 "$test" >log 2>&1 && verdict=Ok || verdict=FAILED
	echo "${test##*/}|$verdict, $(grep -c '^ok' log) ok, $(grep -c '^not ok' log) not ok"
	killall -q -KILL "${test##*/}"
done

perf test list 2>&1 | sed -n 's/^ *\([0-9]*\): \(.*[^ ]\) *$/\1 \2/p' >suites
while read -r number name; do
	wanted "$name" || continue
	timeout -s KILL 60 perf test "$number" >log 2>&1 </dev/null
	echo "$name|$(sed -n 's/.*: \(Ok\|Skip\|FAILED\).*/\1/p' log | sort | uniq -c | xargs)"
	killall -q -KILL perf
done <suites
true
