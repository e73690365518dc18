# SPDX-License-Identifier: GPL-2.0
"""Usage: nested.py TARGET. That command of the workbench, with the builds that the host has made.

The guest that it boots has this one's perf, also with PERF=0.
"""

import contextlib
import os
import re
import runpy
import subprocess
from pathlib import Path
from unittest import mock

from workbench.base.image import Image

TOP = Path("/image")
PERF = "/usr/bin/perf"

loaded = subprocess.check_output([PERF], env={"LD_TRACE_LOADED_OBJECTS": "1"}, text=True)
files = {f"/{path.name}": path for path in (TOP / "files").iterdir() if path.name != "lib"}
files |= {name: Path(name) for name in (PERF, *re.findall(r"/\S+", loaded))}
os.environ["LD_LIBRARY_PATH"] = str(TOP / "lib")
image = Image(TOP / "qemu", TOP / "firmware", TOP / "kernel", TOP / "kernel", (), files, Path.cwd())

for name, built in {
    "build.image": lambda *_: image,
    "build.programs.build": lambda _, source: TOP / "demo" / source.stem,
    "build.qemu.meanwhile": contextlib.nullcontext,
    "build.selfcheck.archive": lambda _: Path.cwd() / "archive",
    "build.selfcheck.folder": lambda _: TOP / "selfcheck",
    "run.program.static_busybox": lambda _: Path("/bin/busybox"),
}.items():
    mock.patch(f"workbench.{name}", built).start()
runpy.run_module("workbench", run_name="__main__")
