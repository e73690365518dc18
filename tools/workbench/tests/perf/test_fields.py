# SPDX-License-Identifier: GPL-2.0
"""The TGID and SIMD_FLAGS fields, in every command that shows or copies samples."""

import json
import os
import random
from pathlib import Path

from ...base import data
from .harness import PerfTest, rows

NS_A, NS_B = 4026532200, 4026532300
# The ids inside the container, and the SIMD flags.
SAMPLES = [
    ((7, 9, NS_A), 0x01001101), ((7, 9, NS_A), 0x01001101), ((7, 7, NS_A), 0x01002101),
    ((7, 7, NS_A), 0x01002012), ((7, 7, NS_B), 0x01002012), ((1, 1, NS_B), 0x00802012),
    ((1, 1, NS_B), 0x00002000), ((0, 0, 0), 0),
]
SCRIPT = [
    f"7/9@{NS_A} SVE/256/partial", f"7/9@{NS_A} SVE/256/partial", f"7/7@{NS_A} SVE/256/partial",
    f"7/7@{NS_A} AVX/256", f"7/7@{NS_B} AVX/256", f"1/1@{NS_B} AVX/128", f"1/1@{NS_B} none",
    "0/0@0 unknown",
]
ALL = data.BASIC | data.CODE_PAGE_SIZE | data.TGID | data.SIMD_FLAGS


def recording(order: str = "<", sample_type: int = ALL) -> data.Recording:
    made = data.Recording(sample_type, order=order)
    made.comm("app")
    for i, (inner, simd) in enumerate(SAMPLES):
        made.sample(time=data.SECOND + i, inner=inner, simd=simd)
    return made


