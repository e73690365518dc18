# SPDX-License-Identifier: GPL-2.0
"""Building Debian packages with the kernel's bindeb-pkg."""

import os
import shlex
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..base import debian, packages
from ..base.process import Failure, locked
from ..base.target import VERSION, Target, kernel_version
from ..trees import tree
from . import kernel, perf

# The programs that a config can make the build call.
TOOLS = {"CONFIG_DEBUG_INFO_BTF=y": "pahole", "CONFIG_KERNEL_ZSTD=y": "zstd"}


def with_packaging(target: Target) -> Target:
    if target.is_stock:
        raise Failure("STOCK=1 has no perf package: that is one of the series' patches")
    topics = {*target.topics, "packaging"} if target.topics else set()
    return replace(target, topics=tuple(sorted(topics)))


def build_dir(target: Target) -> Path:
    return kernel.build_dir(target.flavoured("deb"))


def configure(target: Target, config: bytes | None) -> None:
    """From a whole .config, or else as the test guest."""
    out = build_dir(target)
    if config is None:
        kernel.configure_exactly(target, kernel.wanted_config(target), out)
        return
    # Without pahole, Kconfig would drop BTF.
    for line, package in TOOLS.items():
        if line.encode() in config.splitlines():
            packages.require(package)
    kernel.configure_as(target, config, out)
    if kernel.unmet(["CONFIG_PERF_EVENTS=y"], out / ".config"):
        raise Failure("the file in CONFIG lacks CONFIG_PERF_EVENTS=y")


def build(target: Target, prepare: Callable[[], None], into: Path, *profiles: str) -> list[Path]:
    """Package the kernel that prepare() configures, its headers and perf."""
    packages.require("debhelper", "kmod", "libdw-dev")
    defaults = {
        # Kbuild's own would sort by the hash of a scratch commit.
        "KDEB_PKGVERSION": f"{kernel_version(tree.linux(target).path)}+samples{VERSION}-1",
    }
    if "KDEB_PERF_FLAGS" not in os.environ:
        defaults["KDEB_PERF_FLAGS"] = shlex.join([*perf.full_options(target), *perf.MAN_PAGES])
        defaults["KDEB_PERF_LIBDIR"] = str(perf.library_dir(target))
    if target.arch.cross:
        # The headers package has sign-file, for the other architecture. The host's own
        # programs find their OpenSSL's header first, and pass over this library.
        root = debian.for_guests(target.arch.debian).root("libssl-dev")
        defaults["HOSTCFLAGS"] = f"-idirafter {root}/usr/include/{target.arch.triplet}"
        defaults["HOSTLDFLAGS"] = f"-L{root}/usr/lib/{target.arch.triplet}"
    env = {name: os.environ.get(name, value) for name, value in defaults.items()}
    env["DEB_BUILD_PROFILES"] = " ".join(f"pkg.linux-upstream.{p}" for p in ("perf", *profiles))
    out = build_dir(target)
    with locked(target.dir / "deb"):
        prepare()
        kernel.make(target, "building the packages", "bindeb-pkg",
                    "DPKG_FLAGS=--no-check-builddeps", out=out, env=env)
        shutil.rmtree(into, ignore_errors=True)
        into.mkdir(parents=True)
        for pattern in ("*.deb", "*.changes", "*.buildinfo"):
            for path in out.parent.glob(pattern):
                path.rename(into / path.name)
    return sorted(into.glob("*.deb"))
