# SPDX-License-Identifier: GPL-2.0
"""SIMD flags decoded from an SPE trace, whose packets are written out here."""

import re
import struct

from ...base import data
from .harness import PerfTest, rows

OTHER, LOAD_STORE = 0x48, 0x49
NEOVERSE_V1, NEOVERSE_V3 = "0x411fd401", "0x410fd841"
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
WORDS = [record[3] for record in RECORDS]


class SpeTest(PerfTest):
    def _load(self, records, fields=0, cpuid=""):
        made = data.Recording(data.IDENTIFIER | data.IP | data.TID | fields, pmu=42, cpuid=cpuid)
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
        self.assertEqual(rows(self.perf("script --itrace=i1i -F simd")), WORDS)

    def test_pred_bit_of_a_load_counts_only_where_it_has_a_meaning(self):
        records = [(LOAD_STORE, 0x4C, 0, ""), (LOAD_STORE, 0x48, 0, ""),
                   (LOAD_STORE, 0x4C, PARTIAL, ""), (OTHER, 0x3C, 0, "")]
        for midr, loads in ((NEOVERSE_V1, ["SVE/512"] * 2),
                            (NEOVERSE_V3, ["SVE/512/full", "SVE/512/unpredicated"])):
            self._load(records, cpuid=midr)
            self.assertEqual(rows(self.perf("script --itrace=i1i -F simd")),
                             [*loads, "SVE/512/partial", "SVE/256/full"])

    def _column(self, options=""):
        report = self.perf(f"report --stdio --no-branch-stack --sort simd {options}")
        return sorted(row.partition(" ")[2] for row in rows(report))

    def test_stock_column_of_a_plain_trace(self):
        """The length splits no row, and scalar code is blank."""
        self._load([(OTHER, 0x3C, PARTIAL, ""), (OTHER, 0x4C, PARTIAL, ""),
                    (LOAD_STORE, 0x00, 0, ""), (OTHER, 0x00, 0, "")])
        self.assertEqual(self._column("--itrace=i1i"), ["", "[p] SVE"])
        self.assertIn("# Overhead  Simd   \n", self.perf("report --stdio --itrace=i1i --sort simd"))

    def _sample_types(self, name):
        types = re.findall(r"sample_type: ([A-Z_|]+)", self.perf(f"evlist -v -i {name}"))
        return set("|".join(types).split("|"))

    def test_inject_keeps_the_flags_in_mainline_fields(self):
        self._load(RECORDS)
        before = self._column("--itrace=i1i")
        for options in ("--itrace=i1i", "--itrace=i1i --strip", "--itrace=i1il"):
            self.perf(f"inject {options} -i perf.data -o out.data")
            self.assertNotIn("SIMD_FLAGS", self._sample_types("out.data"))
            self.assertEqual(self._column("-i out.data"), before)
            self.assertEqual(rows(self.perf("script -i out.data -F simd")), WORDS)

    def test_flags_survive_a_second_inject(self):
        self._load(RECORDS)
        self.perf("inject --itrace=i1i -i perf.data -o out.data")
        for option in ["-b"] + ["--aslr"] * (not self.target.lacks("aslr-inject")):
            self.perf(f"inject {option} -i out.data -o again.data")
            self.assertEqual(rows(self.perf("script -i again.data -F simd")), WORDS)

    def test_flags_survive_a_pipe(self):
        self._load(RECORDS)
        _, injected, _ = self.perf.attempt("inject --itrace=i1i -i perf.data -o -")
        self.assertEqual(rows(self.perf("script -i - -F simd", injected)), WORDS)

    def test_inject_writes_the_field_on_request(self):
        for options, recorded in (("--sample-simd", 0), ("", data.SIMD_FLAGS)):
            self._load(RECORDS, recorded)
            self.perf(f"inject --itrace=i1i {options} -i perf.data -o out.data")
            self.assertEqual(self._sample_types("out.data") & {"SIMD_FLAGS", "RAW"}, {"SIMD_FLAGS"})
            self.assertEqual(rows(self.perf("script -i out.data -F simd")), WORDS)
            self.assertIn("[p] SVE 256", self._column("-i out.data"))
        self.assertIn("requires --itrace", self.perf.refusal("inject --sample-simd -i perf.data"))
