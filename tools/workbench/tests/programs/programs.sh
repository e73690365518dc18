#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each case is a function of guest_profiles.py.
# shellcheck source=/dev/null
. /lib/tap.sh

run_case() {
	python3 /profiles.py "$1"
}

run_cases compressor cplusplus python_trampolines threaded_service json_export tui
