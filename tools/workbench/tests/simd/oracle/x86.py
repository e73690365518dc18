# SPDX-License-Identifier: GPL-2.0
"""What an x86 instruction is, going by its text in Intel syntax."""

import itertools
import re
from collections.abc import Iterator

from .verdict import SCALAR, Isa, Verdict

PREFIXES = re.compile(
    r"^(?:(?:[c-gs]s|data(?:16|32)|addr(?:16|32)|lock|rep\w*|bnd|notrack|xacquire|xrelease"
    r"|rex[.\w]*|\{[\w ]+\})(?:\s+|$))*"
)
# objdump's marks, one of which a compare's predicate may split; and a prefix that is #UD.
INVALID = re.compile(r"bad[)}]|\{ba\w+d\}|^repn?z pmovmskb")
# objdump 2.44 gives 3DNow! XMM registers after a 66, and mixes up the VEX maps 5 and 7.
MISREAD = re.compile(r"66(?:2e)?(?:0f|d590)0f|c4e5..f6|c4e7..f[9d]")
PREFIX_BYTES = bytes.fromhex("26 2e 36 3e 64 65 66 67 f0 f2 f3")
REX_BYTES = bytes(range(0x40, 0x50))
EVEX, VEX_AND_XOP = 0x62, (0xC4, 0xC5, 0x8F)

BITS = {"mm": 64, "xmm": 128, "ymm": 256, "zmm": 512, "word": 16, "dword": 32, "qword": 64}
ONE_VALUE = re.compile(
    r"(?!v?p|vbroadcast|vmovrs)\w+s[sdh]|v?cvtt?s[sdh]2\w+|vcomisbf16|v?mov[dq]|vmovw"
)
LANES_SELECTED = re.compile(r"v?p?maskmov\w+|vp?gather\w+")


def _width(operands: str) -> int:
    sizes = [BITS[name] for name in re.findall(r"\b([xyz]?mm)\d", operands)]
    sizes += [BITS[name] for name in re.findall(r"\b([xyz]mm)word", operands)]
    if spread := re.search(r"\b([dq]?word) (?:bcst|ptr) .*\{1to(\d+)\}", operands):
        sizes.append(BITS[spread[1]] * int(spread[2]))
    return max(sizes, default=0)


def judge(code: bytes, text: str) -> Verdict | None:
    """None if the disassembler saw no instruction."""
    mnemonic, _, operands = PREFIXES.sub("", text.lower()).partition(" ")
    if mnemonic[:1] in ("", ".") or INVALID.search(text) or MISREAD.match(code.hex()):
        return None
    operands = re.split(r"[#<]", operands)[0]
    # The text of an EVEX instruction on XMM or YMM registers can be that of a VEX one.
    escape = code.lstrip(PREFIX_BYTES).lstrip(REX_BYTES)[:1] or b"\0"
    width = _width(operands)
    predicated = "{k" in operands or bool(LANES_SELECTED.fullmatch(mnemonic))

    if re.search(r"\b(?:tmm|bsr)\d", operands) or "tile" in mnemonic:
        return Verdict(Isa.AMX, 0, False)
    if mnemonic.startswith("k"):
        return Verdict(Isa.AVX512, 0, False)
    if mnemonic.startswith("vzero"):
        return Verdict(Isa.AVX, 0, False)
    if mnemonic.endswith("emms"):
        return Verdict(Isa.MMX, 64, False)
    # These have XMM operands that the text leaves out, or shows as memory.
    if re.fullmatch(r"cvtt?p[sd]2pi|aes\w+wide\w+", mnemonic):
        return Verdict(Isa.SSE, 128, False)
    if width == 64:
        return Verdict(Isa.MMX, 64, predicated)
    if not re.search(r"\b(?:[xyz]mm|k)\d", operands) or ONE_VALUE.fullmatch(mnemonic):
        return SCALAR
    isa = Isa.AVX512 if escape[0] == EVEX else Isa.AVX if escape[0] in VEX_AND_XOP else Isa.SSE
    return Verdict(isa, width, predicated)


