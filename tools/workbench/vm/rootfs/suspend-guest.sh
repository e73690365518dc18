#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: suspend-guest [SECONDS], after which an alarm ends the suspend.
set -e

# After a resume the firmware leaves q35's ACPI ports off, and the next suspend to RAM
# would return without a reset. Write the LPC bridge's PMBASE and ACPI_CNTL again.
lpc=/sys/bus/pci/devices/0000:00:1f.0/config
if [ -e $lpc ]; then
	printf '\001\006\000\000\200' | dd of=$lpc bs=1 seek=64 conv=notrunc 2>/dev/null
fi
if [ $# != 0 ]; then
	# With the count written back, an alarm that comes too early cancels the suspend.
	read -r count </sys/power/wakeup_count
	echo "$count" >/sys/power/wakeup_count
	echo 0 >/sys/class/rtc/rtc0/wakealarm
	echo "+$1" >/sys/class/rtc/rtc0/wakealarm
fi
echo mem >/sys/power/state
