# SPDX-License-Identifier: GPL-2.0
"""For the same bytes, the kernel's decoder and perf's agree on every field that both give."""

import random
import re
import struct
import subprocess

from ...base import data
from ...build import host_c
from .. import fuzz
from ..perf.harness import PerfTest, rows

# By the kernel's number for its encoding: Kunpeng 920, Neoverse V1, AmpereOne and HIP12.
MIDRS = (0x481FD010, 0x411FD402, 0xC00FAC40, 0x480FD060)
OTHER, LOAD_STORE, BRANCH = range(3)
NOT_TAKEN = 1 << 6
# Of a data source: the field's place and mask, and its value for "not available".
FIELDS = {"op": (0, 0x1F, 1), "level": (5, 0x3FFF, 1), "snoop": (19, 0x1F, 1),
          "tlb": (26, 0x7F, 1), "level number": (33, 0xF, 0xF)}
# Remote and peer have no such value.
ALWAYS = 1 << 37 | 3 << 38
BRANCH_TYPES = {1: "COND", 2: "UNCOND", 4: "CALL", 6: "RET"}


def record(rng):
    kind = rng.choice((OTHER, LOAD_STORE, LOAD_STORE, BRANCH))
    pc = data.TEXT + 4 * rng.randrange(1000)
    events = 2 | rng.getrandbits(24) & rng.getrandbits(24) & 0xFF07FC
    op = rng.choice({OTHER: (0, 2, 4, 6, 0x28, 0x3C, 0x4E), LOAD_STORE: (0, 1, 4, 5, 0x3C, 0x39),
                     BRANCH: (0, 1, 2, 0x08, 0x0A, 0x12, 0x18, 0x19)}[kind])
    if kind != BRANCH or not op & 1:
        events &= ~NOT_TAKEN
    if not (kind == OTHER and op & 8) and op != 0x3C:
        events &= ~(3 << 17)
    packets = struct.pack("<BQBBBIBH", 0xB0, pc | 1 << 63, 0x48 | kind, op, 0x62, events, 0x98,
                          rng.randrange(4096))
    if kind == LOAD_STORE:
        packets += struct.pack("<BQBQ", 0xB2, rng.getrandbits(48), 0xB3,
                               rng.getrandbits(48) | 1 << 63)
        packets += b"" if op & 1 else bytes((0x43, rng.randrange(21)))
    if kind == BRANCH:
        target = pc + 4 if events & NOT_TAKEN else data.TEXT + 4 * rng.randrange(1000)
        packets += struct.pack("<BQ", 0xB1, target | 1 << 63)
    return packets + b"\x01"


class DifferentialTest(PerfTest):
    def _ours(self, trace, encoding):
        program = self.perf.work / "decode"
        host_c.build(self.target, fuzz.recipe("arm_spe"), program, "-Wno-format",
                     __file__.replace("test_differential.py", "decode.c"))
        lines = subprocess.run([program, str(encoding)], input=trace, capture_output=True,
                               check=True).stdout.splitlines()
        return [[int(word, 16) for word in line.split()] for line in lines]

    def _same_source(self, ours, theirs):
        self.assertEqual(ours & ALWAYS, theirs & ALWAYS)
        for name, (shift, mask, unknown) in FIELDS.items():
            pair = [word >> shift & mask or unknown for word in (ours, theirs)]
            # Only perf knows whether the core could have told of a snoop.
            if name != "snoop" or pair != [unknown, 2]:
                self.assertEqual(*pair, f"{name}: {ours:#x} and {theirs:#x}")

    def _same_branch(self, words, text):
        source, target, flags = words
        theirs = text.split("/")
        self.assertEqual([source, target], [int(address, 16) for address in theirs[:2]])
        self.assertEqual("PM"[flags & 1] + "N" * (flags >> 33 & 1), theirs[2])
        self.assertEqual("-X"[flags >> 2 & 1], theirs[3])
        if kind := flags >> 20 & 0xF:
            self.assertEqual(BRANCH_TYPES[kind], theirs[6])

    def compare(self, trace, encoding):
        """Returns how many accesses, branches and SIMD words were compared."""
        made = data.Recording(data.IDENTIFIER | data.IP | data.TID, pmu=42)
        made.comm("app")
        made.spe_trace(trace, MIDRS[encoding])
        made.exit()
        self.perf.load(made)
        ours = self._ours(trace, encoding)
        counts = [0, 0, 0]

        accesses = rows(self.perf("script --itrace=M -F ip,addr,phys_addr,data_src,weight"))
        accesses = [line.split() for line in accesses if re.search("OP (LOAD|STORE)", line)]
        for mine, line in zip([r for r in ours if r[4] & 6], accesses, strict=True):
            self.assertEqual(mine[:4], [int(line[-2], 16), int(line[0], 16), int(line[-1], 16),
                                        int(line[-3])])
            self._same_source(mine[4], int(line[1], 16))
            counts[0] += 1

        self.perf("inject --itrace=i1il --sample-simd -i perf.data -o out.data")
        words = re.findall(r"simd_flags: (\w+)", self.perf("report -D -i out.data"))
        lines = rows(self.perf("script --itrace=i1il -F ip,brstack"))
        for mine, line, word in zip(ours, lines, words, strict=True):
            ip, *branches = line.split()
            self.assertEqual(mine[0], int(ip, 16))
            if mine[6]:
                self._same_branch(mine[6:], branches[0])
                counts[1] += 1
            if mine[5] and (theirs := int(word, 0)):
                # Without the instruction, the kernel may not know the predicate.
                mask = 0xFFFFFFFF if mine[5] & 0xF00 else 0xFFFFF0FF
                self.assertEqual(mine[5], theirs & mask)
                counts[2] += 1
        return counts

    def _compare_made_up(self, encoding):
        rng = random.Random(encoding)
        counts = self.compare(b"".join(record(rng) for _ in range(3000)), encoding)
        self.assertGreater(min(counts), 500)

    def test_unknown_core(self):
        self._compare_made_up(0)

    def test_neoverse(self):
        self._compare_made_up(1)

    def test_ampereone(self):
        self._compare_made_up(2)

    def test_hisilicon(self):
        self._compare_made_up(3)
