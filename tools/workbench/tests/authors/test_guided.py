# SPDX-License-Identifier: GPL-2.0
"""The manual's recipe for guided builds. The guest records, and Debian's LLVM runs on the host."""

import os
import re
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from ... import build, vm
from ...base import packages
from ...build import perf
from ..perf import recipes
from ..units import Unit

LLVM = 22
SPE = "-e arm_spe/branch_filter=1/u -c 20011"


class Guided(Unit):
    def test_the_recipe_finds_the_hot_function(self):
        packages.require(f"bolt-{LLVM}", f"clang-{LLVM}", f"llvm-{LLVM}")
        work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (work / "app.c").write_text(Path(__file__).with_name("app.c").read_text())
        first, record, *rest = recipes(self.target)["/recipes/guided-build"].splitlines()
        is_spe = self.machine.name == "max"
        if is_spe:
            record = record.replace("--blocks --all-user", SPE)
            rest = [line.replace("perf2bolt", "perf2bolt --spe") for line in rest if "bolt" in line]

        def on_host(*lines):
            script = "\n".join(lines).replace("clang", f"clang --target={self.target.arch.triplet}")
            path = f"{perf.on_host(self.target).parent}:/usr/lib/llvm-{LLVM}/bin:/usr/bin"
            done = subprocess.run(["sh", "-ec", script], cwd=work, capture_output=True, text=True,
                                  env={**os.environ, "PATH": path, "HOME": str(work)},
                                  stdin=subprocess.DEVNULL, check=False)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

        on_host(first)
        job = vm.Job("guided", f"set -e; cp app /tmp; cd /tmp; {record}; cp perf.data /share",
                     perf.files(self.target), share=work)
        vm.boot(build.image(self.target, perf.RUNTIME), replace(self.machine, icount=True),
                job).checked()
        on_host(*rest)

        def calls(name):
            found = re.findall(rf"(?m) 1 {name} 0 \d+ (\d+)$", (work / "app.fdata").read_text())
            return sum(map(int, found))

        self.assertGreater(calls("hot"), 100 * max(calls("cold"), 1))
        self.assertTrue((work / "app-bolted").exists())
        if not is_spe:
            on_host("llvm-profdata show --sample app.prof >shown")
            self.assertRegex((work / "shown").read_text(), r"Function: hot: \d+, [1-9]\d{3}")
            self.assertTrue((work / "app-guided").exists())
