#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: install.sh CHANNEL. In a new Debian system, installs the packages in /root over Debian's.
set -e

# The workbench's job is a cpio archive on the second disk.
cat >/etc/systemd/system/job.service <<EOF
[Unit]
After=dev-sda.device dev-sdb.device
Wants=dev-sda.device dev-sdb.device
FailureAction=reboot-immediate

[Service]
ExecStartPre=cpio -idu -F /dev/disk/by-id/ata-QEMU_HARDDISK_job
ExecStartPre=udevadm settle
ExecStart=/init $1
StandardError=kmsg
TasksMax=infinity

[Install]
WantedBy=multi-user.target
EOF
systemctl enable job.service
# A test starts its own.
systemctl mask memcached.service

# All that going back has to restore.
cat >/root/state <<'EOF'
dpkg-query -W
readlink /vmlinuz /initrd.img
ls -d /boot/* /usr/lib/modules/*/ /usr/src/*/ 2>/dev/null
find /etc/bash_completion.d /usr/lib/perf-core /usr/lib/python3/dist-packages /usr/include \
	-type f ! -name '*.pyc' 2>/dev/null | sort
sha256sum /usr/bin/perf /usr/include/linux/perf_event.h
EOF
sh /root/state >/root/state.before

# Usage: for_qemu NAME. Copies the newest kernel to where the host fetches it.
for_qemu() {
	release=$(linux-version list | linux-version sort | tail -n 1)
	cp "/boot/vmlinuz-$release" "/root/boot/vmlinuz-$1"
	cp "/boot/initrd.img-$release" "/root/boot/initrd-$1"
}

mkdir /root/boot /root/debian
for_qemu debian
cp /var/cache/apt/archives/linux-perf_*.deb /var/cache/apt/archives/linux-libc-dev_*.deb /root/debian
dpkg --install --refuse-downgrade /root/*.deb
for_qemu ours
