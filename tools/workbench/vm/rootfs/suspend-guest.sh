#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# After a resume the firmware leaves q35's ACPI ports off, and the next suspend to RAM
# would return without a reset. Write the LPC bridge's PMBASE and ACPI_CNTL again.
lpc=/sys/bus/pci/devices/0000:00:1f.0/config
if [ -e $lpc ]; then
	printf '\001\006\000\000\200' | dd of=$lpc bs=1 seek=64 conv=notrunc 2>/dev/null || exit
fi
echo mem >/sys/power/state
