# SPDX-License-Identifier: GPL-2.0
"""PERF_SAMPLE_SIMD_FLAGS."""

import tempfile
from pathlib import Path
from typing import Literal

from ...base.machines import Machine
from ...base.process import output
from ...base.tap import Case, judged
from ...base.target import Target
from ...build import kernel

SOURCE = """
#include <linux/perf_event.h>
union perf_simd_flags flags = { .isa = 0x21, .pred = 3, .source = 4, .width = 0x8765 };
"""
EXPECTED = 0x87654321


def _word(target: Target, order: Literal["little", "big"]) -> int:
    include = kernel.headers(target.patched())
    cross = target.arch.cross
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        (work / "flags.c").write_text(SOURCE)
        output([f"{cross}gcc", f"-m{order}-endian", "-isystem", include, "-c", "flags.c"], work)
        output([f"{cross}objcopy", "-Obinary", "-j.data", "flags.o", "flags.bin"], work)
        return int.from_bytes((work / "flags.bin").read_bytes(), order)


def byte_order(target: Target, _: Machine) -> list[Case]:
    """union perf_simd_flags on both byte orders. No guest is big-endian, so ask the compiler."""
    words = {"little": _word(target, "little"), "big": _word(target, "big")}
    return [judged(f"{order}-endian", word == EXPECTED, hex(word)) for order, word in words.items()]
