# SPDX-License-Identifier: GPL-2.0
"""The host's CPU time for a fixed guest workload, against QEMU without our series."""

import resource
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import build, vm
from ..base.machines import Machine
from ..base.target import Target
from ..build import programs, qemu
from ..options import Options

ROUNDS = 1500
REPEATS = 5


@dataclass(frozen=True)
class Row:
    title: str
    cpu: str
    # The arguments of emulator_cost after ROUNDS.
    event: str
    # The highest ratio wanted.
    target: float | None


def _seconds(target: Target, machine: Machine, emulator: Path, cpu: str, args: str) -> float:
    program = programs.build(target, Path(__file__).with_suffix(".c"))
    job = vm.Job("emulator-cost", f"/load {args}", {"/load": program})
    image = replace(build.image(target), qemu=emulator)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    vm.boot(image, replace(machine, cpu=cpu, smp=1, accel="tcg"), job).checked()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _report(target: Target, machine: Machine, stock_cpu: str, rows: Sequence[Row]) -> None:
    """The runs take turns, so that a change in the host's load affects them alike."""
    stock, ours = qemu.build(target, stock=True), qemu.build(target)
    runs = [
        (stock, stock_cpu, "0"), (stock, stock_cpu, f"{ROUNDS}"),
        *((ours, row.cpu, f"{ROUNDS} {row.event}") for row in rows),
    ]
    turns = [[_seconds(target, machine, *run) for run in runs] for _ in range(REPEATS)]
    boot, *times = zip(*turns, strict=True)

    print(f"Host CPU seconds without the {min(boot):.2f} s of a boot; {REPEATS} runs of each.")
    print(f"{'':36}{'best':>8}{'median':>8}{'ratio':>8}  target")
    for row, each in zip([Row("unpatched QEMU", stock_cpu, "", None), *rows], times, strict=True):
        best, median = min(each) - min(boot), statistics.median(each) - min(boot)
        ratio = best / (min(times[0]) - min(boot))
        verdict = f"{row.target:.2f} {'met' if ratio <= row.target else 'MISSED'}" \
            if row.target else ""
        print(f"{row.title:36}{best:8.2f}{median:8.2f}{ratio:8.3f}  {verdict}".rstrip())


def x86(options: Options) -> None:
    """What the Skylake PMU model costs the emulator."""
    if "x86_64" in options.arches:
        target, machine = options.on("skylake")
        no_pmu = machine.cpu.replace("pmu=on", "pmu=off")
        # PERF_TYPE_HARDWARE and PERF_COUNT_HW_CPU_CYCLES; 8 is PERF_SAMPLE_BRANCH_ANY.
        cycles = "0 0 1000000"
        _report(target, machine, no_pmu, [
            Row("sampling cycles", machine.cpu, cycles, None),
            Row("sampling cycles with the LBR", machine.cpu, f"{cycles} 8", 3.0),
        ])


def arm(options: Options) -> None:
    """What the SPE model costs the emulator."""
    if "arm64" in options.arches:
        target, machine = options.on("max")
        no_spe = "max,pauth-impdef=on,cntfrq=100000000"
        # The arm_spe PMU, with timestamps and jitter.
        event = "arm_spe_0 0x10001"
        _report(target, machine, no_spe, [
            Row("profiling with period 4096", machine.cpu, f"{event} 4096", 3.0),
            Row("profiling with period 256", machine.cpu, f"{event} 256", 3.0),
        ])
