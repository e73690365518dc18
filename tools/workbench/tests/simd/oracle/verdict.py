# SPDX-License-Identifier: GPL-2.0
"""The fields of both words, restated from the manual rather than taken from the header."""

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


class Kind(IntEnum):
    UNKNOWN = 0
    NONE = 1
    FP = 2
    INT = 3
    LOAD = 4
    STORE = 5
    MOVE = 6
    CRYPTO = 7
    OTHER = 8


class Op(NamedTuple):
    kind: Kind
    element: int = 0
    lanes: int = 0
    fused: bool = False
    scattered: bool = False
    # `active` is unknown.
    masked: bool = False
    # Else, the lanes that are not active.
    off: int = 0
    serial: bool = False

    def __str__(self) -> str:
        marks = [name for name in ("fused", "scattered", "masked", "serial")
                 if getattr(self, name)]
        return "/".join([self.kind.name, f"{self.lanes}x{self.element}", *marks, f"{self.off} off"])


ACTIVE_UNKNOWN = 0xFFFF


def op_from_word(word: int) -> Op:
    lanes, active = word >> 16 & 0xFFFF, word >> 32
    masked = active == ACTIVE_UNKNOWN
    return Op(Kind(word & 0xF), word >> 8 & 0xFF, lanes, bool(word & 0x10), bool(word & 0x20),
              masked, 0 if masked else lanes - active, bool(word & 0x40))


def word_of(op: Op) -> int:
    return (op.kind | op.fused << 4 | op.scattered << 5 | op.serial << 6 | op.element << 8
            | op.lanes << 16 | (ACTIVE_UNKNOWN if op.masked else op.lanes - op.off) << 32)
