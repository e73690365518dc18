# SPDX-License-Identifier: GPL-2.0
"""Testing QEMU's SPE model from EL3, with firmware.c."""

import tempfile
from pathlib import Path

from ...base.machines import Machine
from ...base.tap import Case
from ...base.target import Target
from ...build import programs, qemu
from ...vm import bare_metal


def check(target: Target, machine: Machine) -> list[Case]:
    sources = sorted(Path(__file__).parent.glob("firmware*.[cS]"))
    cpu = machine.cpu
    command: list[str | Path] = [
        qemu.build(target), *target.arch.board, "-M", "secure=on,virtualization=on",
        "-kernel", programs.build(target, *sources, kind="arm64-firmware"),
        *bare_metal.ICOUNT, "-cpu",
    ]
    with tempfile.TemporaryDirectory() as work:
        state = Path(work) / "state"
        return [
            *bare_metal.run([*command, cpu], state),
            bare_metal.refuses("migration_needs_spe", "load of migration failed",
                               [*command, f"{cpu},spe=off", "-incoming", f"file:{state}"]),
            bare_metal.refuses("frequency_has_limits", "core-frequency must be between",
                               [*command, f"{cpu},core-frequency=0"]),
        ]
