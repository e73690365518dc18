#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs the manual's recipes as written, and checks the answer that each gives.
# shellcheck source=/dev/null
. /lib/tap.sh

follow() {
	sh -e "/recipes/$1" >answer || return 1
	cat answer
}

run_case() {
	case $1 in
	container-log)
		follow "$1"
		# Each sample of a step comes under that step's log line, with the log's pid.
		awk '/server\[1\]: parsing/ { step = "parse_request" }
		     /server\[1\]: compressing/ { step = "compress_reply" }
		     $3 == "parse_request" || $3 == "compress_reply" {
			if (!seen[$3]++) kinds++
			if ($3 != step || $2 !~ /^1\/1@/) wrong++
		     }
		     END { exit kinds != 2 || wrong }' answer
		;;
	slowest-block)
		[ "$(uname -m)" = x86_64 ] || { echo "no branch records"; return "$KSFT_SKIP"; }
		follow "$1"
		grep -v '^#' answer | grep -m 1 % | grep -q long_block
		;;
	wasted-lanes)
		[ "$(uname -m)" = aarch64 ] || { echo "no SVE"; return "$KSFT_SKIP"; }
		follow "$1"
		grep -q '\[p\] SVE.*sve_one_lane' answer
		grep -q '\[e\] SVE.*sve_no_lane' answer
		[ "$(wc -l <answer)" = 2 ]
		;;
	esac
}

run_cases container-log slowest-block wasted-lanes
