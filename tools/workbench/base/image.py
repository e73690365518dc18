# SPDX-License-Identifier: GPL-2.0
"""What building hands to booting."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .process import capture

# Guest path to a host file or directory, or to the contents.
Files = Mapping[str, Path | str]


@dataclass(frozen=True)
class Disk:
    """An installed system. It unpacks a job from its second disk, and starts /init."""

    # A file system with the label root. What a guest writes to it is thrown away.
    root: Path
    initrd: Path


@dataclass(frozen=True)
class Image:
    qemu: Path
    firmware: Path
    kernel: Path
    # For the debugger.
    vmlinux: Path
    # In the order in which they load.
    modules: tuple[Path, ...]
    # init, busybox and what else the guest gets from a build.
    files: Files
    # Takes the logs.
    dir: Path
    # A cpio archive of Debian packages, which the files are laid over.
    system: Path | None = None
    disk: Disk | None = None


def merge_usr(root: Path) -> None:
    """Start a root file system in which, as in Debian's, /bin is /usr/bin."""
    for name in ("bin", "sbin", "lib", "lib64"):
        (root / "usr" / name).mkdir(parents=True)
        (root / name).symlink_to(f"usr/{name}")


def pack(root: Path, archive: Path, *options: str) -> None:
    """Write a directory as the kernel takes its first file system."""
    names = b"".join(bytes(path.relative_to(root)) + b"\0"
                     for path in (root, *sorted(root.rglob("*"))))
    capture(["cpio", "--quiet", "-o", "-0", "-H", "newc", "-R", "0:0", "-O", archive, *options],
            root, stdin=names)
