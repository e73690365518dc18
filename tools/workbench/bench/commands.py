# SPDX-License-Identifier: GPL-2.0
"""Guest instructions of each perf command: our perf and kernel, against stock's."""

from dataclasses import replace
from pathlib import Path

from .. import build, vm
from ..base.image import Files
from ..base.machines import Machine
from ..base.target import Target
from ..build import perf, programs
from ..options import Options

SIZES = (1, 10)
PACKAGES = ("gcc", "xz-utils", "bzip2")
ALL_FIELDS = "--sample-tgid --sample-task-id --clock-records"
# Title, our measure, stock's, and the workload that is taken off both.
ROWS = (
    ("record -a -g true", "record-true", "record-true", "true"),
    ("record -a -g", "record", "record", "build"),
    ("that with ids, dates, kept files", "record-all", "record", "build"),
    ("record --call-graph dwarf", "record-dwarf", "record-dwarf", "build"),
    ("record -g, 100 threads a size", "record-threads", "record-threads", "threads"),
    ("stat", "stat", "stat", "build"),
    ("top", "top", "top", "build"),
    ("report", "report", "report", ""),
    ("report, with ids and dates", "report-all", "report", ""),
    ("report, DWARF stacks", "report-dwarf", "report-dwarf", ""),
    ("report, by thread", "report-threads", "report-threads", ""),
    ("script", "script", "script", ""),
    ("script, with ids and dates", "script-all", "script", ""),
    *((name, name, name, "") for name in ("annotate", "inject", "convert", "archive")),
)


def _measure(target: Target, machine: Machine, options: str) -> dict[str, tuple[int, int]]:
    """The instructions and the nanoseconds of each "name/size"."""
    files: Files = {"/bin/commands": programs.build(target, Path(__file__).with_suffix(".c")),
                    "/commands.sh": Path(__file__).with_suffix(".sh"), **perf.files(target)}
    script = "set -e\n" + "".join(f"sh /commands.sh {size} {options}\n" for size in SIZES)
    job = vm.Job("commands", script, files, "sysctl.kernel.perf_cpu_time_max_percent=0",
                 memory=3072)
    image = build.image(target, [*perf.RUNTIME, *PACKAGES])
    lines = vm.boot(image, replace(machine, icount=True), job).checked().splitlines()
    return {name: (int(count), int(ns)) for name, count, ns in map(str.split, lines)}


def run(options: Options) -> None:
    target, machine = options.target, options.machine
    ours = _measure(target.patched(), machine, ALL_FIELDS)
    stock = _measure(target.stock(), machine, "")
    print(f"{machine.name + ': millions of instructions':36}" +
          "".join(f"{f'size {size}':>10}{'stock':>8}{'ratio':>7}" for size in SIZES))
    for title, name, other, work in ROWS:
        print(f"{title:36}", end="")
        for size in SIZES:
            cost, against = (costs[f"{key}/{size}"][0] - costs.get(f"{work}/{size}", (0,))[0]
                             for costs, key in ((ours, name), (stock, other)))
            print(f"{cost / 1e6:10.0f}{against / 1e6:8.0f}{cost / against:7.2f}", end="")
        print()
    seconds, stock_seconds = (costs["record-true/1"][1] / 1e9 for costs in (ours, stock))
    print(f"{'record -a -g true, in seconds':36}{seconds:10.2f}{stock_seconds:8.2f}"
          f"{seconds / stock_seconds:7.2f}")
