#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The system runs the packages' kernel and perf, with what a distribution's kernel has.
# shellcheck source=/dev/null
. /lib/tap.sh

our_packages_have_replaced_debians() {
	dpkg --audit
	for package in "linux-image-$(uname -r)" "linux-headers-$(uname -r)" linux-libc-dev linux-perf; do
		dpkg-query -W -f '${db:Status-Abbrev}${Version}\n' "$package" | grep '^ii .*+samples'
	done
	perf version | grep -F "$(uname -r)"
}

the_kernel_is_a_distributions() {
	[ "$(uname -m)" != x86_64 ] || grep -w pti /proc/cpuinfo
	grep -F '[integrity]' /sys/kernel/security/lockdown
	grep -x 1 /sys/devices/system/cpu/nohz_full
	test -s /sys/kernel/btf/vmlinux
}

# The models have no uncore, so those drivers get no further than ENODEV.
modules_find_their_symbols() {
	modules='arm_spe_pmu arm_dsu_pmu arm_smmuv3_pmu'
	[ "$(uname -m)" != x86_64 ] || modules='intel-uncore intel-cstate rapl kvm-intel kvm-amd'
	modprobe kvm
	for module in $modules; do
		modprobe "$module" 2>error || grep 'No such device\|not supported' error
	done
}

# This cannot be undone, so it comes last.
full_lockdown_refuses_only_registers() {
	echo confidentiality >/sys/kernel/security/lockdown
	set -- -q --no-bpf-event -e cycles -c 1000000
	! perf record "$@" --intr-regs true || return
	perf record "$@" -- dd if=/dev/zero of=/dev/null count=50000
	perf script -F comm | grep -w dd
}

run_cases our_packages_have_replaced_debians the_kernel_is_a_distributions \
	modules_find_their_symbols full_lockdown_refuses_only_registers
