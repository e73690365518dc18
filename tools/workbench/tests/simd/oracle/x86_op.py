# SPDX-License-Identifier: GPL-2.0
"""What an x86 instruction computes, going by its text. Mnemonics are without their "v"."""

import re

from .verdict import Isa, Kind, Op, Verdict
from .x86 import split, width_of

SIZES = {
    "b": 8, "w": 16, "d": 32, "q": 64, "ph": 16, "sh": 16, "bf16": 16, "ps": 32, "ss": 32,
    "pd": 64, "sd": 64, "dq": 32, "qq": 64, "pi": 32, "bf8": 8, "hf8": 8, "ib": 8, "iub": 8,
}
MEMORY = {"word": 16, "dword": 32, "qword": 64, "tbyte": 80, "xword": 80}
STATE = re.compile(r"f?x(save|rstor)\w*|v?(ld|st)mxcsr")
# Mnemonics whose last letters do not name the type of the result.
ELEMENTS = [(re.compile(pattern), bits) for pattern, bits in (
    (r"p(s[lr]ldq|alignr|perm)|gf2p8.*|maskmov(q|dqu)|punpck.bw|pmovmskb", 8),
    (r"punpck.wd", 16),
    (r"p4?dp.*|pf.*|pi2f.|punpck.dq|movs[lh]dup", 32),
    (r"psadbw|punpck.qdq|pclmul.*|pmacs+dq[lh]|movddup|pmulu?dq|ph(add|sub)u?dq", 64),
)]
BITWISE = re.compile(r"p?(andn?|x?or)(p[sd]|[dq])?|pternlog.|ptest|testp[sd]|pcmov")
# These move a register, or a large part of one, whatever is in it.
WHOLE = re.compile(r"mov([aulh]p[sd]|hlps|lhps|nt(p[sd]|dqa?|q)|dq.*|q2dq|rs.)|lddqu|perm2.128"
                   r"|(broadcast|insert|extract|shuf)[fi]\d.*")
KINDS = [(re.compile(pattern), kind) for pattern, kind in (
    (r"(aes|sha|sm[34]|pclmul|gf2p8|loadiwkey|encodekey).*", Kind.CRYPTO),
    (r"(cmp|u?com[ix]|fpclass|pfcmp|p2intersect|pshufbitqmb).*", Kind.OTHER),
    (r"(p?mov|p?maskmov|lddqu|p?broadcast|pinsr|insert[fip]|pextr|extract|p?expand|p?compress"
     r"|p?gather|p?scatter).*", Kind.LOAD),
    (r"(cvt|bcst|p?unpck|pack|p?shuf|p?perm|p?blend|p?align|pswapd|insertq|extrq|pf2i"
     r"|pi2f|ps[lr]ldq).*", Kind.MOVE),
    (r"p[^f].*|m?psadbw|dbpsadbw", Kind.INT),
)]
FUSED = re.compile(r"4?fn?m(add|sub).*|fc?maddc.h|p4?dp.*|dp.*|pmadd.*|pma[cd]c?s.*")


def _x87(name: str, operands: str) -> Op:
    if re.fullmatch(r"fn?(nop|init|clex|[ls][dt](cw|sw|env)|save|rstor|freep?|(in|de)cstp)", name):
        return Op(Kind.OTHER)
    if re.match(r"f[iu]?com|ftst|fxam", name):
        return Op(Kind.OTHER, 80, 1)
    if re.match(r"f[ib]?st", name) and "ptr" in operands:
        return Op(Kind.STORE, MEMORY[operands.split()[0]], 1)
    if re.match(r"f[ib]?ld|fst|fxch|fcmov", name):
        return Op(Kind.LOAD if "ptr" in operands else Kind.MOVE, 80, 1)
    return Op(Kind.FP, 80, 1)


def _tile(name: str) -> Op:
    if re.match(r"t(dp|cmm|mmul|op)", name):
        return Op(Kind.FP if name.endswith("ps") else Kind.INT, 32, fused=True)
    for start, kind in (("tileload", Kind.LOAD), ("tilestore", Kind.STORE), ("tilemov", Kind.MOVE),
                        ("tcvt", Kind.MOVE), ("bsrmov", Kind.MOVE)):
        if name.startswith(start):
            return Op(kind)
    return Op(Kind.OTHER)


