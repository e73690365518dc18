#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: commands.sh SIZE [OPTIONS]. Measures each of perf's commands on a build in SIZE
# containers. With OPTIONS, it also records with those and reads that file.
set -e
size=$1
shift
cd "$(mktemp -d)"
export HOME="$PWD"

cat >unit.c <<'END'
int sorted(int *a, int n)
{
	for (int i = 1; i < n; i++)
		for (int j = i; j && a[j - 1] > a[j]; j--) {
			int was = a[j];
			a[j] = a[j - 1];
			a[j - 1] = was;
		}
	return a[0];
}
END
cat >build <<END
for i in \$(seq $size); do
	unshare -pfm sh -c 'gcc -O2 -c unit.c; xz -c /usr/bin/xz >/dev/null'
done
END

m() {
	name=$1
	shift
	commands measure "$name/$size" "$@"
}

record() {
	name=$1
	shift
	m "$name" perf record -q -o "$name" "$@"
}

sh build
m build sh build
m threads commands threads "${size}00"
m true true
record record-true -a -g true
record record -a -g sh build
record record-dwarf --call-graph dwarf sh build
record record-threads -g commands threads "${size}00"
m stat perf stat -o /dev/null sh build
m report perf report --stdio -i record
m script perf script -i record
m report-dwarf perf report --stdio -i record-dwarf
m report-threads perf report --stdio -s tid,sym -i record-threads
m annotate perf annotate --stdio -d libc.so.6 --percent-limit 1 -i record
m inject perf inject -b -i record -o injected
m convert perf data convert -i record --to-json json
m archive perf archive record
m top sh -c "(sleep $size; echo q) | perf top --stdio -d 1 & sh build; wait"

[ $# != 0 ] || exit 0
rm -r .debug
record record-all -a -g "$@" sh build
m report-all perf report --stdio -i record-all
m script-all perf script -i record-all
