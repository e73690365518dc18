# SPDX-License-Identifier: GPL-2.0
"""Building QEMU with our PMU models, and the firmware that its x86 machine boots with."""

import contextlib
import io
import multiprocessing
from collections.abc import Iterator
from pathlib import Path

from ..base.debian import Suite
from ..base.process import Failure, digest, locked, outdated, step, write_if_changed
from ..base.target import JOBS, Target, ccache_env
from ..trees import tree

DEVICES = {
    "x86_64": "CONFIG_Q35=y\nCONFIG_ISA_DEBUG=y\nCONFIG_VIRTIO_PCI=y\nCONFIG_VIRTIO_9P=y\n",
    "aarch64": "CONFIG_ARM_VIRT=y\nCONFIG_AHCI_ICH9=y\nCONFIG_VIRTIO_9P=y\n",
}
OPTIONS = (
    "--python=/usr/bin/python3", "--cc=ccache gcc",
    "--target-list=x86_64-softmmu,aarch64-softmmu",
    "--without-default-features", "--without-default-devices",
    # Relative to src/configs/devices/TARGET/, so that the lists stay out of the work tree.
    *(f"--with-devices-{name}=../../../../{name}" for name in DEVICES),
    "--disable-download", "--enable-tcg", "--enable-fdt=system", "--disable-install-blobs",
    "--disable-debug-info", "--disable-werror", "--disable-docs", "--disable-tools",
    "--enable-trace-backends=log", "--enable-attr", "--enable-virtfs", "--enable-kvm",
)


def ninja(work: tree.Tree, what: str, *targets: str) -> Path:
    """Build targets of a QEMU tree, and return the build directory."""
    top = work.path.parent
    out = top / "build"
    # Debian 12's own meson is too old for QEMU 10.
    meson = Suite("trixie", "amd64").unpacked("meson") / "usr/lib/python3/dist-packages"
    env = ccache_env(top) | {"PYTHONPATH": str(meson)}
    with outdated(top / "configured", digest(*OPTIONS, *DEVICES.values())) as due:
        # ninja deletes that file if it is interrupted while it writes it anew.
        if due or not (out / "build.ninja").exists():
            for name, devices in DEVICES.items():
                write_if_changed(top / f"{name}.mak", devices.encode())
            out.mkdir(exist_ok=True)
            step("configuring QEMU", ["../src/configure", *OPTIONS], top / "configure.log",
                 out, env)
    # In a git tree configure makes -Werror the default, and meson goes back to that when a
    # meson.build changes. Every object would then be rebuilt.
    defaults = out / "config-meson.cross"
    # Both architectures build here.
    with locked(out):
        write_if_changed(defaults,
                         defaults.read_bytes().replace(b"werror = true", b"werror = false"))
        step(what, ["ninja", JOBS, *targets], top / "build.log", out, env)
    return out


def build(target: Target, stock: bool = False) -> Path:
    """The emulator for the target's architecture; with stock, one without our series."""
    work = tree.qemu(target, stock)
    name = f"qemu-system-{target.arch.gnu}"
    inputs = digest(work.fingerprint(), *OPTIONS, *DEVICES.values())
    with outdated(work.path.parent / f"built-{name}", inputs) as due:
        if due:
            ninja(work, f"building {'stock ' if stock else ''}{name}", name)
    return work.path.parent / "build" / name


def _quietly(target: Target) -> None:
    # Whoever needs the emulator calls build() again, and meets the same error.
    with contextlib.redirect_stderr(io.StringIO()), \
            contextlib.suppress(Failure, OSError, KeyboardInterrupt):
        build(target)


@contextlib.contextmanager
def meanwhile(target: Target) -> Iterator[None]:
    """Give the emulator a head start, on the CPUs that unpacking Linux leaves idle."""
    tree.qemu(target)
    child = multiprocessing.get_context("fork").Process(target=_quietly, args=(target,))
    child.start()
    try:
        yield
    finally:
        child.terminate()
        child.join()


def firmware(target: Target) -> Path:
    """SeaBIOS, and the option ROMs that configure skips but -kernel needs."""
    work = tree.qemu(target)
    out = work.path.parent / "firmware"
    with outdated(out / "built", work.source.commit) as due:
        if due:
            (out / "config.mak").write_text(
                f"TOPSRC_DIR={work.path}\nCC=gcc\nCCAS=gcc\nLD=ld\nOBJCOPY=objcopy\n"
                "PYTHON=python3\n"
            )
            step("building QEMU's option ROMs",
                 ["make", "-f", work.path / "pc-bios/optionrom/Makefile"], out / "build.log", out)
            bios = Suite("trixie", "amd64").unpacked("seabios") / "usr/share/seabios/bios-256k.bin"
            write_if_changed(out / bios.name, bios.read_bytes())
    return out
