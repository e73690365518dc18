# SPDX-License-Identifier: GPL-2.0
"""What perf says of server.c's requests, against the server's own log and against pprof."""

import atexit
import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from ...base import packages
from ...build import perf
from ..perf.harness import Perf, rows
from ..units import Unit
from . import record

KINDS = ["compute", "sleep", "lock", "disk", "slow"]
MODES = ["all-cpus", "cgroup", "compressed", "control", "dwarf", "overwrite", "pid", "pipe",
         "switch-output", "threads"]
MS = 10**6


@functools.cache
def recordings(target, machine):
    out = Path(tempfile.mkdtemp(prefix="requests-"))
    atexit.register(shutil.rmtree, out)
    try:
        record(target, machine, out)
    except Exception as error:  # noqa: BLE001 - it is every case's failure
        return error
    return out


class Requests(Unit):
    def setUp(self):
        self.out = recordings(self.target, self.machine)
        if isinstance(self.out, Exception):
            self.fail(str(self.out))
        self.perf = Perf(perf.on_host(self.target), self.out / "home")
        self.users = Perf(self.perf.program, self.out / "own-home")

    def first(self, percent):
        """An option that saves converting the whole file."""
        return "" if self.target.lacks("convert-time") else f"--time 0%-{percent}%"

    def table(self, name, keys, options=""):
        """The periods by these keys, over all files of a recording."""
        sums, read = Counter(), self.users if name in ("user", "dwarf") else self.perf
        for data in (self.out / name).glob("data*"):
            for row in rows(read(f"report -f -i {data} --stdio --no-children -g none -t | "
                                 f"-F period,{keys} {options}")):
                period, *values = map(str.strip, row.split("|"))
                sums[values[0] if len(values) == 1 else tuple(values)] += int(period)
        return sums

    def logged(self, name, column, figure=2):
        sums = Counter()
        for line in (self.out / name / "log").read_text().splitlines():
            sums[line.split()[column]] += int(line.split()[figure])
        return sums

    def near(self, got, want, percent):
        self.assertTrue(want)
        for key, value in want.items():
            self.assertAlmostEqual(got[key], value, delta=value * percent / 100, msg=key)

    def pprof(self, name, *options, convert=""):
        packages.require("golang-go")
        self.perf(f"data convert -f -i {self.out / name}/data --to-pprof out.pb.gz {convert}")
        return subprocess.run(["go", "tool", "pprof", "-unit=ns", "-nodefraction=0", *options,
                               self.perf.work / "out.pb.gz"], capture_output=True, text=True,
                              env={**os.environ, "HOME": str(self.out)}, check=True).stdout

    def pprof_total(self, name, *options):
        return int(re.search(r"accounting for (\d+)", self.pprof(name, "-top", *options))[1])

    def test_each_kind_and_thread_has_the_time_that_the_server_measured(self):
        for name in ("container", "user"):
            self.near(self.table(name, "attr:route"), self.logged(name, 1), 3)
            threads = Counter()
            for trace, period in self.table(name, "trace_id").items():
                threads[trace != "-" and str(int(trace[8:16], 16))] += period
            self.near(threads, self.logged(name, 0), 1)

    def test_each_kind_is_in_its_own_states(self):
        for name in ("container", "user"):
            spent = self.table(name, "attr:route,state")
            self.assertEqual({key for key in spent if key[1] in ("io", "sleep") and key[0] != "-"},
                             {("sleep", "sleep"), ("lock", "sleep"), ("disk", "io")})
            elapsed, ran = self.logged(name, 1)["slow"], self.logged(name, 1, 3)["slow"]
            self.near(spent, {("slow", "running"): ran, ("slow", "runnable"): elapsed - ran}, 3)

    def test_no_sample_has_the_tag_of_another_request(self):
        text = self.perf(f"script -f -i {self.out}/container/data -G "
                         "-F tgid,trace_id,span_id,attr:route,ip,sym")
        tagged = re.findall(r"/(\d+)@\d+ +(\w{8})(\w{8})\w{16} (\w{16}) (\w+) +\w+ (\S+)", text)
        self.assertGreater(len(tagged), 10000)
        for tid, kind, own, span, route, function in tagged:
            self.assertEqual((int(own, 16), KINDS[int(kind, 16) - 1], int(span, 16)),
                             (int(tid), route, 0xab00 + KINDS.index(route)))
            self.assertIn(function if function.startswith("serve_") else "", ("", f"serve_{route}"))

    def test_every_mode_has_tags_names_and_states(self):
        for name in MODES:
            with self.subTest(name):
                spent = self.table(name, "service,attr:route,state")
                for key in (("compute", "running"), ("sleep", "sleep"), ("disk", "io")):
                    self.assertIn(("shop", *key), spent)
                self.near(self.table(name, "service", f"--attr route={',route='.join(KINDS)}"),
                          {"shop": self.logged(name, 1).total()}, 10)

    def test_every_way_to_reach_the_variable(self):
        varies = ["dlopen-large", "dlopen-traditional"]
        for folder in [*self.out.glob("start-*"), *self.out.glob("dlopen-*")]:
            with self.subTest(folder.name):
                self.assertEqual(set(self.table(folder.name, "attr:route")) - {"-"},
                                 set() if folder.name in varies else set(KINDS))
                self.assertEqual("differs between its threads" in (folder / "messages").read_text(),
                                 folder.name in varies)

    def test_a_wait_that_outlasts_the_recording_is_shown(self):
        self.assertAlmostEqual(self.table("sleeper", "state")["sleep"], 330 * MS, delta=30 * MS)
        self.assertAlmostEqual(self.table("paused", "state")["sleep"], 300 * MS, delta=30 * MS)

    def test_an_unfinished_wait_in_state_d_is_not_taken_for_io(self):
        self.assertEqual(set(self.table("held", "state")), {"sleep"})

    def test_idle_threads_are_set_apart_and_a_command_is_not(self):
        first, idle = self.perf(f"report -f -i {self.out}/container/data --stdio -g none"
                                ).split("'idle sleep (ns)'")
        self.assertIn("serve_slow", "\n".join(rows(first)[:10]))
        self.assertNotRegex(first, r"sleep .*\] pause")
        self.assertRegex(rows(idle)[0], r"sleep .*\] pause")
        text = self.perf(f"report -f -i {self.out}/command/data --stdio --no-children -g none")
        self.assertNotIn("idle sleep", text)
        self.assertRegex(rows(text)[0], r"^9\d.\d+% sleep")

    def test_the_recipe_finds_one_request(self):
        trace, period = max(((trace, period) for trace, period
                             in self.table("dwarf", "trace_id").items() if trace != "-"),
                            key=lambda pair: pair[1])
        pasted = trace.upper().lstrip("0")
        self.assertEqual(self.table("dwarf", "trace_id", f"--trace-id {pasted}"), {trace: period})
        stacks = self.users(f"script -f -i {self.out}/dwarf/data --trace-id {trace} -F ip,sym")
        self.assertIn(f"serve_{KINDS[int(trace[:8], 16) - 1]}", stacks)

    def test_bad_filters_name_the_cause(self):
        for option, cause in (("--trace-id xyz", "hexadecimal"), ("--span-id " + "1" * 17, "16"),
                              ("--attr route", "KEY=VALUE"), ("--state idle", "running, runnable")):
            self.assertIn(cause, self.perf.refusal(f"report -f -i {self.out}/pid/data {option}"))
        self.assertIn("SAMPLE", self.perf(f"report -f -i {self.out}/pid/data --stat"))

    def test_json_has_text_only(self):
        self.perf(f"data convert -f -i {self.out}/container/data --to-json out.json "
                  + self.first(40))
        samples = json.loads((self.perf.work / "out.json").read_text())["samples"]
        tagged = next(sample for sample in samples if sample.get("attr:route") == "disk")
        self.assertEqual((tagged["attr:note"], tagged["service"], tagged["cgroup"]),
                         ("\\x1b\\xffé", "shop", "/containers/shop"))
        self.assertEqual(tagged["period"] % 50000, 0)
        self.assertRegex(tagged["date"], r"^2026-01-01T00:\d\d:\d\d\.\d{9}Z$")

    def test_inject_keeps_the_tags_or_on_request_drops_them(self):
        (self.out / "injected").mkdir(exist_ok=True)
        self.perf(f"inject -f -b -i {self.out}/pid/data -o {self.out}/injected/data")
        self.assertEqual(self.table("injected", "attr:route"), self.table("pid", "attr:route"))
        self.perf(f"inject -f --stock -i {self.out}/pid/data -o {self.out}/injected/data")
        stock = subprocess.run([*perf.debians(), "script", "-f", "-F", "period", "-i",
                                self.out / "injected/data"], capture_output=True, check=True)
        self.assertEqual(sum(map(int, stock.stdout.split())), self.table("pid", "state").total())

    def test_pprof_has_the_totals_of_perf_report(self):
        states = self.table("container", "state")
        self.assertEqual(self.pprof_total("container"), states.total())
        self.assertEqual(self.pprof_total("container", "-sample_index=task-clock"),
                         states["running"])
        self.assertEqual(self.pprof_total("container", "-tagfocus=state=^io$"), states["io"])
        self.assertEqual(self.pprof_total("container", "-tagfocus=attr:route=^lock$"),
                         self.table("container", "attr:route")["lock"])
        flat = re.search(r"(\d+)ns .* serve_slow$", self.pprof(
            "container", "-top", "-noinlines", "-sample_index=task-clock"), re.MULTILINE)
        self.assertEqual(int(flat[1]),
                         self.table("container", "state,sym")["running", "[.] serve_slow"])

    def test_pprof_has_lines_inlined_frames_and_labels(self):
        raw = self.pprof("container", "-raw")
        self.assertRegex(raw, r"count_down \S+server.c:\d+.*\n +serve_slow \S+server.c:\d+")
        for label in ("process", "thread", "container", "cgroup", "trace_id", "span_id", "service"):
            self.assertRegex(raw, rf"\b{label}:\[")
        self.assertNotIn(" date:", raw)
        dated = self.pprof("container", "-tags", convert=f"--tod {self.first(1)}")
        self.assertIn("2026-", dated)
