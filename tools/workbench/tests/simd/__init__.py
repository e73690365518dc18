# SPDX-License-Identifier: GPL-2.0
"""PERF_SAMPLE_SIMD_FLAGS and PERF_SAMPLE_SIMD_OP."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from ...base.machines import Machine
from ...base.process import output
from ...base.tap import Case, judged
from ...base.target import Target
from ...build import kernel

# By union, values for its fields and the word that they make.
WORDS = {
    "perf_simd_flags": (".isa = 0x21, .pred = 3, .source = 4, .width = 0x8765", 0x87654321),
    "perf_simd_op": (".kind = 1, .scattered = 1, .element = 0x43, .lanes = 0x8765, "
                     ".active = 0xcba9", 0xCBA987654321),
}


def _word(target: Target, union: str, order: Literal["little", "big"]) -> int:
    include = kernel.headers(target.patched())
    cross = target.arch.cross
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        (work / "word.c").write_text(
            f"#include <linux/perf_event.h>\nunion {union} word = {{ {WORDS[union][0]} }};\n")
        output([f"{cross}gcc", f"-m{order}-endian", "-isystem", include, "-c", "word.c"], work)
        output([f"{cross}objcopy", "-Obinary", "-j.data", "word.o", "word.bin"], work)
        return int.from_bytes((work / "word.bin").read_bytes(), order)


def byte_order(target: Target, _: Machine) -> Iterator[Case]:
    """The unions on both byte orders. No guest is big-endian, so ask the compiler."""
    for union, (_fields, expected) in WORDS.items():
        words = {"little": _word(target, union, "little"), "big": _word(target, union, "big")}
        for order, word in words.items():
            yield judged(f"{union} {order}-endian", word == expected, hex(word))
