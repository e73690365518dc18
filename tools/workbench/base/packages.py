# SPDX-License-Identifier: GPL-2.0
"""The Debian packages that the host needs."""

import functools
import os
import platform
import shutil
import subprocess
from pathlib import Path

from .process import Failure, locked, say, step
from .target import CACHE

# What building and booting takes. Other commands ask require() for their extras.
BUILD = (
    "bc", "bison", "build-essential", "ccache", "cpio", "debian-archive-keyring",
    "dpkg-dev", "flex", "git", "libelf-dev", "libssl-dev", "rsync", "xz-utils",
    "libfdt-dev", "libglib2.0-dev", "ninja-build", "pkgconf", "python3-setuptools",
    "python3-venv", "zlib1g-dev",
)
ARM64 = ("gcc-aarch64-linux-gnu", "g++-aarch64-linux-gnu", "libc6-dev-arm64-cross")
FUZZING = ("clang", "libclang-rt-dev")
I386 = ("gcc-i686-linux-gnu", "libc6-dev-i386-cross")
# The newest disassembler that Debian 12 and 13 have.
ORACLE = ("libllvm22",)
# For its man pages and its BPF programs.
PERF = ("asciidoctor", "clang")
# A whole `make test` names these at once, and not one by one as it goes.
TEST = tuple(dict.fromkeys((*BUILD, *ARM64, *FUZZING, *I386, *ORACLE, *PERF, "procps",
                            "golang-go")))


@functools.cache
def is_debian() -> bool:
    try:
        return platform.freedesktop_os_release().get("ID") == "debian"
    except OSError:
        return False


def release() -> str:
    """The Debian release that libraries for the guests come from."""
    if not is_debian():
        return "bookworm"
    return platform.freedesktop_os_release().get("VERSION_CODENAME", "trixie")


def _missing(packages: tuple[str, ...]) -> list[str]:
    listing = subprocess.run(
        ["dpkg-query", "-W", "-f", "${db:Status-Status} ${Package}\n", *packages],
        capture_output=True, text=True, check=False,
    ).stdout.splitlines()
    return [name for name in packages if f"installed {name}" not in listing]


def _as_root() -> list[str] | None:
    if os.geteuid() == 0:
        return []
    ask = "-v" if os.isatty(0) else "-nv"
    if shutil.which("sudo") and subprocess.run(["sudo", ask], check=False).returncode == 0:
        return ["sudo"]
    return None


def _install(missing: list[str]) -> None:
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
    sudo = _as_root()
    if sudo is None:
        raise Failure(
            f"packages are missing; as root, run:\n  apt-get update && {' '.join(install)}"
        )
    log = CACHE / "apt-install.log"
    root: list[str | Path] = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive"]
    step("updating the package lists", [*root, "apt-get", "update"], log)
    step(f"installing {' '.join(missing)}", [*root, *install, "-oDPkg::Lock::Timeout=300"], log)


@functools.cache
def require(*packages: str) -> None:
    """Install what is missing, or say how to."""
    if not is_debian():
        say(f"  not Debian: this needs the equivalents of {' '.join(packages)}")
        return
    if _missing(packages):
        # Two commands may find that out at once, and apt-get update does not wait for its lock.
        with locked(CACHE / "apt-install"):
            if missing := _missing(packages):
                _install(missing)
