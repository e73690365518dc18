#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What perf can do on a Debian machine, it can do in the guest.
# shellcheck source=/dev/null
. /lib/tap.sh

# Makes exactly 77 writes.
writes="dd if=/dev/zero of=/dev/null bs=1 count=77 status=none"

prints_no_errors() {
	perf record true 2>errors
	perf trace -o calls true 2>>errors
	cat errors
	[ -s perf.data ] && ! grep -v '^\[ perf record: ' errors
}

stock_cgroups() {
	mkdir /sys/fs/cgroup/inside
	perf record -q -a -e syscalls:sys_enter_write -G inside --all-cgroups -- sh -c "
		$writes; echo \$\$ >/sys/fs/cgroup/inside/cgroup.procs; exec $writes"
	perf report --stdio -n --sort cgroup,comm >table
	cat table
	grep -q '100.00%  *77  */inside  *dd' table
}

stock_kprobes() {
	perf probe --add counted=vfs_write
	# shellcheck disable=SC2086 # It is a command.
	perf stat -x, -o counts -e probe:counted $writes
	perf probe --del counted
	grep '^77,' counts
}

stock_trace() {
	# shellcheck disable=SC2086 # It is a command.
	perf trace -e write -o calls $writes
	tail -n 3 calls
	[ "$(grep -c 'write(fd: 1.*count: 1[,)].* = 1$' calls)" = 77 ]
}

stock_sched() {
	perf sched record -q -- sh -c 'sleep 0.3; sleep 0.1; :'
	perf sched timehist >table
	grep ' sh\[' table
	awk '$3 ~ /^sh\[/ { slept += last && $1 - last >= 0.29; last = $1 }
	     END { exit !slept }' table
}

stock_c2c() {
	perf record -q -e page-faults:u -c 1 -d -W --phys-data --sample-cpu ls
	perf c2c report --stdio >table
	cat table
	grep "Total records *: *$(perf script -F ip | wc -l)$" table
}

stock_vendor_events() {
	[ "$(uname -m)" = x86_64 ] && prefix='' || prefix='env PERF_CPUID=0x00000000410fd0c0'
	$prefix perf list --raw-dump metric metricgroup | grep -qw 'TopdownL1\|Cycle_Accounting'
	$prefix perf list --no-desc | grep -q 'cpu_clk_unhalted.thread\|cpu_cycles'
}

stock_bpf() {
	perf version --build-options | grep 'bpf_skeletons: \[ on'
	perf record -q -a -e dummy -- sleep 0.1
	perf evlist -v | grep 'bpf_event: 1'
}

stock_man_pages() {
	perf record --help >page
	sed 's/.\x08//g' page | grep -e --call-graph
}

run_cases prints_no_errors stock_cgroups stock_kprobes stock_trace stock_sched stock_c2c \
	stock_vendor_events stock_bpf stock_man_pages
