#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Makes the guest an ordinary small system. Every job starts by sourcing this.
/bin/busybox --install -s /bin
export PATH=/bin HOME=/root TERM=vt100 PERF_TEST_SET_FREQ=/bin/set-core-freq
mkdir -p /proc /sys /tmp /root /dev/pts /dev/shm
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t cgroup2 cgroup2 /sys/fs/cgroup
[ ! -d /sys/kernel/tracing ] || mount -t tracefs tracefs /sys/kernel/tracing
mount -t devpts devpts /dev/pts
mount -t tmpfs tmpfs /dev/shm
mount -t tmpfs tmpfs /tmp
# An emulated interrupt is slow enough for the kernel to lower its sampling limit.
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
while read -r module; do
	insmod "/lib/modules/$module"
done </lib/modules/order
cd /tmp || exit
