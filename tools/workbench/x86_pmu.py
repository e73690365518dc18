# SPDX-License-Identifier: GPL-2.0
"""Testing QEMU's x86 PMU models with the small kernel in guest/x86_pmu."""

import tempfile
from pathlib import Path

from . import bare_metal, programs, qemu
from .process import Command, digest, outdated, output
from .settings import Settings

SOURCES = programs.GUEST / "x86_pmu"


def _kernel(settings: Settings) -> Path:
    image = settings.out / "x86-pmu" / "kernel"
    files = sorted(SOURCES.iterdir())
    with outdated(image.with_suffix(".built"), digest(*files)) as due:
        if due:
            output([
                f"{settings.arch.cross}gcc", "-m32", "-O1", "-Wall", "-Werror", "-ffreestanding",
                "-mgeneral-regs-only", "-fno-pie", "-fno-stack-protector", "-nostdlib", "-static",
                "-Wl,--build-id=none", "-T", SOURCES / "link.ld", "-o", image,
                *(file for file in files if file.suffix in (".c", ".S")),
            ])
    return image


def _command(settings: Settings, mode: str, properties: str = "") -> Command:
    return [
        qemu.build(settings), *settings.arch.board, "-L", qemu.firmware(settings),
        "-cpu", settings.machine.cpu + properties, "-device", "isa-debug-exit",
        "-kernel", _kernel(settings), "-append", f"{settings.machine.name} {mode}",
        *(bare_metal.ICOUNT if mode == "icount" else ()),
    ]


def check(settings: Settings) -> str:
    lines = []
    with tempfile.TemporaryDirectory() as work:
        state = Path(work) / "state"
        for mode, properties in (("icount", ""), ("real-time", ""), ("no-pmu", ",pmu=off")):
            run = bare_metal.run(_command(settings, mode, properties), state)
            lines += [f"{line} ({mode})" for line in run]

        refusals: list[tuple[str, str, str, list[str]]] = [
            ("migration_needs_a_pmu", "this CPU has none", ",pmu=off",
             ["-incoming", f"file:{state}"]),
            ("frequency_has_limits", "must be from", ",core-frequency=0", []),
        ]
        if settings.machine.name == "skylake":
            refusals.append(("one_lbr_format", "must be 5", ",lbr-fmt=4", []))
        for name, message, properties, options in refusals:
            command = [*_command(settings, "no-pmu", properties), *options]
            lines.append(bare_metal.refuses(name, message, command))
    return bare_metal.as_tap(lines)
