# SPDX-License-Identifier: GPL-2.0
"""Files -> result. Booting never builds."""

from . import kvm
from .boot import KERNEL_REPORT, Job, Result, boot, passthrough

__all__ = ["KERNEL_REPORT", "Job", "Result", "boot", "kvm", "passthrough"]
