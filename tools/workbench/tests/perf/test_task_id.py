# SPDX-License-Identifier: GPL-2.0
"""PERF_SAMPLE_TASK_ID and PERF_SAMPLE_SIMD_OP in perf's output, and the filters."""

import json

from ...base import data
from .harness import PerfTest, rows

ALL = data.BASIC | data.TGID | data.SIMD_FLAGS | data.TASK_ID | data.SIMD_OP
INODE = 4026532034
SCALAR, AVX, SVE = 0x2000, 256 << 16 | 0x2412, 512 << 16 | 0x2001


def op(kind, element=0, lanes=0, active=None, fused=0):
    active = lanes if active is None else active
    return kind | fused << 4 | element << 8 | lanes << 16 | active << 32


# Two containers in turn, which share their numbers. The last sample is of a reaped task.
SAMPLES = [
    ((1, 1, INODE), (50, 50, 11), AVX, op(2, 32, 8, fused=1)),
    ((1, 2, INODE), (50, 51, 11), SCALAR, op(2, 64, 1)),
    ((1, 1, INODE), (60, 60, 12), SVE, op(4, 32, 16, 1)),
    ((1, 1, INODE), (60, 60, 12), SCALAR, op(1)),
]


def recording(order="<", sample_type=ALL):
    made = data.Recording(sample_type, order=order)
    for n, (inner, task, simd, word) in enumerate(SAMPLES):
        made.sample(data.TEXT + n, data.SECOND + n, inner=inner, task=task, simd=simd, op=word,
                    reaped=n == 3)
    return made


class TaskId(PerfTest):
    def test_script_fields(self):
        for order in "<>":
            self.perf.load(recording(order))
            self.assertEqual(rows(self.perf("script -F pid,ns_tgid,task_id,simd_op")), [
                f"{data.PID} 1/1@{INODE} 50/50@11 fp/fused/8x32",
                f"{data.PID} 1/2@{INODE} 50/51@11 fp/1x64",
                f"{data.PID} 1/1@{INODE} 60/60@12 load/16x32/active=1",
                f"{data.PID} 1/1@{INODE} 60/60@12 none",
            ])

    def test_containers_in_turn_are_two_rows(self):
        self.perf.load(recording())
        for keys, wanted in (
            ("pid_ns_id", ["11", "12"]), ("pid_ns", [f"{INODE}"] * 2), ("process_id", ["50", "60"]),
        ):
            self.assertEqual(sorted(rows(self.perf(f"report --stdio --sort {keys}"))),
                             [f"50.00% {each}" for each in wanted])
        self.assertEqual(len(rows(self.perf("report --stdio --sort thread_id"))), 3)
        self.assertEqual(rows(self.perf("report --stdio --sort simd_kind"))[0], "50.00% fp")

    def test_json(self):
        self.perf.load(recording())
        self.perf("data convert --to-json out.json")
        sample = json.loads((self.perf.work / "out.json").read_text())["samples"][2]
        keys = ("process_id", "thread_id", "pid_ns_id", "simd_kind", "simd_lanes", "simd_active")
        self.assertEqual([sample[key] for key in keys], [60, 60, 12, "load", 16, 1])

    def test_filters(self):
        self.perf.load(recording())
        for options, wanted in (
            ("--pid-ns 12", [2, 3]), (f"--pid-ns 1,{INODE}", [0, 1, 2, 3]), ("--ns-tid 2", [1]),
            ("--ns-tgid 2", []), ("--simd any", [0, 2]), ("--simd none", [1, 3]),
            ("--simd avx,fp", [0]), ("--simd fp", [0, 1]), ("--pid-ns 11 --simd SVE", []),
        ):
            self.assertEqual(rows(self.perf(f"script -F ip {options}")),
                             [f"{data.TEXT + n:x}" for n in wanted], options)
        self.assertEqual(rows(self.perf("report --stdio -n --sort pid_ns_id --simd any")),
                         ["50.00% 1 11", "50.00% 1 12"])

    def test_filters_say_what_they_need(self):
        self.perf.load(recording(sample_type=data.BASIC | data.TASK_ID))
        for command in ("script", "report --stdio", "annotate --stdio"):
            self.assertIn("--sample-tgid", self.perf.refusal(f"{command} --ns-tgid 1"))
            self.assertIn("--sample-simd=op", self.perf.refusal(f"{command} --simd fp"))
            self.assertIn("'AVX3' is not one of", self.perf.refusal(f"{command} --simd AVX3"))
            self.assertIn("'-1' is not a number", self.perf.refusal(f"{command} --pid-ns=-1"))

    def test_unknown_masks_give_no_share(self):
        masked, full, scalar = op(2, 32, 16, active=0xFFFF), op(2, 32, 16), op(2, 32, 1)
        for words, shares in (([masked] * 7 + [full], "100.00% SVE/512 -"),
                              ([masked, *[scalar] * 16], "- SVE/512 -"),
                              ([masked, *[full] * 199], "100.00% SVE/512 100.00%")):
            made = data.Recording(ALL)
            for n, word in enumerate(words):
                made.sample(data.TEXT, data.SECOND + n, simd=SVE, op=word)
            self.perf.load(made)
            self.assertEqual(rows(self.perf("report --vectorization"))[-1],
                             f"100.00% {len(words)} {shares} - (total)")

    def test_vectorization_weighs_by_lanes(self):
        self.perf.load(recording())
        report = self.perf("report --vectorization")
        # 16 of 17 operations; 8 and 1 of 8 and 16 lanes.
        self.assertEqual(rows(report)[-1], "100.00% 2 94.12% SVE/512 37.50% - (total)")
        self.assertIn("Estimates from 4 samples of event 'event'", report)
        self.perf.load(recording(sample_type=data.BASIC))
        self.assertIn("--sample-simd=op", self.perf.refusal("report --vectorization"))
