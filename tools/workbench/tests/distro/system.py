# SPDX-License-Identifier: GPL-2.0
"""A Debian system on a disk, with our packages installed over Debian's."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ...base import debian, packages
from ...base.image import Disk, Image
from ...base.machines import Arch
from ...base.process import Failure, digest, outdated, step, write_if_changed
from ...base.target import Target
from ...build import deb, kernel
from ...build.image import around
from ...trees import sources, tree

INSTALL = Path(__file__).with_name("install.sh")
# Those of a test's needs that the perf package meets.
INSTALLED = ("perf", "shell-tests")
# The disk's drivers, and what has to do with perf. All other modules are left out.
DISK = ("ahci", "sd_mod", "ext4", "autofs4", "overlay")
MODULES = {
    "x86_64": (*DISK, "msr", "kvm_intel", "kvm_amd", "intel_uncore", "intel_cstate", "rapl",
               "power"),
    "arm64": (*DISK, "arm_spe_pmu", "arm_dsu_pmu", "arm_smmuv3_pmu"),
}
# Arm's systems on a chip, whose many built-in drivers no model uses.
PLATFORMS = rb"(?s)# Platform selection\n.*# end of Platform selection\n"
# Debian signs its modules in a later step. Lockdown loads no others.
SIGNED = b"CONFIG_MODULE_SIG_ALL=y\n"
COMMON = ("DEBUG_INFO_BTF=y", "NO_HZ_FULL=y", "SECURITY_LOCKDOWN_LSM=y")
CORE = {
    "x86_64": (*COMMON, "KVM=m", "MITIGATION_PAGE_TABLE_ISOLATION=y", "PERF_EVENTS_INTEL_UNCORE=m"),
    "arm64": (*COMMON, "KVM=y", "ARM_SPE_PMU=m"),
}
DEBIANS = ("binutils", "busybox", "cpio", "linux-libc-dev", "linux-perf", "man-db", "procps",
           "python3", "systemd-sysv", "udev", "zstd")
# What runs the scripts of another architecture's packages.
FOREIGN = ("arch-test", "binfmt-support", "qemu-user-static")


def _configure(target: Target) -> None:
    out, arch = deb.build_dir(target), target.arch.name
    deb.configure(target, re.sub(PLATFORMS, b"", sources.debian_config(target)) + SIGNED)
    write_if_changed(out / "lsmod", "\n".join([*MODULES[arch], ""]).encode())
    kernel.make(target, "leaving out modules", f"LSMOD={out}/lsmod", "localmodconfig", out=out)
    if lost := kernel.unmet([f"CONFIG_{line}" for line in CORE[arch]], out / ".config"):
        raise Failure(f"Debian's config ended up without {' '.join(lost)}")


def _packages(target: Target, into: Path) -> list[Path]:
    inputs = digest(tree.linux(target).fingerprint(":!Documentation", ":!tools/testing"),
                    sources.debian_config(target), *MODULES[target.arch.name])
    with outdated(into.with_suffix(".done"), inputs) as due:
        if due:
            deb.build(target, lambda: _configure(target), into, "nokerneldbg")
    return sorted(into.glob("*.deb"))


def _make_disk(arch: Arch, out: Path, debs: list[Path], wanted: list[str]) -> None:
    """mmdebstrap runs the packages' scripts, as root or in a user namespace."""
    packages.require("genext2fs", "mmdebstrap", "uidmap", *FOREIGN * bool(arch.cross))
    depends = {name for path in debs for name in debian.depends(path)}
    hooks = [
        shlex.join(["copy-in", *map(str, (*debs, INSTALL)), "/root"]),
        f'chroot "$1" sh /root/install.sh /dev/{arch.channel}',
        f"sync-out /root/boot {out}",
    ]
    step("installing Debian, and the packages over its own",
         ["mmdebstrap", "--variant=apt", f"--architectures={arch.debian}",
          f"--include={','.join(sorted({*wanted, *depends}))}",
          f"--keyring={debian.KEYRING}", *(f"--customize-hook={hook}" for hook in hooks),
          packages.release(), out / "root.tar", debian.mirror()], out / "install.log")
    step("writing the disk",
         ["genext2fs", "--allow-holes", "--block-size=4096", f"--size-in-blocks={1 << 19}",
          f"--number-of-inodes={1 << 17}", "--volume-label=root", f"--tarball={out}/root.tar",
          out / "disk"], out / "disk.log")
    (out / "root.tar").unlink()


def images(target: Target, more: Iterable[str]) -> tuple[Image, Image]:
    """The one disk, with our kernel and with Debian's."""
    out = target.dir / f"distro-{target.arch.name}"
    debs = _packages(target, out / "packages")
    wanted = [*DEBIANS, f"linux-image-{target.arch.debian}", *sorted(more)]
    with outdated(out / "built", digest(INSTALL, *debs, *wanted)) as due:
        if due:
            _make_disk(target.arch, out, debs, wanted)

    def image(whose: str) -> Image:
        made = around(target, kernel.Kernel(out / f"vmlinuz-{whose}", ()))
        return replace(made, disk=Disk(out / "disk", out / f"initrd-{whose}"), dir=out)

    return image("ours"), image("debian")
