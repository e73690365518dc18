# SPDX-License-Identifier: GPL-2.0
"""Usage: nested.py SCRIPT. Runs it in a guest under KVM, which has this one's perf."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from workbench import vm
from workbench.base.image import Image
from workbench.base.machines import HOST

TOP = Path("/image")
PERF = "/usr/bin/perf"

vm.kvm.require()
if why := vm.kvm.why_no_pmu():
    sys.exit(why)
loaded = subprocess.check_output([PERF], env={"LD_TRACE_LOADED_OBJECTS": "1"}, text=True)
files = {f"/{path.name}": path for path in (TOP / "files").iterdir() if path.name != "lib"}
files |= {name: Path(name) for name in (PERF, *re.findall(r"/\S+", loaded))}
os.environ["LD_LIBRARY_PATH"] = str(TOP / "lib")
image = Image(TOP / "qemu", TOP / "firmware", TOP / "kernel", TOP / "kernel", (), files, Path.cwd())
job = vm.Job("nested", f"cd /tmp\n{sys.argv[1]}", silence=60, echo=vm.passthrough, memory=256,
             share=Path.cwd())
result = vm.boot(image, replace(HOST, smp=1), job)
if result.problems:
    print(result.console[-2000:])
result.checked()
