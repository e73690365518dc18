# SPDX-License-Identifier: GPL-2.0
"""simd-flamegraph.py, on samples whose operations are known."""

import subprocess
import sys
from xml.etree import ElementTree as ET

from ...base import data
from ...base.target import ROOT
from .harness import PerfTest

SCRIPT = ROOT / "tools/perf/scripts/python/simd-flamegraph.py"
SVG = "{http://www.w3.org/2000/svg}"


def fp(lanes, active, fused=0):
    return 2 | fused << 4 | 32 << 8 | lanes << 16 | active << 32


class FlameGraphTest(PerfTest):
    def draw(self):
        return subprocess.run([sys.executable, SCRIPT, "-i", "perf.data"], cwd=self.perf.work,
                              env={"PATH": f"{self.perf.program.parent}:/usr/bin:/bin"},
                              capture_output=True, text=True, check=False)

    def titles(self, tasks):
        made = data.Recording(data.BASIC | data.CALLCHAIN | data.SIMD_OP)
        for n, (name, ops) in enumerate(tasks.items()):
            made.comm(name, data.PID - n)
            made.mmap("/app", pid=data.PID - n)
            for op in ops:
                made.sample(pid=data.PID - n, op=op, callers=[data.TEXT + 8])
        self.perf.load(made)
        return [title.text for title in ET.fromstring(self.draw().stdout).iter(f"{SVG}title")]

    def test_operations_count_and_not_instructions(self):
        self.assertEqual(self.titles({
            "fused": [fp(4, 4, fused=1), fp(1, 1), fp(1, 1), 1],
            "integer": [1, 1],
            "masked": [fp(16, 1), fp(1, 1)],
        }), [
            "all: 100.0% of the samples, 75% packed",
            "fused: 50.0% of the samples, 80% packed",
            "[app]: 50.0% of the samples, 80% packed",
            "integer: 25.0% of the samples, little floating-point arithmetic",
            "[app]: 25.0% of the samples, little floating-point arithmetic",
            "masked: 25.0% of the samples, 50% packed",
            "[app]: 25.0% of the samples, 50% packed",
        ])

    def test_a_name_stays_text(self):
        self.assertIn("<a>&?é: 100.0% of the samples, 0% packed",
                      self.titles({"<a>&\1é": [fp(1, 1)]}))

    def test_perfs_own_interpreter_draws_the_same(self):
        self.titles({"two\nlines 7 fp": [fp(4, 2, fused=1), fp(8, 0xFFFF), fp(1, 1), 1]})
        self.assertEqual(self.perf("script -s simd-flamegraph.py"), self.draw().stdout)

    def test_a_file_without_the_word_is_refused(self):
        made = data.Recording()
        made.sample()
        self.perf.load(made)
        refused = self.draw()
        self.assertTrue(refused.returncode)
        self.assertIn("--sample-simd=op", refused.stderr)