class FieldsTest(PerfTest):
    def test_script_on_both_byte_orders(self):
        for order in "<>":
            self.perf.load(recording(order))
            self.assertEqual(rows(self.perf("script -F tgid,simd")), SCRIPT)
            piped = recording(order).as_pipe()
            self.assertEqual(rows(self.perf("script -F tgid,simd -i -", piped)), SCRIPT)
        self.assertIn(f"app {data.PID} 7/9@{NS_A} 1.000000: 1 cycles: SVE/256/partial",
                      rows(self.perf("script -F +tgid,+simd"))[0].replace(":HG:", ":"))

    def test_missing_fields_are_named(self):
        self.perf.load(recording(sample_type=data.BASIC))
        self.assertIn("--sample-tgid", self.perf.refusal("script -F +tgid"))
        self.assertIn("--sample-simd", self.perf.refusal("script -F +simd"))
        _, report, errors = self.perf.attempt("report --stdio --sort simd,ns_tgid")
        self.assertIn("--sample-simd", errors)
        self.assertEqual(rows(report.decode()), ["100.00% N/A"])

    def test_evlist_names_the_bits(self):
        self.perf.load(data.Recording(ALL | data.BRANCH_STACK,
                                      data.BRANCH_ANY | data.BRANCH_CYCLES_SUM))
        _, out, errors = self.perf.attempt("evlist -v")
        self.assertIn("|TGID|SIMD_FLAGS", out.decode())
        self.assertIn("ANY|CYCLES_SUM", out.decode())
        self.assertNotIn("Unknown", errors)

    def test_stock_unknown_bits_are_still_reported(self):
        for bit in (25, 26, 32, 63):
            self.perf.load(recording(sample_type=data.BASIC | 1 << bit))
            self.assertIn("Unknown sample type", self.perf.attempt("evlist")[2])

    def test_raw_dump(self):
        self.perf.load(recording())
        dump = self.perf("report -D")
        self.assertIn(f"tgid: 7, tid: 9, pid_ns: {NS_A}", dump)
        self.assertIn("simd_flags: 0x1001101 SVE/256/partial, source: hardware", dump)

    def test_to_json(self):
        self.perf.load(recording())
        self.perf("data convert --to-json out.json")
        samples = json.loads((self.perf.work / "out.json").read_text())["samples"]
        ids = ("ns_tgid", "ns_tid", "pid_ns")
        self.assertEqual([(tuple(map(s.get, ids)), s.get("simd_flags")) for s in samples], SAMPLES)
        self.assertEqual([samples[0][f"simd_{key}"] for key in ("isa", "width", "pred", "source")],
                         ["SVE", 256, "partial", "hardware"])

    def test_inject_keeps_them(self):
        self.perf.load(recording())
        # These write each sample anew; 6.12 has only the first.
        anew = ["--itrace=L", *["--aslr"] * ("--aslr" in self.perf.attempt("inject -h")[2])]
        for options in ("", "-b", *anew):
            self.perf(f"inject {options} -i perf.data -o out.data")
            self.assertEqual(rows(self.perf("script -F tgid,simd -i out.data")), SCRIPT)
        piped = self.perf.attempt("inject -b", recording().as_pipe())[1]
        self.assertEqual(rows(self.perf("script -F tgid,simd -i -", piped)), SCRIPT)

    def test_sort_by_simd(self):
        self.perf.load(recording())
        report = self.perf("report --stdio --sort simd")
        self.assertEqual(sorted(rows(report)), [
            "12.50% [.] AVX 128", "12.50% none", "12.50% unknown", "25.00% [.] AVX 256",
            "37.50% [p] SVE 256",
        ])
        self.assertIn("shares are of samples, not weighted by vector width", report)

    def test_sort_by_namespace(self):
        self.perf.load(recording())
        self.assertEqual(rows(self.perf("report --stdio --sort pid_ns,ns_tgid")),
                         [f"50.00% {NS_A}:app 7:app", f"25.00% {NS_B}:app 1:app", "12.50% 0 0",
                          f"12.50% {NS_B}:app 7:app"])
        self.assertEqual(rows(self.perf("report --stdio -t , --sort ns_tid")),
                         ["37.50% ,7", "25.00% ,1", "25.00% ,9", "12.50% ,0"])

    def _load_threads(self):
        """Two containers whose first processes are web and db. web has a thread that exits."""
        made = data.Recording(data.BASIC | data.TGID)
        made.comm("web", 100)
        made.comm("worker", 100, tid=101)
        made.comm("db", 200)
        for pid, tid, inner in ((100, 101, (1, 2, NS_A)), (100, 100, (1, 1, NS_A)),
                                (200, 200, (1, 1, NS_B))):
            made.sample(pid=pid, tid=tid, inner=inner)
        made.sample(inner=(1, 2, NS_A), reaped=True)
        self.perf.load(made)

    def test_an_id_has_a_name_unless_its_row_is_of_several_tasks(self):
        self._load_threads()
        self.assertEqual(rows(self.perf("report --stdio --sort pid_ns,ns_tgid")),
                         [f"75.00% {NS_A}:web 1:web", f"25.00% {NS_B}:db 1:db"])
        self.assertEqual(rows(self.perf("report --stdio --sort ns_tid")),
                         ["50.00% 1", "50.00% 2:worker"])

    def test_script_names_the_process_and_an_exiting_thread(self):
        self._load_threads()
        self.assertEqual(rows(self.perf("script -F pcomm,comm,tid")),
                         ["web worker 101", "web web 100", "db db 200", "web worker 101"])

    def _load_calls(self, sample_type):
        made = data.Recording(sample_type | data.CALLCHAIN)
        made.comm("app")
        for i, (inner, simd) in enumerate(SAMPLES):
            made.sample(time=data.SECOND + i, inner=inner, simd=simd,
                        callers=[data.TEXT + 1, data.TEXT + 2, data.TEXT + 1])
        self.perf.load(made)

    def _shares(self, options):
        """Each row's Children and Self."""
        table = rows(self.perf(f"report --stdio -g none {options}"))
        return [tuple(row.split()[:2]) for row in table]

    def test_children_count_a_sample_once(self):
        self._load_calls(ALL)
        for keys, counts in (
            ("pid_ns", [4, 3, 1]), ("ns_tgid", [5, 2, 1]), ("ns_tid", [3, 2, 2, 1]),
            ("simd", [3, 2, 1, 1, 1]), ("comm,pid_ns,ns_tgid", [4, 2, 1, 1]),
        ):
            self.assertEqual(self._shares(f"--sort {keys}"),
                             [(f"{count / len(SAMPLES):.2%}",) * 2 for count in counts], keys)

    def test_children_count_a_recursion_once(self):
        self._load_calls(ALL)
        self.assertEqual(self._shares("--sort pid_ns,symbol")[:3],
                         [("50.00%", "50.00%"), ("50.00%", "0.00%"), ("50.00%", "0.00%")])

    def test_children_under_older_keys(self):
        self._load_calls(data.BASIC | data.WEIGHT | data.TRANSACTION | data.CGROUP
                         | data.CODE_PAGE_SIZE)
        for key in ("time", "socket", "cgroup", "code_page_size", "local_weight", "transaction"):
            self.assertEqual(self._shares(f"--sort {key}"), [("100.00%", "100.00%")], key)

    def test_hierarchy_of_namespaces(self):
        self._load_calls(ALL)
        table = rows(self.perf("report --stdio -g none --no-children --hierarchy -s pid_ns,ns_tid"))
        self.assertEqual(table[:3], [f"50.00% {NS_A}:app", "25.00% 7:app", "25.00% 9:app"])

    def test_children_at_each_level(self):
        if self.target.lacks("hierarchy-children"):
            self.skipTest("its hierarchy has no such column")
        made = data.Recording(data.BASIC | data.CALLCHAIN)
        made.comm("app")
        made.mmap("/lib/inner.so")
        outer = data.TEXT + 0x10000
        for ip, callers in [(data.TEXT, [data.TEXT + 8, outer]), (data.TEXT + 8, [outer]),
                            (data.TEXT + 8, [outer + 8, outer]), (outer, [])]:
            made.sample(ip, callers=callers)
        self.perf.load(made)
        for keys in ("comm,dso", "comm,dso,sym"):
            table = rows(self.perf(f"report --stdio -g none --hierarchy --sort {keys}"))
            self.assertEqual([row for row in table if "[.]" not in row], [
                "100.00% 100.00% app", "100.00% 25.00% [unknown]", "75.00% 75.00% inner.so"])

    def test_diff_by_the_new_keys(self):
        self._load_calls(ALL)
        self.assertEqual(rows(self.perf("diff --sort pid_ns perf.data perf.data")),
                         [f"50.00% +0.00% {NS_A}:app", f"37.50% +0.00% {NS_B}:app",
                          "12.50% +0.00% 0"])
        self.assertIn("37.50% +0.00% [p] SVE 256",
                      rows(self.perf("diff --sort simd perf.data perf.data")))

    def test_branch_mode_says_whose_simd_it_is(self):
        made = data.Recording(ALL | data.BRANCH_STACK, data.BRANCH_ANY)
        made.sample(simd=SAMPLES[0][1], branches=[(data.TEXT + 7, data.TEXT, 4)])
        self.perf.load(made)
        self.assertIn("--no-branch-stack", self.perf("report --stdio --sort simd,symbol"))
        self.assertNotIn("--no-branch-stack",
                         self.perf("report --stdio --no-branch-stack --sort simd,symbol"))

    def test_jit_maps_of_two_dead_containers(self):
        made = data.Recording(data.BASIC | data.TGID)
        # Above any real pid, and this run's own.
        inner = (1 << 23) + os.getpid()
        for pid, namespace in ((data.PID, NS_A), (data.PID + 1, NS_B)):
            made.mmap("//anon", pid=pid)
            made.sample(pid=pid, inner=(inner + pid - data.PID, 1, namespace))
        self.perf.load(made)
        (self.perf.work / "root/tmp").mkdir(parents=True)
        (self.perf.work / f"root/tmp/perf-{inner}.map").write_text(f"{data.TEXT:x} 10 in_root\n")
        shared = Path(f"/tmp/perf-{inner + 1}.map")
        shared.write_text(f"{data.TEXT:x} 10 in_shared_tmp\n")
        try:
            self.assertEqual(rows(self.perf("script -F ip,sym --symfs root")),
                             ["401000 in_root", "401000 in_shared_tmp"])
        finally:
            shared.unlink()

    def test_short_samples_are_errors(self):
        for cut in (8, 16, 24, 32):
            made = recording()
            made.sample(time=2 * data.SECOND, cut=cut)
            self.perf.load(made)
            for command in ("script", "report --stdio", "data convert -f --to-json out.json"):
                self.assertIn("can't parse", self.perf.attempt(command)[2].lower())
            self.assertIn("can't parse", self.perf.refusal("script -i -", made.as_pipe()).lower())

    def test_damaged_files_never_crash(self):
        self.perf.load(recording())
        self.assertEqual(rows(self.perf("script -F tgid,simd")), SCRIPT)
        whole = recording().as_file()
        first, last = (recording().records[i] for i in (1, -1))
        begin, end = whole.index(first), whole.index(last) + len(last)
        for size in range(4, end, 52):
            (self.perf.work / "perf.data").write_bytes(whole[:size])
            self.assertEqual(bool(self.perf.attempt("script -F +tgid,+simd")[2]), True)
        dice = random.Random(1)
        for _ in range(20):
            damaged = bytearray(whole)
            for _ in range(8):
                damaged[dice.randrange(begin, end)] = dice.randrange(256)
            (self.perf.work / "perf.data").write_bytes(damaged)
            self.perf.attempt("script -F +tgid,+simd")
            self.perf.attempt("report --stdio --sort simd,pid_ns,ns_tgid")
