# SPDX-License-Identifier: GPL-2.0
"""The new fields in Python scripts, the Python module and dlfilters."""

import subprocess
from dataclasses import replace
from functools import partial, update_wrapper
from pathlib import Path

from .. import perf as builds
from .. import tree
from ..process import output
from ..settings import Settings
from . import data, harness
from .fields import SAMPLES, recording
from .harness import Perf, expect, rows

WANTED = [f"{tgid} {tid} {namespace} {simd}" for (tgid, tid, namespace), simd in SAMPLES]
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


def python_script(perf: Perf) -> None:
    perf.load(recording())
    (perf.work / "show.py").write_text(SCRIPT)
    expect(rows(perf("script -s show.py")), WANTED)


def python_module(perf: Perf) -> None:
    perf.load(recording())
    text = subprocess.run(
        ["/usr/bin/python3", "-c", MODULE_USER], cwd=perf.work, capture_output=True, text=True,
        env={"PYTHONPATH": str(perf.program.parent / "python")}, check=False,
    )
    expect(rows(text.stdout + text.stderr), WANTED)


def _filtered(perf: Perf, header: str, arguments: str) -> list[str]:
    (perf.work / "perf").mkdir()
    (perf.work / "perf/perf_dlfilter.h").write_text(header)
    (perf.work / "filter.c").write_text(FILTER % arguments)
    output(["gcc", "-shared", "-fPIC", "-I.", "-o", "filter.so", "filter.c"], perf.work)
    perf.load(recording())
    return rows(perf(f"script --dlfilter {perf.work}/filter.so"))


def dlfilter(header: str, perf: Perf) -> None:
    arguments = (r'"%u %u %llu %llu\n", s->ns_tgid, s->ns_tid, s->pid_ns, '
                 "s->size >= sizeof(*s) ? s->simd_flags : -1")
    expect(_filtered(perf, header, arguments), WANTED)


def stock_dlfilter_still_works(header: str, perf: Perf) -> None:
    arguments = r'"%d %llu %s %d\n", s->pid, s->code_page_size, s->event, s->vcpu'
    expect([row.split()[:2] + row.split()[3:] for row in _filtered(perf, header, arguments)],
           [[str(data.PID), "4096", "-1"]] * len(SAMPLES))


def check(settings: Settings) -> str:
    source = tree.linux(replace(settings, stock=False))
    header = Path("tools/perf/include/perf/perf_dlfilter.h")
    headers = {
        dlfilter: (source.path / header).read_text(),
        stock_dlfilter_still_works: source.git("show", f"{source.source.commit}:{header}"),
    }
    # The module of 6.12 cannot read a file.
    return harness.run(builds.for_host(settings), [
        python_script, *([] if settings.base == "6.12" else [python_module]),
        *(update_wrapper(partial(case, text), case) for case, text in headers.items()),
    ])
