# SPDX-License-Identifier: GPL-2.0
"""SIMD flags decoded from an SPE trace, whose packets are written out here."""

import struct

from . import data
from .harness import PerfTest, rows

OTHER, LOAD_STORE = 0x48, 0x49
RETIRED, PARTIAL, EMPTY = 1 << 1, 1 << 17, 1 << 18
# Header and payload of the operation packet, events, and what they mean.
RECORDS = [
    (OTHER, 0x3C, 0, "SVE/256/full"),
    (OTHER, 0x3C, PARTIAL, "SVE/256/partial"),
    (OTHER, 0x3C, PARTIAL | EMPTY, "SVE/256/empty"),
    (OTHER, 0x28, 0, "SVE/128/unpredicated"),
    (OTHER, 0x78, 0, "SVE/unpredicated"),
    (LOAD_STORE, 0x4C, PARTIAL | EMPTY, "SVE/512/empty"),
    (OTHER, 0x04, 0, "ASE/128/unpredicated"),
    (LOAD_STORE, 0x04, 0, "unknown"),
    (LOAD_STORE, 0x00, 0, "none"),
]


class SpeTest(PerfTest):
    def _load(self, records):
        made = data.Recording(data.IDENTIFIER | data.IP | data.TID, pmu=42)
        made.comm("app")
        made.spe_trace(b"".join(
            struct.pack("<BQBBBIB", 0xB0, data.TEXT, header, payload, 0x62, RETIRED | events, 0x01)
            for header, payload, events, _ in records
        ))
        made.exit()
        self.perf.load(made)

    def test_both_events_mean_empty(self):
        self._load([(OTHER, 0x3C, PARTIAL | EMPTY, "")])
        self.assertIn("[e] SVE", self.perf("report --stdio --itrace=i1i --sort simd"))

    def test_stock_partial_alone_means_partial(self):
        self._load([(OTHER, 0x3C, PARTIAL, "")])
        self.assertIn("[p] SVE", self.perf("report --stdio --itrace=i1i --sort simd"))

    def test_scalar_loads_are_not_called_simd(self):
        self._load([(LOAD_STORE, 0x04, 0, "")])
        self.assertNotIn("ASE", self.perf("report --stdio --itrace=i1i --sort simd"))

    def test_one_sample_per_record(self):
        self._load(RECORDS)
        self.assertEqual(rows(self.perf("script --itrace=i1i -F ip")),
                         [f"{data.TEXT:x}"] * len(RECORDS))

    def test_every_class(self):
        self._load(RECORDS)
        self.assertEqual(rows(self.perf("script --itrace=i1i -F simd")),
                         [record[3] for record in RECORDS])

    def test_inject_keeps_the_flags(self):
        self._load(RECORDS)
        before = rows(self.perf("report --stdio --itrace=i1i --sort simd"))
        for options in ("--itrace=i1i", "--itrace=i1i --strip", "--itrace=i1il"):
            self.perf(f"inject {options} -i self.perf.data -o out.data")
            after = rows(self.perf("report --stdio --no-branch-stack -i out.data --sort simd"))
            self.assertEqual(after, before)
            self.assertEqual(rows(self.perf("script -i out.data -F simd")),
                             [record[3] for record in RECORDS])
