# SPDX-License-Identifier: GPL-2.0
"""What an x86 instruction is, going by its text in Intel syntax."""

import itertools
import re
from collections.abc import Callable, Iterator

from .verdict import SCALAR, Isa, Verdict

PREFIXES = re.compile(
    r"^(?:(?:[c-gs]s|data(?:16|32)|addr(?:16|32)|lock|rep\w*|bnd|notrack|xacquire|xrelease"
    r"|rex64|\{[\w ]+\})(?:\s+|$))*"
)
PREFIX_BYTES = bytes.fromhex("26 2e 36 3e 64 65 66 67 f0 f2 f3")
REX_BYTES = bytes(range(0x40, 0x50))
EVEX, VEX_AND_XOP = 0x62, (0xC4, 0xC5, 0x8F)

BITS = {"mm": 64, "xmm": 128, "ymm": 256, "zmm": 512, "word": 16, "dword": 32, "qword": 64}
ONE_VALUE = re.compile(
    r"(?!v?p|vbroadcast|vmovrs)\w+s[sdh]|v?cvtt?s[sdh]2\w+|vcomisbf16|v?mov[dq]|vmovw"
)
LANES_SELECTED = re.compile(r"v?p?maskmov\w+|vp?gather\w+")


def split(text: str) -> tuple[str, str]:
    """The mnemonic and the operands."""
    mnemonic, _, operands = PREFIXES.sub("", text).partition(" ")
    return mnemonic, operands.partition("#")[0].strip()


def width_of(operands: str) -> int:
    sizes = [BITS[name] for name in re.findall(r"\b([xyz]?mm)\d", operands)]
    sizes += [BITS[name] for name in re.findall(r"\b([xyz]mm)word", operands)]
    if spread := re.search(r"\b([dq]?word) ptr .*\{1to(\d+)\}", operands):
        sizes.append(BITS[spread[1]] * int(spread[2]))
    return max(sizes, default=0)


def judge(code: bytes, text: str) -> Verdict | None:
    """None if the disassembler saw only prefixes."""
    mnemonic, operands = split(text)
    if not mnemonic:
        return None
    # The text of an EVEX instruction on XMM or YMM registers can be that of a VEX one.
    escape = code.lstrip(PREFIX_BYTES).lstrip(REX_BYTES)[:1] or b"\0"
    width = width_of(operands)
    predicated = "{k" in operands or bool(LANES_SELECTED.fullmatch(mnemonic))

    if re.search(r"\b(?:tmm|bsr)\d", operands) or "tile" in mnemonic:
        return Verdict(Isa.AMX, 0, False)
    if mnemonic.startswith("k"):
        return Verdict(Isa.AVX512, 0, False)
    if mnemonic.startswith("vzero"):
        return Verdict(Isa.AVX, 0, False)
    if mnemonic.endswith("emms"):
        return Verdict(Isa.MMX, 64, False)
    if re.match(r"v(gather|scatter)pf", mnemonic):
        return Verdict(Isa.AVX512, 512, True)
    # These have XMM operands that the text leaves out, or shows as memory.
    if re.fullmatch(r"cvtt?p[sd]2pi|aes\w+wide\w+", mnemonic):
        return Verdict(Isa.SSE, 128, False)
    if width == 64:
        return Verdict(Isa.MMX, 64, predicated)
    if not re.search(r"\b(?:[xyz]mm|k)\d", operands) or ONE_VALUE.fullmatch(mnemonic):
        return SCALAR
    isa = Isa.AVX512 if escape[0] == EVEX else Isa.AVX if escape[0] in VEX_AND_XOP else Isa.SSE
    return Verdict(isa, width, predicated)


def is_misread(code: bytes, read: Callable[[bytes], str]) -> bool:
    """LLVM looks past a prefix that makes an opcode undefined, and allows an escape after REX2."""
    body = code.lstrip(PREFIX_BYTES + REX_BYTES)
    if not body or re.match(b"\xd5[\0-\x7f]\x0f", body):
        return True
    if body[0] in (EVEX, 0xC4) and len(body) > 3:
        plain = bytes((*body[:2], body[2] & ~3, *body[3:]))
    elif body[0] == 0xC5 and len(body) > 2:
        plain = bytes((body[0], body[1] & ~3, *body[2:]))
    elif body[0] in (0x0F, 0xD5):
        plain = bytes(byte for byte in code[:-len(body)] if byte not in b"\x66\xf2\xf3") + body
    else:
        return False
    return plain != code and split(read(plain)) == split(read(code))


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
        # 128 bits; 256 under a mask; 512 without and with one; broadcast or rounding.
        for number, last in itertools.product((1, 2, 3, 5, 6), b"\x08\x29\x48\x49\x38"):
            yield bytes((EVEX, 0xF0 | number, w | 0x7C | pp, last))
        for number in (4, 7):
            yield bytes((EVEX, 0xF0 | number, w | 0x7C | pp, 0x08))


