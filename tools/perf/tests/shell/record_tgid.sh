#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf record --sample-tgid and --sample-task-id

# shellcheck source=lib/sample_fields.sh
. "$(dirname "$0")"/lib/sample_fields.sh

unshare -pf true || skip "cannot make a pid namespace"

# shellcheck disable=SC2016 # The container's shell expands it.
record --sample-tgid --sample-task-id -e cpu-clock:u -F 100 -- sh -c 'for turn in 1 2; do
	unshare -pf sh -c "readlink /proc/self/ns/pid; exec perf test -w noploop"; done'
first=$(head -n 1 "$work/log" | tr -cd 0-9)

script --ns-tgid 1 -F tgid,ip,sym
grep -q "^ *1/1@$first .* noploop$" "$out" || fail "the ids are not 1/1@$first"

perf report -i "$data" --stdio -q --ns-tgid 1 --sort pid_ns_id >"$out" || fail "perf report"
[ "$(grep -c % "$out")" = 2 ] || fail "two containers in turn are not two rows"
