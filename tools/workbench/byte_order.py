# SPDX-License-Identifier: GPL-2.0
"""union perf_simd_flags on both byte orders. No guest is big-endian, so ask the compiler."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Literal

from . import kernel
from .process import output
from .settings import Settings

SOURCE = """
#include <linux/perf_event.h>
union perf_simd_flags flags = { .isa = 0x21, .pred = 3, .source = 4, .width = 0x8765 };
"""
EXPECTED = 0x87654321


def _word(settings: Settings, order: Literal["little", "big"]) -> int:
    include = kernel.headers(replace(settings, stock=False))
    cross = settings.arch.cross
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        (work / "flags.c").write_text(SOURCE)
        output([f"{cross}gcc", f"-m{order}-endian", "-isystem", include, "-c", "flags.c"], work)
        output([f"{cross}objcopy", "-Obinary", "-j.data", "flags.o", "flags.bin"], work)
        return int.from_bytes((work / "flags.bin").read_bytes(), order)


def check(settings: Settings) -> str:
    words = {"little": _word(settings, "little"), "big": _word(settings, "big")}
    return "1..2\n" + "".join(
        f"# {word:#x}\n{'ok' if word == EXPECTED else 'not ok'} {number} {order}-endian\n"
        for number, (order, word) in enumerate(words.items(), 1)
    )