def _element(name: str) -> int:
    for pattern, bits in ELEMENTS:
        if pattern.fullmatch(name):
            return bits
    if found := re.search(r"(?:dq[au]|[fi])(8|16|32|64)(x\d)?$|pmov(.)2m", name):
        return int(found[1]) if found[1] else SIZES[found[3]]
    integer = name[0] == "p" and not re.fullmatch(r"perm.*p[sd]", name)
    found = re.search("[bwdq]$" if integer else "(bf16|[ps][sdh]|[bwdq])$", name)
    return SIZES[found[0]] if found else 0


def _conversion(name: str, operands: list[str]) -> tuple[int, int]:
    """The result's element, and how many of them the narrower side has room for."""
    found = re.fullmatch(r"(?:cvtt?|bcst)(?:ne)?(2?)(?:[eo]|bias)?u?(\w+?)2u?([a-z]\w*)", name)
    assert found, name
    pair, source, result = found.groups()
    if result in ("si", "sis"):
        return (64 if re.fullmatch(r"r\w*[^d]", operands[0]) else 32), 1
    element = SIZES.get(result) or SIZES[result[:-1]]
    if result in ("ss", "sd", "sh"):
        return element, 1
    if "pi" in (source, result):
        return element, 2
    widest = width_of(", ".join(operands))
    return element, widest // (element if pair else max(element, SIZES[source]))


def _lanes(name: str, operands: list[str], element: int, flags: Verdict) -> int:
    if not flags.isa or re.fullmatch(r"(mov|pinsr|pextr)[bwdq]|(insert|extract)ps", name):
        return 1
    if found := re.fullmatch(r"pmov(?:u?s)?([wdq])[bwd]", name):
        return flags.width // SIZES[found[1]]
    if found := re.fullmatch(r"p?(?:gather|scatter)([dq])\w+", name):
        return flags.width // max(SIZES[found[1]], element)
    return (width_of(operands[0]) if name.startswith("extract") else flags.width) // element


def judge(text: str, flags: Verdict) -> Op:
    mnemonic, rest = split(text)
    name, operands = mnemonic.removeprefix("v"), rest.split(", ")
    masked = "{k" in rest or flags.predicated

    if STATE.fullmatch(mnemonic) or re.match(r"k|vzero|f?emms|v?pcmp[ei]str", mnemonic):
        return Op(Kind.OTHER)
    if re.match(r"(gather|scatter)pf", name):
        return Op(Kind.OTHER, masked=True)
    if flags.isa == Isa.AMX:
        return _tile(name)
    if mnemonic[0] == "f":
        return _x87(name, rest)
    if not flags.isa and not re.search(r"\bxmm\d", rest) and \
            not re.match(r"cvt|encodekey|fpclass", name):
        return Op(Kind.NONE)

    kind = next((kind for pattern, kind in KINDS if pattern.fullmatch(name)), Kind.FP)
    if BITWISE.fullmatch(name):
        kind = Kind.INT
    elif kind == Kind.LOAD and ("ptr" in operands[0] or re.fullmatch(r"maskmov(q|dqu)", name)):
        kind = Kind.STORE
    elif kind == Kind.LOAD and "ptr" not in rest:
        kind = Kind.MOVE

    if re.match(r"cvt|bcst", name):
        return Op(kind, *_conversion(name, operands), masked=masked)
    untyped = BITWISE.fullmatch(name) or WHOLE.fullmatch(name) or kind == Kind.CRYPTO
    whole_mmx = name == "movq" and all(re.match(r"mm|qword", operand) for operand in operands)
    if (untyped and not masked) or whole_mmx or name in ("insertq", "extrq"):
        return Op(kind)
    element = _element(name)
    return Op(kind, element, _lanes(name, operands, element, flags), bool(FUSED.fullmatch(name)),
              bool(re.match(r"p?(gather|scatter)", name)), masked)
