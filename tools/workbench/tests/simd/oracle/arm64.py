# SPDX-License-Identifier: GPL-2.0
"""What an A64 instruction is, going by its text."""

import random
import re
from collections.abc import Iterator

from .verdict import SCALAR, Isa, Verdict

ELEMENT_BITS = {"b": 8, "h": 16, "s": 32, "d": 64, "q": 128}
SME_WITHOUT_ZA = re.compile(r"rdsvl|adds[vp]l")
# The top bytes of SME2 instructions whose text, without ZA, looks like SVE.
SME2_ON_VECTORS = (0xA1, 0xC1)
SVE_WITHOUT_VECTOR = re.compile(
    r"(?:cnt|(?:[su]q)?(?:inc|dec))[bhwd]|rdvl|add[vp]l|cterm(?:eq|ne)|setffr"
)
# Their predicate registers are data or results, and govern nothing.
UNGOVERNED = re.compile(
    r"while\w+|ptrue|ptrues|pfalse|ldr|str|punpk\w+|rev|(?:zip|uzp|trn)[12]"
    r"|(?:[su]q)?(?:inc|dec)p|wrffr|pext|pmov"
)
SWEEP_WORDS = 300_000


def _asimd(mnemonic: str, operands: str) -> Verdict:
    whole = [
        int(count) * ELEMENT_BITS[size]
        for count, size in re.findall(r"\bv\d+\.(\d+)([bhsdq])\b(?!\[)", operands)
    ]
    if re.search(r"\bq\d", operands):
        whole.append(128)
    if whole:
        return Verdict(Isa.ASIMD, max(64, *whole), False)
    # Moving a lane treats the register as a vector; multiplying a scalar by one does not.
    if re.search(r"\bv\d+\.", operands) and not re.search(r"ml[as]|mul", mnemonic):
        return Verdict(Isa.ASIMD, 128, False)
    return SCALAR


def judge(code: bytes, text: str) -> Verdict:
    mnemonic, _, operands = text.partition(" ")
    operands = operands.partition("//")[0]
    governed = bool(re.search(r"\bpn?\d", operands)) and not UNGOVERNED.fullmatch(mnemonic)
    if mnemonic.startswith("rdffr"):
        governed = "/z" in operands
    if mnemonic == "cntp":
        governed = "pn" not in operands

    if mnemonic in ("msr", "mrs", "smstart", "smstop"):
        return SCALAR
    if re.search(r"\bz[at]", operands) or mnemonic == "zero" or SME_WITHOUT_ZA.fullmatch(mnemonic):
        return Verdict(Isa.SME, 0, governed)
    if code[3] in SME2_ON_VECTORS:
        return Verdict(Isa.SME, 0, governed)
    if re.search(r"\b(?:z|pn?)\d", operands) or SVE_WITHOUT_VECTOR.fullmatch(mnemonic):
        return Verdict(Isa.SVE, 0, governed)
    return _asimd(mnemonic, operands)


def sweep() -> Iterator[bytes]:
    """Random words, the same each time, from the groups that hold any vector instruction."""
    rng = random.Random(1)
    for _ in range(SWEEP_WORDS):
        group = rng.choice((0x0, 0x2, 0x2, 0x6, 0x7, 0x7, 0xE, 0xF))
        yield (rng.getrandbits(32) & ~(0xF << 25) | group << 25).to_bytes(4, "little")
