# SPDX-License-Identifier: GPL-2.0
"""`make deb`: Debian packages from the kernel's bindeb-pkg, and a boot that proves them."""

import gzip
import os
import shlex
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from . import guest, host, kernel, perf, programs, tap, tree
from .perftests import guest_files
from .process import Failure, locked, output, say
from .settings import ROOT, Settings, kernel_version

MAX_CONFIG_BYTES = 4 << 20
# What the proof needs of a config, besides the serial driver.
BOOTS = ("BLK_DEV_INITRD", "DEVTMPFS", "BINFMT_ELF", "BINFMT_SCRIPT", "PID_NS", "SIGNALFD", "TMPFS")
SERIAL = {"x86_64": "SERIAL_8250_CONSOLE", "arm64": "SERIAL_AMBA_PL011_CONSOLE"}


def _given_config(settings: Settings) -> bytes | None:
    if "CONFIG" not in settings.variables:
        return None
    path = Path(settings.variables["CONFIG"]).expanduser()
    if not path.is_file():
        raise Failure(f"CONFIG={path} is not a file")
    with path.open("rb") as file:
        text = file.read(MAX_CONFIG_BYTES + 1)
    # Kconfig would drop a setting for a stray blank or line end.
    lines = [line.strip() for line in text.removeprefix(b"\xef\xbb\xbf").splitlines()]
    if len(text) > MAX_CONFIG_BYTES or not any(line.startswith(b"CONFIG_") for line in lines):
        raise Failure(f"CONFIG={path} is not a kernel .config in plain text")
    for arch, mark in (("x86_64", b"CONFIG_X86_64=y"), ("arm64", b"CONFIG_ARM64=y")):
        if mark in lines and arch != settings.arch.name:
            raise Failure(f"CONFIG={path} is for {arch}: add ARCH={arch}")
    if b"CONFIG_DEBUG_INFO_BTF=y" in lines:
        host.require("pahole")
    return b"\n".join([*lines, b""])


def _configure(settings: Settings, given: bytes | None, out: Path) -> None:
    if given is None:
        kernel.configure_exactly(settings, kernel.wanted_config(settings), out)
        return
    kernel.configure_as(settings, given, out)
    if kernel.unmet(["CONFIG_PERF_EVENTS=y"], out / ".config"):
        raise Failure(f"CONFIG={settings.variables['CONFIG']} lacks CONFIG_PERF_EVENTS=y")


def _package(settings: Settings, out: Path, into: Path) -> list[Path]:
    defaults = {
        "KDEB_PERF_FLAGS": shlex.join(perf.static_options(settings)),
        # Kbuild's own would sort by the hash of a scratch commit.
        "KDEB_PKGVERSION": f"{kernel_version(tree.linux(settings).path)}+samples-1",
    }
    env = {name: os.environ.get(name, value) for name, value in defaults.items()}
    kernel.make(settings, "building the packages", "bindeb-pkg", "DPKG_FLAGS=--no-check-builddeps",
                out=out, env=env | {"DEB_BUILD_PROFILES": "pkg.linux-upstream.perf"})
    shutil.rmtree(into, ignore_errors=True)
    into.mkdir(parents=True)
    for pattern in ("*.deb", "*.changes", "*.buildinfo"):
        for path in out.parent.glob(pattern):
            path.rename(into / path.name)
    return sorted(into.glob("*.deb"))


def _prove(settings: Settings, packages: list[Path]) -> None:
    """Use nothing but the packages' kernel, headers and perf."""
    with tempfile.TemporaryDirectory() as directory:
        root = Path(directory)
        for package in packages:
            if "-dbg_" not in package.name:
                output(["dpkg-deb", "-x", package, root])
        image = next(root.glob("boot/vmlinuz-*"))
        if settings.arch.name == "arm64" and image.read_bytes().startswith(b"\x1f\x8b"):
            image.write_bytes(gzip.decompress(image.read_bytes()))
        include = root / "usr/include"
        output([f"{settings.arch.cross}gcc", "-static", "-Wall", "-Werror", "-isystem", include,
                "-isystem", include / f"{settings.arch.gnu}-linux-gnu", "-o", root / "consumer",
                ROOT / programs.CONSUMER])
        files: dict[str, Path | str] = {
            "/bin/consumer": root / "consumer", "/bin/perf": root / "usr/bin/perf",
            "/consumer-test": programs.GUEST / "consumer-test.sh",
            "/proof": programs.GUEST / "deb-proof.sh", **guest_files.tap(settings),
        }
        release = image.name.removeprefix("vmlinuz-")
        job = guest.Job("deb", f"/proof {shlex.quote(release)}", files, echo=guest.passthrough,
                        linux=kernel.Kernel(image, []))
        text = guest.run(settings, job).checked()
    if any(case.verdict != "pass" for case in tap.parse(text, 0)):
        raise Failure("the packages were built, but do not work")


def run(settings: Settings) -> None:
    if settings.stock:
        raise Failure("STOCK=1 has no perf package: that is one of the series' patches")
    given = _given_config(settings)
    host.require("debhelper", "kmod", "libdw-dev")
    out = kernel.build_dir(replace(settings, flavour="deb"))
    with locked(settings.kernel_dir / "deb"):
        _configure(settings, given, out)
        packages = _package(settings, out,
                            settings.out / "deb" / f"{settings.base}-{settings.arch.name}")
    print(*packages, sep="\n", flush=True)
    needed = [f"CONFIG_{name}=y" for name in (*BOOTS, SERIAL[settings.arch.name])]
    if lacks := kernel.unmet(needed, out / ".config"):
        say(f"not proven: to boot under QEMU, the config needs {' '.join(lacks)}")
    elif "KDEB_PERF_FLAGS" in os.environ:
        say("not proven: the guest runs only the static perf that KDEB_PERF_FLAGS replaces")
    else:
        _prove(settings, packages)
