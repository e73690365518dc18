# SPDX-License-Identifier: GPL-2.0
"""What this host offers a guest under KVM."""

import os
from pathlib import Path

from ..base.process import Failure

DEVICE = "/dev/kvm"
ENABLE_PMU = Path("/sys/module/kvm/parameters/enable_pmu")
CORE_PMUS = Path("/sys/bus/event_source/devices")


def require() -> None:
    try:
        os.close(os.open(DEVICE, os.O_RDWR))
    except OSError as error:
        advice = ("join the group that owns it" if isinstance(error, PermissionError) else
                  "turn virtualization on in the firmware, and load kvm_intel or kvm_amd")
        raise Failure(f"ACCEL=kvm cannot open {DEVICE} ({error.strerror}): {advice}") from error


def why_no_pmu() -> str:
    """Empty if a guest gets one."""
    if (CORE_PMUS / "cpu_core").exists():
        return "KVM offers none on a hybrid CPU"
    if not (CORE_PMUS / "cpu").exists():
        return "this host has none itself"
    if ENABLE_PMU.exists() and ENABLE_PMU.read_text().strip() == "N":
        return "KVM was loaded with enable_pmu=0"
    return ""
