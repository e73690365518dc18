# SPDX-License-Identifier: GPL-2.0
"""What an x86 instruction is, going by its text in Intel syntax."""

import itertools
import re
from collections.abc import Iterator

from .verdict import SCALAR, Isa, Verdict

PREFIXES = re.compile(
    r"^(?:(?:[c-gs]s|data(?:16|32)|addr(?:16|32)|lock|rep\w*|bnd|notrack|xacquire|xrelease"
    r"|rex[.\w]*|\{\w+\})(?:\s+|$))*"
)
# objdump's marks, one of which a compare's predicate may split; and a prefix that is #UD.
INVALID = re.compile(r"bad[)}]|\{ba\w+d\}|^repn?z pmovmskb")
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
    if not mnemonic or mnemonic.startswith(".") or INVALID.search(text):
        return None
    operands = re.split(r"[#<]", operands)[0]
    # The text of an EVEX instruction on XMM or YMM registers can be that of a VEX one.
    escape = code.lstrip(PREFIX_BYTES).lstrip(REX_BYTES)[:1] or b"\0"
    width = _width(operands)
    predicated = "{k" in operands or bool(LANES_SELECTED.fullmatch(mnemonic))

    if re.search(r"\btmm\d", operands) or "tile" in mnemonic:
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
    for prefix, escape in itertools.product(
        ("", "66", "f3", "f2", "662e"), ("", "0f", "0f38", "0f3a")
    ):
        yield bytes.fromhex(prefix + escape)
    for w, pp in itertools.product((0, 0x80), range(4)):
        for (lead, number), length in itertools.product(
            ((0xC4, 1), (0xC4, 2), (0xC4, 3), (0x8F, 8), (0x8F, 9), (0x8F, 10)), (0, 4)
        ):
            if lead == 0xC4 or not pp:
                yield bytes((lead, 0xE0 | number, w | 0x78 | length | pp))
        # 128 bits; 256 under a mask; 512; broadcast or rounding.
        for number, last in itertools.product((1, 2, 3, 5, 6), (0x08, 0x29, 0x48, 0x38)):
            yield bytes((EVEX, 0xF0 | number, w | 0x7C | pp, last))


def sweep() -> Iterator[bytes]:
    """Every opcode, between registers and with a memory operand."""
    for head, opcode, modrm in itertools.product(_heads(), range(256), (b"\xd1", b"\x14\x08")):
        yield head + bytes((opcode,)) + modrm