def sweep() -> Iterator[bytes]:
    """Every opcode, between registers and with a memory operand."""
    for head, opcode in itertools.product(_heads(), range(256)):
        # Gathers and tiles want three different registers, and some opcodes want ModRM.reg 0.
        for operands in (b"\xd1", b"\x14\x08", b"\xc0", b"\0"):
            # As an immediate this will do for any instruction, and in 3DNow! it is pfadd.
            yield head + bytes((opcode,)) + operands + b"\x9e" * 8
    # x87 and the groups take more than one opcode's worth from ModRM.
    groups = [bytes.fromhex(head + opcode) for opcode in ("71", "72", "73", "ae", "c7")
              for head in ("0f", "660f", "f30f", "c5f8", "c5f9", "62f17d48", "62f1fd49")]
    prefetches = map(bytes.fromhex, ("62f27d49c6", "62f27d49c7", "62f2fd49c6", "62f2fd49c7"))
    for head, modrm in itertools.product(
        (*(bytes((n,)) for n in range(0xD8, 0xE0)), *groups, *prefetches), range(256)
    ):
        yield head + bytes((modrm,)) + b"\x08" * 6
    for suffix in range(256):
        yield bytes((0x0F, 0x0F, 0xC1, suffix))


def sweep_32_bit() -> Iterator[bytes]:
    """Without VEX.W and EVEX.W, which LLVM misreads outside 64-bit mode."""
    return (code for code in sweep() if code[0] not in (EVEX, 0xC4) or code[2] < 0x80)


def newer() -> Iterator[tuple[bytes, str]]:
    """ACE, which LLVM 22 lacks, with the encodings that its successor and Xbyak give it."""
    none, p66, pf3, pf2 = range(4)
    outer = "tmm2, zmm0, zmm1"
    for number, w, pp, opcode, text in (
        (2, 0, pf3, 0x5C, f"top2bf16ps {outer}"),
        (2, 0, none, 0x5E, f"top4buud {outer}"),
        (2, 0, p66, 0x5E, f"top4busd {outer}"),
        (2, 0, pf3, 0x5E, f"top4bsud {outer}"),
        (2, 0, pf2, 0x5E, f"top4bssd {outer}"),
        (3, 0, none, 0x8D, f"top4mxbf8ps {outer}, 0"),
        (3, 0, p66, 0x8D, f"top4mxhf8ps {outer}, 0"),
        (3, 0, pf3, 0x8D, f"top4mxhbf8ps {outer}, 0"),
        (3, 0, pf2, 0x8D, f"top4mxbhf8ps {outer}, 0"),
        (3, 0, pf2, 0x8F, f"top4mxbssps {outer}, 0"),
        (2, 1, p66, 0x4A, "tilemovrow tmm2, zmm1, eax"),
        (2, 1, p66, 0x4B, "tilemovcol tmm2, zmm1, eax"),
        (3, 1, p66, 0x07, "tilemovrow tmm2, zmm1, 0"),
        (3, 1, p66, 0x2F, "tilemovcol tmm2, zmm1, 0"),
        (6, 1, none, 0x95, "bsrmovf bsr0, zmm0, zmm1"),
        (6, 1, pf3, 0x95, "bsrmovl bsr0, zmm1"),
        (6, 0, pf3, 0x95, "bsrmovl zmm1, bsr0"),
        (6, 1, pf2, 0x95, "bsrmovh bsr0, zmm1"),
        (6, 0, pf2, 0x95, "bsrmovh zmm1, bsr0"),
    ):
        modrm = 0xC1 if "bsr0" in text else 0xD1
        yield bytes((EVEX, 0xF0 | number, w << 7 | 0x7C | pp, 0x48, opcode, modrm, 0)), text
    yield bytes.fromhex("c4e2fb49c0"), "bsrinit bsr0"
