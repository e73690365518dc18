# SPDX-License-Identifier: GPL-2.0
"""Testing QEMU's x86 PMU models with the small kernel in kernel/."""

import tempfile
from dataclasses import replace
from pathlib import Path

from ...base.machines import Machine
from ...base.process import Command
from ...base.tap import Case
from ...base.target import Target
from ...build import programs, qemu
from ...vm import bare_metal

SOURCES = sorted(Path(__file__).with_name("kernel").iterdir())


def _command(target: Target, machine: Machine, mode: str, properties: str = "") -> Command:
    return [
        qemu.build(target), *target.arch.board, "-L", qemu.firmware(target),
        "-cpu", machine.cpu + properties, "-device", "isa-debug-exit",
        "-kernel", programs.build(target, *SOURCES, kind="x86-kernel"),
        "-append", f"{machine.name} {mode}",
        *(bare_metal.ICOUNT if mode == "icount" else ()),
    ]


def check(target: Target, machine: Machine) -> list[Case]:
    cases = []
    with tempfile.TemporaryDirectory() as work:
        state = Path(work) / "state"
        for mode, properties in (("icount", ""), ("real-time", ""), ("no-pmu", ",pmu=off")):
            run = bare_metal.run(_command(target, machine, mode, properties), state)
            cases += [replace(case, name=f"{case.name} ({mode})") for case in run]

        refusals: list[tuple[str, str, str, list[str]]] = [
            ("migration_needs_a_pmu", "this CPU has none", ",pmu=off",
             ["-incoming", f"file:{state}"]),
            ("frequency_has_limits", "must be from", ",core-frequency=0", []),
        ]
        if machine.name == "skylake":
            refusals.append(("one_lbr_format", "must be 5", ",lbr-fmt=4", []))
        for name, message, properties, options in refusals:
            command = [*_command(target, machine, "no-pmu", properties), *options]
            cases.append(bare_metal.refuses(name, message, command))
    return cases
