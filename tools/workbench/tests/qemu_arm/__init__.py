# SPDX-License-Identifier: GPL-2.0
"""Testing QEMU's Arm models from EL3, without a kernel."""

import tempfile
from pathlib import Path

from ...base.machines import Machine
from ...base.tap import Case
from ...base.target import Target
from ...build import programs, qemu
from ...vm import bare_metal


def _command(target: Target, *names: str) -> list[str | Path]:
    """Ends in -cpu, which has yet to get its value."""
    sources = [Path(__file__).with_name(name) for name in (*names, "firmware_entry.S")]
    return [
        qemu.build(target), *target.arch.board, "-M", "secure=on,virtualization=on",
        "-kernel", programs.build(target, *sources, kind="arm64-firmware"),
        *bare_metal.ICOUNT, "-cpu",
    ]


def branches(target: Target, machine: Machine) -> list[Case]:
    command, cpu = _command(target, "branches.c", "branch_workloads.S"), machine.cpu
    with tempfile.TemporaryDirectory() as work:
        return [
            *bare_metal.run([*command, cpu], Path(work) / "state"),
            bare_metal.refuses("brbe_needs_the_events", "brbe needs pmu-events",
                               [*command, f"{cpu},pmu-events=off"]),
        ]


def check(target: Target, machine: Machine) -> list[Case]:
    command, cpu = _command(target, "firmware.c"), machine.cpu
    with tempfile.TemporaryDirectory() as work:
        state = Path(work) / "state"
        return [
            *bare_metal.run([*command, cpu], state),
            bare_metal.refuses("migration_needs_spe", "load of migration failed",
                               [*command, f"{cpu},spe=off", "-incoming", f"file:{state}"]),
            bare_metal.refuses("frequency_has_limits", "core-frequency must be between",
                               [*command, f"{cpu},core-frequency=0"]),
        ]
