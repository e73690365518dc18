# SPDX-License-Identifier: GPL-2.0
"""The series where real machines differ from the models: under KVM, on PREEMPT_RT, and so on."""

from pathlib import Path

from ... import build
from ...base.image import Files
from ...base.target import WORKBENCH, Target
from ...build import libraries, selfcheck


def files(target: Target) -> Files:
    """What a guest needs to boot one of its own, with the workbench's code."""
    image = build.image(target)
    needed = libraries.needed(image.qemu, [Path("/usr/lib") / target.arch.triplet])
    return {
        "/nested.py": Path(__file__).with_name("guest_nested.py"),
        **{f"/workbench/{layer}": WORKBENCH / layer for layer in ("base", "vm")},
        "/image/qemu": image.qemu, "/image/firmware": image.firmware, "/image/kernel": image.kernel,
        **{f"/image/lib/{name}": path for name, path in needed.items()},
        **{f"/image/files{name}": content for name, content in image.files.items()},
        "/image/files/selfcheck": selfcheck.folder(target),
    }
