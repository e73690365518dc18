# SPDX-License-Identifier: GPL-2.0
"""QEMU's x86 PMU models, with and without Linux."""
