#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# ACCEL=kvm, with this guest as the host.
# shellcheck source=/dev/null
. /lib/tap.sh

export PYTHONPATH=/checkout/tools ACCEL=kvm SMP=1 PERF=0

workbench() {
	taskset 1 python3 /nested.py "$1"
}

nested() {
	printf '#!/bin/sh\n%s\n' "$1" >script
	PROG=script workbench exec
}

run_profiles_the_container() {
	workbench run >said
	cat said
	grep -E ' 1/[0-9]+ .* render$' said
	grep -E '^scale .* 100% packed' said
	grep 'on this CPU, under KVM' said
}

the_shell_is_on_kvm_clock() {
	python3 -c 'import os, pty, sys
def relay(terminal):
    text = os.read(terminal, 4096)
    if b"#" in text and not typed:
        typed.append(os.write(terminal, sys.argv[1].encode() + b"; exit\n"))
    return text
typed = []
sys.exit(bool(pty.spawn(sys.argv[2:], relay)))' \
		'cat /sys/devices/system/clocksource/*/current*' taskset 1 python3 /nested.py shell >said
	grep ^kvm-clock said
}

# An exit takes so long here that reference cycles miss a good part of a task's time.
the_self_check_leaves_its_report() {
	workbench selfcheck || [ $? = 1 ]
	for feature in ids clocks 'SIMD words' tags 'kernel log'; do
		grep -E "^$feature +right" selfcheck-report.txt
	done
}

# The vCPU never sleeps, but shares its CPU with another task.
stolen_time_is_not_idle() {
	mkfifo /tmp/ready
	{ read -r _ </tmp/ready && exec taskset 1 sh -c 'while :; do :; done'; } &
	nested 'perf stat -a -e ref-time true 2>/dev/null
		while :; do :; done &
		echo ready
		perf stat -x, record -o stat.data -a -e ref-time sleep 0.6 2>&1
		perf stat -x, report -i stat.data 2>&1
		perf stat -a -e ref-time -I 50 --interval-count 6 2>&1' |
		tee counts | { grep -m 1 ready >/tmp/ready && cat; }
	kill $!
	awk -F, '$7 ~ /busy/ { right += $1 * 1e6 < 0.7 * $4 && $6 > 95 } END { exit right != 2 }' counts
	grep 'host stole time' counts
	awk '/%  idle/ && $1 !~ /,/ && $(NF - 2) > 5 { exit 1 }' counts
}

says_what_the_host_lacks() {
	unshare -m sh -c 'mount -t tmpfs none /dev; python3 /nested.py run' 2>&1 |
		grep 'cannot open /dev/kvm'
	unshare -m sh -c 'mount -t tmpfs none /sys/bus; python3 /nested.py run' 2>&1 |
		grep 'this host has none'
}

run_cases stolen_time_is_not_idle run_profiles_the_container the_shell_is_on_kvm_clock \
	the_self_check_leaves_its_report says_what_the_host_lacks
