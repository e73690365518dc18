# SPDX-License-Identifier: GPL-2.0
"""Testing QEMU's SPE model from EL3, with guest/arm64_pmu/firmware.c."""

import tempfile
from pathlib import Path

from . import bare_metal, programs, qemu
from .process import digest, outdated, output
from .settings import Settings


def _firmware(settings: Settings) -> Path:
    image = settings.out / "arm64-pmu" / "firmware"
    sources = sorted((programs.GUEST / "arm64_pmu").glob("firmware*"))
    with outdated(image.with_suffix(".built"), digest(*sources)) as due:
        if due:
            output([
                f"{settings.arch.cross}gcc", "-O1", "-Wall", "-Werror", "-ffreestanding",
                "-march=armv8.7-a+profile", "-mgeneral-regs-only", "-mstrict-align", "-fno-pie",
                "-fno-stack-protector", "-nostdlib", "-static",
                "-Wl,--build-id=none,-Ttext-segment=0x40200000", "-o", image, *sources,
            ])
    return image


def check(settings: Settings) -> str:
    cpu = settings.machine.cpu
    command: list[str | Path] = [
        qemu.build(settings), *settings.arch.board, "-M", "secure=on,virtualization=on",
        "-kernel", _firmware(settings), *bare_metal.ICOUNT, "-cpu",
    ]
    with tempfile.TemporaryDirectory() as work:
        state = Path(work) / "state"
        return bare_metal.as_tap([
            *bare_metal.run([*command, cpu], state),
            bare_metal.refuses("migration_needs_spe", "load of migration failed",
                               [*command, f"{cpu},spe=off", "-incoming", f"file:{state}"]),
            bare_metal.refuses("frequency_has_limits", "core-frequency must be between",
                               [*command, f"{cpu},core-frequency=0"]),
        ])
