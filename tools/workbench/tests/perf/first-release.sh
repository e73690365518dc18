#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each file NAME.txt in /format-1 has a command, and what the first release (commit abdceec)
# printed for it. That release also made perf.data there, with record.sh.
# shellcheck source=/dev/null
. /lib/tap.sh
export TZ=UTC HOME="$PWD/first-release"

# That release printed dates unasked. This is the upgrade step in CHANGELOG.md.
mkdir "$HOME"
perf config script.dates=true report.dates=true

prints() {
	head -n 1 "/format-1/$1.txt" >expected.sh
	# Later releases add two keys to JSON, and a name and its padding to an id in a report.
	sh -v expected.sh 2>&1 | sed -E 's/"(period|date)": [^,]*,//g; /%/s/([0-9]):[a-z]+/\1/g' |
		diff -b -u "/format-1/$1.txt" -
}

# The same options ask the kernel for the same, and so give a file that the release can read.
record() {
	/format-1/record.sh
	perf evlist -v | grep -xFf - /format-1/evlist.txt
	perf script -F tgid,time | grep " 1/1@.* $(date +%Y)-"
}

stat() {
	perf stat -x, -o counts -a -A -e ref-time true
	[ "$(grep -c '^CPU[0-9]*,[0-9.]*,[a-z]*,ref-time,' counts)" = "$(nproc)" ]
}

run_case() {
	if [ -e "/format-1/$1.txt" ]; then
		zcat /format-1/perf.data.gz >perf.data
		prints "$1"
	else
		"$1"
	fi
}

run_cases evlist script report time-range json record stat
