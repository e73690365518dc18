# SPDX-License-Identifier: GPL-2.0
"""What a sample of a hardware event costs, with its interrupt, against stock."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from .. import build, vm
from ..base.machines import Machine
from ..base.target import Target
from ..build import programs
from ..options import Options
from . import stepper


class Row(NamedTuple):
    title: str
    machine: str
    scene: str
    target: float
    stock_scene: str = ""
    # Each sample has an interrupt of its own, and they are all alike.
    stepped: bool = True


BRANCHES = (
    Row("calls, half filtered, summed", "skylake", "calls-summed", 0.35, "calls"),
    Row("-b on a loop", "skylake", "branches", 0.35),
    Row("-b on awk", "skylake", "branches-program", 0.5, stepped=False),
    Row("-b on a loop", "sapphire-rapids", "branches", 0.7),
    Row("-b on awk", "sapphire-rapids", "branches-program", 0.7, stepped=False),
    Row("-b on a loop", "max-brbe", "branches", 0.7),
    Row("-b on awk", "max-brbe", "branches-program", 0.7, stepped=False),
)
OTHERS = (
    Row("PEBS, TGID on the wall clock", "skylake-pebs", "pebs-wall", 0.25, "pebs-monotonic", False),
    Row("PEBS, TGID on the wall clock", "sapphire-rapids", "pebs-wall", 0.25, "pebs-monotonic",
        False),
    Row("call chain of 16", "skylake", "chain", 0.7),
    Row("call chain of 16", "max", "chain", 0.7),
)


def job(target: Target, scene: str) -> vm.Job:
    program = programs.build(target, Path(__file__).with_suffix(".c"))
    return vm.Job("interrupt-cost", f"/interrupt_cost {scene}", {"/interrupt_cost": program},
                  "norandmaps sysctl.kernel.perf_cpu_time_max_percent=0")


def _measure(target: Target, machine: Machine, scene: str, stepped: bool) -> tuple[float, str, str]:
    """The instructions, entries and register accesses of one sample."""
    image, work = build.image(target), job(target, scene)
    instructions, entries = vm.boot(image, replace(machine, icount=True), work).checked().split()
    accesses = stepper.one_sample(image, machine, work).accesses if stepped else "-"
    return float(instructions), entries, str(accesses)


def _applies(target: Target, machine: Machine, options: Options) -> bool:
    has_driver = machine.name != "max-brbe" or not target.lacks("brbe")
    return machine.arch in options.arches and has_driver


def _table(rows: tuple[Row, ...], options: Options) -> None:
    print(f"{'ours / stock':46}{'entries':>12}{'MSRs':>10}{'instructions':>15}{'ratio':>7}  target")
    for row in rows:
        target, machine = options.on(row.machine)
        if not _applies(target, machine, options):
            continue
        ours = _measure(target.patched(), machine, row.scene, row.stepped)
        stock = _measure(target.stock(), machine, row.stock_scene or row.scene, row.stepped)
        ratio = ours[0] / stock[0]
        print(f"{row.machine:17}{row.title:29}{f'{ours[1]}/{stock[1]}':>12}"
              f"{f'{ours[2]}/{stock[2]}':>10}{f'{ours[0]:.0f}/{stock[0]:.0f}':>15}{ratio:7.3f}  "
              f"{row.target} {'met' if ratio <= row.target else 'MISSED'}", flush=True)


def branches(options: Options) -> None:
    _table(BRANCHES, options)


def others(options: Options) -> None:
    _table(OTHERS, options)


def profiles(options: Options) -> None:
    """Where the instructions of one interrupt go."""
    for row in (*OTHERS, *BRANCHES):
        target, machine = options.on(row.machine)
        if row.stepped and _applies(target, machine, options):
            trace = stepper.one_sample(build.image(target), machine, job(target, row.scene))
            print(f"{row.machine}, {row.title}: {trace.functions.total()}")
            for name, instructions in trace.functions.most_common(12):
                print(f"{instructions:8}  {name}")
