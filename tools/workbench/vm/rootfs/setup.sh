#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Makes the guest an ordinary small system. Every job starts by sourcing this.
start_system() {
	[ -h /bin/busybox ] || /bin/busybox --install -s /usr/bin
	/.workbench/busybox --install -s /usr/bin
	mkdir -p /proc /sys /tmp /root /run /var/tmp /dev/pts /dev/shm
	chmod 1777 /var/tmp
	mount -t proc proc /proc
	mount -t sysfs sysfs /sys
	# New cgroups get the perf_event controller only once the root's controllers have changed,
	# which systemd sees to elsewhere. Here there is no other, so lend this one to cgroup v1.
	if mount -t cgroup -o perf_event cgroup /sys/fs/cgroup; then
		umount /sys/fs/cgroup
		until grep -q '^perf_event.0' /proc/cgroups; do :; done
	fi
	mount -t cgroup2 cgroup2 /sys/fs/cgroup
	[ ! -d /sys/kernel/tracing ] || mount -t tracefs tracefs /sys/kernel/tracing
	mount -t devpts devpts /dev/pts
	mount -t tmpfs tmpfs /dev/shm
	mount -t tmpfs tmpfs /tmp
	ln -s /proc/self/fd /dev/fd
	ln -s fd/0 /dev/stdin
	ln -s fd/1 /dev/stdout
	ln -s fd/2 /dev/stderr
	[ ! -d /proc/sys/net/ipv4 ] || ip link set lo up
}

export PATH=/usr/bin:/usr/sbin HOME=/root TERM=vt100 PERF_TEST_SET_FREQ=/bin/set-core-freq
[ -d /run/systemd ] || start_system
# An emulated interrupt is slow enough for the kernel to lower its sampling limit.
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
while read -r module; do
	insmod "/lib/modules/$module"
done </lib/modules/order
cd /tmp || exit
