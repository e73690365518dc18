# SPDX-License-Identifier: GPL-2.0
"""`make deb`: Debian packages from the kernel's bindeb-pkg, and a boot that proves them."""

import gzip
import os
import shlex
import tempfile
from pathlib import Path

from .. import vm
from ..base import debian, tap
from ..base.machines import Machine
from ..base.process import Failure, output, say
from ..base.target import Target
from ..build import deb, kernel, programs
from ..build.image import around, with_packages
from ..options import Options
from ..trees import tree

MAX_CONFIG_BYTES = 4 << 20
# What the proof needs of a config, besides the serial driver.
BOOTS = ("BLK_DEV_INITRD", "DEVTMPFS", "BINFMT_ELF", "BINFMT_SCRIPT", "PID_NS", "SIGNALFD", "TMPFS")
SERIAL = {"x86_64": "SERIAL_8250_CONSOLE", "arm64": "SERIAL_AMBA_PL011_CONSOLE"}


def read_config(path: Path, wanted_arch: str) -> bytes:
    if not path.is_file():
        raise Failure(f"CONFIG={path} is not a file")
    with path.open("rb") as file:
        text = file.read(MAX_CONFIG_BYTES + 1)
    # Kconfig would drop a setting for a stray blank or line end.
    lines = [line.strip() for line in text.removeprefix(b"\xef\xbb\xbf").splitlines()]
    if len(text) > MAX_CONFIG_BYTES or not any(line.startswith(b"CONFIG_") for line in lines):
        raise Failure(f"CONFIG={path} is not a kernel .config in plain text")
    for arch, mark in (("x86_64", b"CONFIG_X86_64=y"), ("arm64", b"CONFIG_ARM64=y")):
        if mark in lines and arch != wanted_arch:
            raise Failure(f"CONFIG={path} is for {arch}: add ARCH={arch}")
    return b"\n".join([*lines, b""])


def _prove(target: Target, machine: Machine, debs: list[Path]) -> None:
    """Use nothing but the packages' kernel, headers and perf, and what that one depends on."""
    tool = next(path for path in debs if path.name.startswith("linux-perf_"))
    with tempfile.TemporaryDirectory() as directory:
        root = Path(directory)
        for path in debs:
            if "-dbg_" not in path.name:
                output(["dpkg-deb", "-x", path, root / "perf" if path == tool else root])
        image = next(root.glob("boot/vmlinuz-*"))
        if target.arch.name == "arm64" and image.read_bytes().startswith(b"\x1f\x8b"):
            image.write_bytes(gzip.decompress(image.read_bytes()))
        include = root / "usr/include"
        files = {"/usr": root / "perf/usr", "/proof": Path(__file__).with_name("deb-proof.sh")}
        cases = ["the_kernel_boots", "perf_records"]
        if "profiles" in tree.linux_series(target).applied_topics():
            output([f"{target.arch.cross}gcc", "-static", "-Wall", "-Werror", "-isystem", include,
                    "-isystem", include / target.arch.triplet, "-o", root / "consumer",
                    programs.CONSUMER])
            output([f"{target.arch.cross}gcc", "-isystem", include, "-isystem",
                    include / target.arch.triplet, "-isystem", root / "perf/usr/include", "-o",
                    root / "explain", programs.CONSUMER.with_name("explain.c"), "-lperf",
                    f"-L{root}/perf/usr/lib/{target.arch.triplet}"])
            files |= {"/bin/consumer": root / "consumer",
                      "/consumer-test": programs.WORKLOADS / "consumer-test.sh"}
            cases += ["the_example_works_with_the_headers", "perf_records_the_new_fields"]
        if "KDEB_PERF_FLAGS" not in os.environ:
            cases.append("perf_has_its_libraries_and_pages")
        release = image.name.removeprefix("vmlinuz-")
        job = vm.Job("deb", shlex.join(["/proof", release, *cases]), files, echo=vm.passthrough)
        made = with_packages(around(target, kernel.Kernel(image, ())), target, debian.depends(tool))
        text = vm.boot(made, machine, job).checked()
    if any(case.verdict != "pass" for case in tap.parse(text, 0)):
        raise Failure("the packages were built, but do not work")


def run(options: Options) -> None:
    target = deb.with_packaging(options.target)
    path = options.given.path("CONFIG")
    given = read_config(path, target.arch.name) if path else None
    debs = deb.build(target, lambda: deb.configure(target, given),
                     target.out / "deb" / f"{target.base}-{target.arch.name}")
    print(*debs, sep="\n", flush=True)
    needed = [f"CONFIG_{name}=y" for name in (*BOOTS, SERIAL[target.arch.name])]
    if lacks := kernel.unmet(needed, deb.build_dir(target) / ".config"):
        say(f"not proven: to boot under QEMU, the config needs {' '.join(lacks)}")
    else:
        _prove(target, options.machine, debs)
