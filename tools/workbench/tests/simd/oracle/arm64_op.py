# SPDX-License-Identifier: GPL-2.0
"""What an A64 instruction computes, going by its text."""

import random
import re
from typing import NamedTuple

from .arm64 import ELEMENT_BITS
from .verdict import Isa, Kind, Op, Verdict

# With a factor of 5, lanes that go by the vector length are unlike any others.
VL = 640
PREDICATES = [random.Random(n).getrandbits(VL // 8) for n in range(16)]

NO_VECTOR = re.compile(r"(cnt|([su]q)?(inc|dec))[bhwd]|rds?vl|adds?[vp]l|cterm..")
BITWISE = re.compile(r"and|bic|or[rn]|eor3?|eon|mvn|not|n?bsl([12]n)?|bi[tf]|bcax")
KINDS = [(re.compile(pattern), kind) for pattern, kind in (
    (r"(aes|sha[125]|sm[34]|pmul|pmlal|rax1).*", Kind.CRYPTO),
    (r"(ld|st)b?f(add|max|min).*", Kind.FP),
    (r"ld.*", Kind.LOAD),
    (r"st(?!mopa).*", Kind.STORE),
    (r"(fc?cmp|fcm(eq|g[et]|l[et]|ne|uo)|fac[gl]).*", Kind.OTHER),
    (r"([fpsu]?mov|mvni|dup|ins|zip|uzp|trn|tb[lx]|ext|rev|([su]q)?xtu?n|[su]xt|[su]unpk|f?c?sel"
     r"|splice|compact|expand|c?last|luti|(b?f[12j]?|[su]q?)cvt).*", Kind.MOVE),
    (r"b?f.*", Kind.FP),
)]
FUSED = re.compile(r".*(ml[as]|dot|mop).*|f?n?m(ad|sb|add|sub|adpt)|fr(ecp|sqrt)s|ftmad")
REDUCES = re.compile(r"([suf]?(add|addl|max|min|maxnm|minnm)|and|e?or)q?v|fadda")


class Elements(NamedTuple):
    bits: int
    number: int
    # It names the whole of a register, or of several.
    whole: bool = True


def _registers(operand: str) -> int:
    numbers = [int(n) for n in re.findall(r"\b[vz](\d+)", operand)]
    return (numbers[1] - numbers[0]) % 32 + 1 if " - " in operand else len(numbers)


def _elements(operand: str) -> Elements | None:
    if re.fullmatch(r"[bhsdq]\d+", operand):
        return Elements(ELEMENT_BITS[operand[0]], 1, False)
    found = re.match(r"[{ ]*(v|za|z)\d*[hv]?\.(\d*)([bhsdq])", operand)
    if not found:
        return None
    bits = ELEMENT_BITS[found[3]]
    if found[1] == "v":
        return Elements(bits, _registers(operand) * int(found[2] or 1), operand[-1] != "]")
    if found[1] == "z":
        return Elements(bits, _registers(operand) * VL // bits)
    if "[" not in operand:
        return Elements(bits, (VL // bits) ** 2)
    first, last = (re.findall(r"(\w+):(\w+)", operand) or [("0", "0")])[0]
    groups = int((re.findall(r"vgx(\d)", operand) or [1])[0])
    return Elements(bits, (int(last, 0) - int(first, 0) + 1) * groups * VL // bits)


def _result(name: str, kind: Kind, operands: list[str]) -> Elements | None:
    """None if the instruction has no type."""
    first, *others = map(_elements, operands)
    sources = [found for found in others if found]
    if kind in (Kind.LOAD, Kind.STORE):
        if not first or operands[0][0] == "q":
            return None
        if stored := re.fullmatch(r"st(?:nt)?\d([bhwdq])", name):
            return Elements(ELEMENT_BITS[stored[1].replace("w", "s")], first.number)
        return first
    if REDUCES.fullmatch(name) or (name.endswith("p") and first and not first.whole and sources):
        return sources[-1]
    if operands[0][0] in "wx" and sources:
        return Elements(sources[0].bits if "cvt" not in name else 32 << (operands[0][0] == "x"), 1)
    if not first:
        return sources[0] if sources and kind != Kind.MOVE else None
    if sources and sources[0].whole and not operands[0].startswith("za"):
        return Elements(first.bits, min(first.number, sources[0].number))
    return first


def _is_untyped(name: str, kind: Kind, operands: list[str], governed: bool) -> bool:
    if kind == Kind.CRYPTO or name in ("movi", "mvni", "dupm"):
        return True
    copies = name == "mov" and (operands[-1][0] == "#" or all(
        re.fullmatch(r"v\d+\.\d+b|z\d+\.d", operand) for operand in operands))
    return not governed and bool(copies or BITWISE.fullmatch(name))


def _on(register: int, bits: int) -> int:
    return sum(PREDICATES[register] >> byte & 1 for byte in range(0, VL // 8, bits // 8))


def _counted(register: int, bits: int, lanes: int) -> int:
    """The Arm ARM's CounterToPredicate(), a lane at a time."""
    counter = PREDICATES[register] & 0xFFFF
    size = counter & -counter & 0xF
    if not size:
        return 0
    count = counter % (2 << (VL // 2 - 1).bit_length()) // (2 * size)
    return sum(byte % size == 0 and (byte // size < count) != bool(counter >> 15)
               for byte in range(0, lanes * bits // 8, bits // 8))


def _active(name: str, operands: list[str], result: Elements) -> int | None:
    governing = [(found[1], int(found[2])) for operand in operands[1:]
                 if (found := re.fullmatch(r"(pn?)(\d+)(/[mz])?", operand))]
    (form, register), *second = governing
    if result.number == 1 or re.fullmatch(r"ld1r[qo].", name):
        return None
    if second:
        source = _elements(operands[-1])
        if not source or source.bits != result.bits:
            return None
        return _on(register, result.bits) * _on(second[0][1], result.bits)
    vectors = max(1, _registers(operands[0]))
    bits = VL * vectors // result.number
    if form == "pn":
        return _counted(register, bits, result.number)
    return vectors * _on(register, bits)


def judge(text: str, flags: Verdict) -> Op:
    name, _, rest = text.partition(" ")
    operands = re.findall(r"(?:\{[^}]*\}|\[[^]]*\]|[^,])+", rest.partition("//")[0])
    operands = [operand.strip() for operand in operands]
    has_vector = any(map(_elements, operands))

    if flags.isa == Isa.NONE and (not has_vector or name in ("msr", "mrs", "sys", "sysl")):
        return Op(Kind.NONE)
    if NO_VECTOR.fullmatch(name) and not has_vector:
        return Op(Kind.NONE)
    if name == "zero" or not (has_vector or re.match(r"ldr|str|movprfx|movt|pmov", name)):
        return Op(Kind.OTHER, masked=flags.predicated)

    kind = next((kind for pattern, kind in KINDS if pattern.fullmatch(name)), Kind.INT)
    result = _result(name, kind, operands)
    if not result or _is_untyped(name, kind, operands, flags.predicated):
        return Op(kind)
    active = _active(name, operands, result) if flags.predicated else result.number
    return Op(kind, result.bits, result.number,
              fused=kind in (Kind.FP, Kind.INT) and bool(FUSED.fullmatch(name)),
              scattered=bool(re.search(r"\[[^]]*\bz\d", operands[-1])) and name != "adr",
              masked=active is None, off=0 if active is None else result.number - active,
              serial=name == "fadda")
