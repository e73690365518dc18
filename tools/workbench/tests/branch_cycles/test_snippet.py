# SPDX-License-Identifier: GPL-2.0
"""The loop that branch_cycles.rst gives its readers, compiled as it stands."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from ...base.target import ROOT

MANUAL = ROOT / "Documentation/userspace-api/perf_samples/branch_cycles.rst"
PROGRAM = r"""
#include <stdio.h>
#define account(start, end, cycles) printf("%d %d %d\n", start, end, cycles)
int main(void)
{
	struct { int from, to, cycles; } entries[32], *next = entries;
	int i, nr = 0;

	for (; scanf("%d %d %d", &next->from, &next->to, &next->cycles) == 3; next++)
		nr++;
	LOOP
}
"""
# A loop from 100 to 190 that jumps from 120 to 150, newest first: from, to, cycles.
ROUNDS = [(190, 100, 7), (120, 150, 3), (190, 100, 7), (120, 150, 3)]
BLOCKS = [(150, 190, 7), (100, 120, 3), (150, 190, 7)]


class Snippet(unittest.TestCase):
    def setUp(self):
        self.program = Path(self.enterContext(tempfile.TemporaryDirectory())) / "snippet"
        loop = re.search(r"^   \.\.\.\n(.*?)\n\n", MANUAL.read_text(), re.MULTILINE | re.DOTALL)
        subprocess.run(["gcc", "-Wall", "-Werror", "-xc", "-", "-o", self.program], check=True,
                       input=PROGRAM.replace("LOOP", loop[1]), text=True)

    def blocks(self, stack):
        text = "".join(f"{source} {target} {cycles}\n" for source, target, cycles in stack)
        done = subprocess.run([self.program], input=text, text=True, capture_output=True,
                              check=True)
        return [tuple(map(int, line.split())) for line in done.stdout.splitlines()]

    def test_each_pair_is_a_block(self):
        self.assertEqual(self.blocks(ROUNDS), BLOCKS)

    def test_repeated_newest_entry_is_no_block(self):
        self.assertEqual(self.blocks([(190, 100, 3), *ROUNDS]), BLOCKS)

    def test_loop_of_one_block_still_counts(self):
        self.assertEqual(self.blocks([(190, 100, 9)] * 4), [(100, 190, 9)] * 2)

    def test_unknown_cycles_are_left_out(self):
        self.assertEqual(self.blocks([(120, 150, 0), *ROUNDS]), BLOCKS)
