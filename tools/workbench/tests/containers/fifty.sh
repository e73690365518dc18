#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
. /lib/tap.sh

fifty_containers() {
	HOME=$PWD python3 /fifty.py
}

run_cases fifty_containers
