#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf record keeps the JIT map of an exited container

# shellcheck source=lib/sample_fields.sh
. "$(dirname "$0")"/lib/sample_fields.sh

unshare -pf true || skip "cannot make a pid namespace"
[ -e /tmp/perf-1.map ] && skip "/tmp/perf-1.map is in use"
case $(uname -m) in
x86_64 | aarch64) ;;
*) skip "the workload has no code for this architecture" ;;
esac
trap 'rm -rf "$work" /tmp/perf-1.map' EXIT

# shellcheck disable=SC2016 # The container's shell expands it.
record --sample-tgid -e cpu-clock:u -F 500 -- \
	unshare -pf sh -c 'readlink /proc/self/ns/pid; exec perf test -w jit_map'
namespace=$(tr -cd 0-9 <"$work/log")

script -F pid,tgid,ip,sym
grep -q jitted_loop "$out" || fail "the map named after the inner pid was not found"
awk -v ids="1/1@$namespace" '$NF == "jitted_loop" && ($1 == 1 || $2 != ids) { exit 1 }' "$out" ||
	fail "the ids are not 1/1@$namespace"
