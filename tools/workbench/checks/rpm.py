# SPDX-License-Identifier: GPL-2.0
"""The kernel's binrpm-pkg, around the smallest kernel and perf."""

import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from ..base import packages
from ..base.process import capture, output
from ..base.target import Target
from ..build import kernel, perf


def _build(target: Target, out: Path, *options: str) -> dict[str, Path]:
    shutil.rmtree(out / "rpmbuild/RPMS", ignore_errors=True)
    kernel.make(target, "building the RPMs", "binrpm-pkg", f"RPMOPTS={shlex.join(options)}",
                out=out)
    return {output(["rpm", "-qp", "--qf", "%{NAME}", path]): path
            for path in out.glob("rpmbuild/RPMS/*/*.rpm")}


def check(target: Target) -> str:
    packages.require("libzstd-dev", "rpm")
    out = target.dir / "check-rpm"
    kernel.configure_exactly(target, ["CONFIG_64BIT=y", "CONFIG_MODULES=y"], out)
    if "perf" in _build(target, out):
        return "perf was packaged unasked"
    flags = shlex.join([*perf.COMMON, *perf.LEAN, "DEBUG=1"])
    rpms = _build(target, out, "--with", "perf", "--define", f"perf_flags {flags}")
    files = [name for path in rpms.values() for name in output(["rpm", "-qlp", path]).splitlines()
             if "/.build-id" not in name]
    if len(set(files)) < len(files):
        return "a file is in two packages"
    with tempfile.TemporaryDirectory() as root:
        capture(["cpio", "-id"], Path(root), stdin=capture(["rpm2cpio", rpms["perf"]]))
        # Its exit status is 130.
        options = subprocess.run([f"{root}/usr/bin/perf", "record", "--list-opts"],
                                 capture_output=True, text=True, check=False).stdout
    return "" if "--sample-tgid" in options else "the packaged perf is not the series'"
