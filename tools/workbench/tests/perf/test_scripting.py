# SPDX-License-Identifier: GPL-2.0
"""The new fields in Python scripts, the Python module and dlfilters."""

import subprocess

from ...base import data
from ...base.process import output
from ...build import perf
from ...trees import tree
from .harness import PerfTest, rows
from .test_fields import SAMPLES, recording

WANTED = [f"{tgid} {tid} {namespace} {simd}" for (tgid, tid, namespace), simd in SAMPLES]
HEADER = "tools/perf/include/perf/perf_dlfilter.h"
SCRIPT = """
def process_event(event):
    print(*(event["sample"].get(key) for key in ("ns_tgid", "ns_tid", "pid_ns", "simd_flags")))
"""
MODULE_USER = """
import perf
def show(s):
    print(s.sample_ns_tgid, s.sample_ns_tid, s.sample_pid_ns, s.sample_simd_flags)
perf.session(perf.data("perf.data"), sample=show).process_events()
"""
FILTER = """
#include <stdio.h>
#include <perf/perf_dlfilter.h>
int filter_event(void *data, const struct perf_dlfilter_sample *s, void *ctx)
{
	printf(%s);
	return 1;
}
"""


class ScriptingTest(PerfTest):
    def test_python_script(self):
        self.perf.load(recording())
        (self.perf.work / "show.py").write_text(SCRIPT)
        self.assertEqual(rows(self.perf("script -s show.py")), WANTED)

    def test_python_module(self):
        if self.target.lacks("python-reader"):
            self.skipTest("this base's module cannot read a file")
        self.perf.load(recording())
        text = subprocess.run([perf.on_host(self.target, "python3"), "-c", MODULE_USER],
                              cwd=self.perf.work, capture_output=True, text=True, check=False)
        self.assertEqual(rows(text.stdout + text.stderr), WANTED)

    def _filtered(self, header, arguments):
        (self.perf.work / "perf").mkdir()
        (self.perf.work / "perf/perf_dlfilter.h").write_text(header)
        (self.perf.work / "filter.c").write_text(FILTER % arguments)
        output(["gcc", "-shared", "-fPIC", "-I.", "-o", "filter.so", "filter.c"], self.perf.work)
        self.perf.load(recording())
        return rows(self.perf(f"script --dlfilter {self.perf.work}/filter.so"))

    def test_dlfilter(self):
        header = (tree.linux(self.target.patched()).path / HEADER).read_text()
        arguments = (r'"%u %u %llu %llu\n", s->ns_tgid, s->ns_tid, s->pid_ns, '
                     "s->size >= sizeof(*s) ? s->simd_flags : -1")
        self.assertEqual(self._filtered(header, arguments), WANTED)

    def test_stock_dlfilter_still_works(self):
        work = tree.linux(self.target.patched())
        header = work.git("show", f"{work.source.commit}:{HEADER}")
        arguments = r'"%d %llu %s %d\n", s->pid, s->code_page_size, s->event, s->vcpu'
        seen = self._filtered(header, arguments)
        self.assertEqual([row.split()[:2] + row.split()[3:] for row in seen],
                         [[str(data.PID), "4096", "-1"]] * len(SAMPLES))
