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
		# Neither UTC nor whole hours from it.
		export TZ=NPT-5:45
		follow "$1"
		# Each of the four steps takes ten periods, once -F has settled. Its samples come
		# under its log line, with the log's pid and a namespace that is not ours.
		awk -v ours="$(readlink /proc/self/ns/pid | tr -cd 0-9)" '
			$2 == "server[1]:" {
				steps++
				function_name = $3 == "parsing" ? "parse_request" : "compress_reply"
			}
			$3 == "parse_request" || $3 == "compress_reply" {
				if (++samples[steps] == 4) full++
				if ($3 != function_name || $2 !~ /^1\/1@[1-9]/ || $2 == "1/1@" ours) wrong++
			}
			END { exit steps != 4 || full != 4 || wrong }' answer
		;;
	slowest-block)
		ls /sys/bus/event_source/devices/*/caps/branches ||
			{ echo "no branch records"; return "$KSFT_SKIP"; }
		perf list taken | grep -E 'br_inst_retired.near_taken|pc_write_retired'
		follow "$1"
		grep -v '^#' answer | grep -m 1 % | grep -q tight_loop
		# The workload's clock gives its loops 60, 30 and 10% of what they take together.
		awk 'function near(name, share) { return 100 * of[name] > all * (share - 5) &&
						      100 * of[name] < all * (share + 5) }
		     match($0, /tight_loop|long_block|untaken_branches/) {
			of[substr($0, RSTART, RLENGTH)] += $1
			all += $1
		     }
		     END { exit !(all > 75 && near("tight_loop", 60) && near("long_block", 30) &&
				  near("untaken_branches", 10)) }' answer
		;;
	wasted-lanes)
		[ "$(uname -m)" = aarch64 ] || { echo "no SVE"; return "$KSFT_SKIP"; }
		follow "$1"
		# Of seven equal times, two are wasted whole, and a quarter of another two.
		awk '{ share[$2 $6] = $1 + 0 }
		     function within(row, low, high) { return share[row] > low && share[row] < high }
		     END { exit !(NR == 3 && within("[p]sve_one_lane", 9, 16) &&
				  within("[e]sve_no_lane", 9, 16) &&
				  within("[p]sve_with_tail", 3, 9)) }' answer
		;;
	esac
}

run_cases container-log slowest-block wasted-lanes
