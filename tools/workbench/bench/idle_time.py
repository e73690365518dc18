# SPDX-License-Identifier: GPL-2.0
"""Idle time by reference cycles and by /proc/stat, under a load that is 70% idle."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from .. import build, vm
from ..base.machines import Machine
from ..base.target import Target
from ..build import programs
from ..options import Options

BURSTS_US = (50, 150, 300, 600, 1200, 3000, 12000, 30000, 100000)
# One machine for each kind of counter.
COUNTERS = {"skylake": "fixed counter", "rome": "MPERF", "genoa": "PMC", "max": "CNT_CYCLES"}


def _span(values: list[float]) -> str:
    return f"{min(values):5.1f} - {max(values):5.1f}"


def _measure(target: Target, machine: Machine) -> None:
    program = programs.build(target, Path(__file__).with_suffix(".c"))
    script = "/idle_time " + " ".join(map(str, BURSTS_US))
    job = vm.Job("idle-time", script, {"/idle_time": program})
    text = vm.boot(build.image(target.patched()), replace(machine, icount=True), job).checked()

    ref_cycles, proc_stat = defaultdict(list), defaultdict(list)
    for line in text.splitlines():
        burst, by_counter, by_tick = line.split()
        ref_cycles[burst].append(float(by_counter))
        proc_stat[burst].append(float(by_tick))

    print(f"{'burst, us':>9} {'truth':>6} {'ref-cycles':>15} {'/proc/stat':>15}")
    for burst, values in ref_cycles.items():
        print(f"{burst:>9} {70:6.1f} {_span(values):>15} {_span(proc_stat[burst]):>15}")


def run(options: Options) -> None:
    print("Percent idle; lowest and highest over the phases of the tick.")
    for name, counter in COUNTERS.items():
        if name in options.machines:
            print(f"\n{name} ({counter})", flush=True)
            _measure(*options.on(name))
