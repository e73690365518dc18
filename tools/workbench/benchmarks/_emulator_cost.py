# SPDX-License-Identifier: GPL-2.0
"""The host's CPU time for a fixed guest workload, against QEMU without our series."""

import resource
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import guest, programs, qemu
from ..settings import Settings

ROUNDS = 1500
REPEATS = 5


@dataclass(frozen=True)
class Row:
    title: str
    cpu: str
    # The arguments of emulator_load after ROUNDS.
    event: str
    # The highest ratio wanted.
    target: float | None


def _seconds(settings: Settings, emulator: Path, cpu: str, args: str) -> float:
    program = programs.build(settings, programs.GUEST / "bench/emulator_load.c")
    job = guest.Job("emulator-cost", f"/load {args}", {"/load": program}, emulator=emulator)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    guest.run(replace(settings, machine=replace(settings.machine, cpu=cpu), smp=1), job).checked()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report(settings: Settings, stock_cpu: str, rows: Sequence[Row]) -> None:
    """The runs take turns, so that a change in the host's load affects them alike."""
    stock, ours = qemu.build(settings, stock=True), qemu.build(settings)
    runs = [
        (stock, stock_cpu, "0"), (stock, stock_cpu, f"{ROUNDS}"),
        *((ours, row.cpu, f"{ROUNDS} {row.event}") for row in rows),
    ]
    # This builds the kernel, which must not be timed.
    _seconds(settings, *runs[0])
    turns = [[_seconds(settings, *run) for run in runs] for _ in range(REPEATS)]
    boot, *times = zip(*turns, strict=True)

    print(f"Host CPU seconds without the {min(boot):.2f} s of a boot; {REPEATS} runs of each.")
    print(f"{'':36}{'best':>8}{'median':>8}{'ratio':>8}  target")
    for row, each in zip([Row("unpatched QEMU", stock_cpu, "", None), *rows], times, strict=True):
        best, median = min(each) - min(boot), statistics.median(each) - min(boot)
        ratio = best / (min(times[0]) - min(boot))
        verdict = f"{row.target:.2f} {'met' if ratio <= row.target else 'MISSED'}" \
            if row.target else ""
        print(f"{row.title:36}{best:8.2f}{median:8.2f}{ratio:8.3f}  {verdict}".rstrip())
