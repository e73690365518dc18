#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: continuous.sh SECONDS
# shellcheck source=/dev/null
. /lib/tap.sh
seconds=$1

continuous_profile() {
	HOME=$PWD python3 /continuous.py "$seconds" >said 2>&1 && status=0 || status=1
	tail -n 20 said | sed 's/^/# /' >&3
	return "$status"
}

run_cases continuous_profile 3>&1
