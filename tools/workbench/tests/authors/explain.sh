#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf explain, on the wrong calls of mistakes.c.
# shellcheck source=/dev/null
. /lib/tap.sh

# Usage: explains N COMMAND...
explains() {
	n=$1
	shift
	"$@" mistakes "$n" >words 2>said
	cat words said
	# Without branch records, asking for them wrongly is two mistakes.
	[ "$(grep -cv 'BRANCH_STACK: the PMU of this event does not' said)" = 2 ]
	grep -qFf words said
}

each_mistake_has_its_own_cause() {
	for n in $(seq "$(mistakes)"); do
		explains "$n" perf explain
	done
}

in_a_child_in_a_container_as_nobody() {
	chmod 777 .
	# shellcheck disable=SC2016 # The inner shells expand these.
	for n in 1 8 25; do
		explains $n su -s /bin/sh nobody -c 'perf explain unshare -rpf sh -c "$0 $1; :"' --
	done
}

the_program_is_otherwise_left_alone() {
	[ "$(echo in | perf explain sh -c 'cat; kill -USR1 $$' 2>said; echo $?)" = "in
138" ]
	[ ! -s said ]
	status=0
	perf explain /no/such 2>said || status=$?
	[ $status = 127 ]
	grep 'No such file' said
}

on_the_stock_kernel_too() {
	explains 3 perf-series explain
}

run_cases each_mistake_has_its_own_cause in_a_child_in_a_container_as_nobody \
	the_program_is_otherwise_left_alone on_the_stock_kernel_too