def _heads() -> Iterator[bytes]:
    """All that can come before an opcode byte, with every length and mandatory prefix."""
    # d5 is REX2, here with and without the bit that stands for 0f.
    for prefix, escape in itertools.product(
        ("", "66", "f3", "f2", "662e"), ("", "0f", "0f38", "0f3a", "d510", "d590")
    ):
        yield bytes.fromhex(prefix + escape)
    for w, pp in itertools.product((0, 0x80), range(4)):
        for number, length in itertools.product((1, 2, 3, 5, 7), (0, 4)):
            yield bytes((0xC4, 0xE0 | number, w | 0x78 | length | pp))
        for number, length in itertools.product(() if pp else (8, 9, 10), (0, 4)):
            yield bytes((0x8F, 0xE0 | number, w | 0x78 | length))
        # 128 bits; 256 under a mask; 512; broadcast or rounding.
        for number, last in itertools.product((1, 2, 3, 5, 6), (0x08, 0x29, 0x48, 0x38)):
            yield bytes((EVEX, 0xF0 | number, w | 0x7C | pp, last))
        for number in (4, 7):
            yield bytes((EVEX, 0xF0 | number, w | 0x7C | pp, 0x08))


def sweep() -> Iterator[bytes]:
    """Every opcode, between registers and with a memory operand."""
    for head, opcode in itertools.product(_heads(), range(256)):
        # Gathers and tiles want three different registers, and some opcodes want ModRM.reg 0.
        for modrm in (b"\xd1", b"\x14\x08", *(() if head[:1] == b"\x62" else (b"\xc0", b"\0"))):
            # As an immediate this will do for any instruction, and in 3DNow! it is pfadd.
            yield head + bytes((opcode,)) + modrm + b"\x9e"


def newer() -> Iterator[tuple[bytes, str]]:
    """ACE, which binutils lacks, with the encodings that LLVM and Xbyak give it."""
    none, p66, pf3, pf2 = range(4)
    outer = "tmm2,zmm0,zmm1"
    for number, w, pp, opcode, text in (
        (2, 0, pf3, 0x5C, f"top2bf16ps {outer}"),
        (2, 0, none, 0x5E, f"top4buud {outer}"),
        (2, 0, p66, 0x5E, f"top4busd {outer}"),
        (2, 0, pf3, 0x5E, f"top4bsud {outer}"),
        (2, 0, pf2, 0x5E, f"top4bssd {outer}"),
        (3, 0, none, 0x8D, f"top4mxbf8ps {outer},0"),
        (3, 0, p66, 0x8D, f"top4mxhf8ps {outer},0"),
        (3, 0, pf3, 0x8D, f"top4mxhbf8ps {outer},0"),
        (3, 0, pf2, 0x8D, f"top4mxbhf8ps {outer},0"),
        (3, 0, pf2, 0x8F, f"top4mxbssps {outer},0"),
        (2, 1, p66, 0x4A, "tilemovrow tmm2,zmm1,eax"),
        (2, 1, p66, 0x4B, "tilemovcol tmm2,zmm1,eax"),
        (3, 1, p66, 0x07, "tilemovrow tmm2,zmm1,0"),
        (3, 1, p66, 0x2F, "tilemovcol tmm2,zmm1,0"),
        (6, 1, none, 0x95, "bsrmovf bsr0,zmm0,zmm1"),
        (6, 1, pf3, 0x95, "bsrmovl bsr0,zmm1"),
        (6, 0, pf3, 0x95, "bsrmovl zmm1,bsr0"),
        (6, 1, pf2, 0x95, "bsrmovh bsr0,zmm1"),
        (6, 0, pf2, 0x95, "bsrmovh zmm1,bsr0"),
    ):
        modrm = 0xC1 if "bsr0" in text else 0xD1
        yield bytes((EVEX, 0xF0 | number, w << 7 | 0x7C | pp, 0x48, opcode, modrm, 0)), text
    yield bytes.fromhex("c4e2fb49c0"), "bsrinit bsr0"
