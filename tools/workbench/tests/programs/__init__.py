# SPDX-License-Identifier: GPL-2.0
"""Debian's own programs under perf, in a guest that behaves like a machine."""

from pathlib import Path

from ...base import debian
from ...base.image import Files
from ...base.target import WORKBENCH, Target

# Python has had trampolines for perf since 3.12, and Debian 12's is older.
PYTHON_SUITE = "trixie"
# A script in the guest's / imports it by the name that it has here.
SHARED: Files = {"/workbench/tests/guest.py": Path(__file__).parents[1] / "guest.py"}


def files(target: Target) -> Files:
    python = debian.Suite(PYTHON_SUITE, target.arch.debian).root("python3-minimal")
    return {"/box/usr/bin": python / "usr/bin", "/box/usr/lib": python / "usr/lib",
            "/profiles.py": Path(__file__).with_name("guest_profiles.py"), **SHARED,
            "/workbench/base/script.py": WORKBENCH / "base/script.py"}
