# SPDX-License-Identifier: GPL-2.0
"""All that a boot needs."""

import functools
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..base import debian
from ..base.image import Image, pack
from ..base.process import outdated, step
from ..base.target import WORKBENCH, Target
from ..trees import tree
from . import kernel, programs, qemu
from .kernel import Kernel

ROOTFS = WORKBENCH / "vm/rootfs"


def static_busybox(debian_arch: str) -> Path:
    return next(debian.for_guests(debian_arch).unpacked("busybox-static").glob("**/bin/busybox"))


def _packed(root: Path) -> Path:
    archive = root.with_suffix(".cpio")
    with outdated(root.with_suffix(".packed"), "") as due:
        if due:
            # Python would compile its library anew after each boot.
            if library := list(root.glob("usr/lib/python3.*")):
                step("compiling Python's library",
                     ["/usr/bin/python3", "-m", "compileall", "-q", "-j0", f"-s{root}", "-p/",
                      "--invalidation-mode=unchecked-hash", "-x", "/test/", *library],
                     root.with_suffix(".log"))
            pack(root, archive)
    return archive


@functools.cache
def around(target: Target, linux: Kernel) -> Image:
    """An image with a kernel that was built elsewhere."""
    helpers = tree.linux(target).path / "tools/testing/selftests/kselftest/ktap_helpers.sh"
    files = {"/init": programs.build(target, ROOTFS / "init.c"),
             "/.workbench/busybox": static_busybox(target.arch.debian),
             "/lib/ktap_helpers.sh": helpers}
    return Image(qemu.build(target), qemu.firmware(target), linux.image,
                 kernel.build_dir(target) / "vmlinux", linux.modules, files, target.dir)


@functools.cache
def _plain(target: Target) -> Image:
    made = around(target, kernel.build(target))
    stream = kernel.module(target, ROOTFS / "stream")
    return replace(made, files={**made.files, "/.workbench/stream.ko": stream})


def with_packages(made: Image, target: Target, packages: Iterable[str]) -> Image:
    names = list(packages)
    return replace(made, system=_packed(debian.system(target, names))) if names else made


def image(target: Target, packages: Iterable[str] = ()) -> Image:
    """The target's kernel with busybox, these Debian packages and their dependencies."""
    return with_packages(_plain(target), target, packages)
