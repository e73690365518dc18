# SPDX-License-Identifier: GPL-2.0
"""The fields of simd_flags, restated from the manual rather than taken from the header."""

from enum import IntEnum
from typing import NamedTuple


class Isa(IntEnum):
    UNKNOWN = -1
    NONE = 0
    SVE = 1
    SME = 2
    ASIMD = 3
    MMX = 16
    SSE = 17
    AVX = 18
    AVX512 = 19
    AMX = 20


class Verdict(NamedTuple):
    isa: Isa
    width: int
    predicated: bool

    def __str__(self) -> str:
        return f"{self.isa.name}/{self.width}" + ("/predicated" if self.predicated else "")


SCALAR = Verdict(Isa.NONE, 0, False)
NOT_PREDICATED = 4


def from_word(word: int) -> Verdict:
    if not word:
        return Verdict(Isa.UNKNOWN, 0, False)
    isa = Isa(word & 0xFF)
    return Verdict(isa, word >> 16, isa != Isa.NONE and word >> 8 & 0xF != NOT_PREDICATED)
