# SPDX-License-Identifier: GPL-2.0
"""`make simd-rules`: write arm64's perf_simd_op_rules.h from what LLVM's text says.

Each form of instruction is sampled a few times, with all words that are one bit away. Rules
are then chosen one at a time, each to cover the most samples that are left and to get none wrong.
"""

import ctypes
import functools
import math
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ....base import tap
from ....base.machines import Machine
from ....base.process import say, write_if_changed
from ....base.target import ROOT, Target
from ....build import host_c
from ... import fuzz
from . import arm64, arm64_op
from .llvm import Disassembler
from .verdict import Kind, word_of

RULES = ROOT / "arch/arm64/kernel/perf_simd_op_rules.h"
READER = RULES.with_name("perf_simd_op.c")
# Each table, and the top bytes of its instructions.
TABLES = {
    "sve_integer": "04", "sve_permute": "05", "ldst_structures": "0c 4c", "ldst_lanes": "0d 4d",
    "asimd_signed": "0e 4e", "asimd_indexed": "0f 2f 4f 6f", "ldst_literal": "1c 5c 9c",
    "ldst_ordered": "1d 5d 9d dd", "fp": "1e 9e", "fp_fused": "1f", "sve_compare": "24",
    "sve_predicate": "25", "ldst_pair": "2c 2d 6c 6d ac ad ec ed", "asimd_unsigned": "2e 6e",
    "ldst_register": "3c 3d 7c 7d bc bd fc fd", "sve2_multiply": "44", "sve2_widen_narrow": "45",
    "asimd_scalar": "5e 7e", "asimd_scalar_indexed": "5f 7f", "sve_fp_widen": "64", "sve_fp": "65",
    "sme_outer": "80 81", "sve_gather": "84 85 c4 c5", "sme_multi": "a0 a1", "sve_load": "a4 a5",
    "sme_move": "c0", "sme_vectors": "c1", "asimd_crypto": "ce", "sme_slices": "e0 e1",
    "sve_store": "e4 e5",
}
# Words of each form whose neighbours are sampled, and random ones beside each of those.
EXAMPLES, OTHERS = 4, 24
# Samples from which each rule is tried, and sets of columns for each of those.
SEEDS, FORMS = 16, 3
HEAD = """\
/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rules of perf_simd_op.c, which explains their columns. They are generated
 * from the text of LLVM's disassembler: do not edit.
 *
 * An instruction's top byte selects a table. The first matching row wins, and
 * the last row matches everything. A mask has only the bits that tell a row's
 * instructions from those of the rows below, and the comment names the commonest.
 */
"""
NUMBERS = re.compile(r"(?<=[ {\[,])([a-z]*)\d+|#\S*|\d+(?=[\]:,])")


class Sample(NamedTuple):
    word: int
    governed: bool
    op: int
    mnemonic: str


class Form(NamedTuple):
    """The columns of a rule that give the lanes."""

    element: str
    span: str
    scale: str
    pred: str


@functools.cache
def _forms() -> list[Form]:
    """All that the reader's enums allow, the plainest first."""
    enums = READER.read_text().partition("struct op_rule")[0]
    names = [re.findall(rf"\b{prefix}_(\w+)(?=,| = )", enums)
             for prefix in ("EL", "SPAN", "SCALE", "PRED")]
    return sorted(map(Form._make, product(*names)),
                  key=lambda form: (form.pred != "ANY", form.scale != "X1"))


def _explore(llvm: Disassembler, top: int) -> Iterator[Sample]:
    """Instructions with this top byte."""
    rng = random.Random(top)
    texts: dict[int, str] = {}
    shapes: set[str] = set()
    todo: list[int] = []

    def shape(word: int, keep: bool = True) -> str:
        """Its text without the numbers. The first word of each is kept, and explored."""
        text = texts.get(word) or llvm.first(word.to_bytes(4, "little"))[1]
        found = text and NUMBERS.sub(r"\1", text.partition("//")[0])
        if is_new := bool(found) and found not in shapes:
            shapes.add(found)
            todo.append(word)
        if found and (keep or is_new):
            texts[word] = text
        return found

    # Instructions without registers have zeros in their place, and random words miss them.
    for high in range(top << 24, top + 1 << 24, 1 << 10):
        shape(high, keep=False)
        shape(high | rng.getrandbits(10), keep=False)
    for word in todo:
        own = shape(word)
        for _ in range(EXAMPLES):
            free = sum(1 << bit for bit in range(24) if shape(word ^ 1 << bit) == own)
            # With fewer, a rule could tell two forms apart by their register numbers.
            others = [word ^ rng.getrandbits(24) & free for _ in range(OTHERS)]
            word = [word, *(other for other in others if shape(other) == own)][-1]

    for word, text in texts.items():
        flags = arm64.judge(word.to_bytes(4, "little"), text)
        yield Sample(word, flags.predicated, word_of(arm64_op.judge(text, flags)), text.split()[0])


def _reader(target: Target) -> ctypes.CDLL:
    """The kernel's own code, so that a rule means here what it will mean there."""
    library = target.patched().dir / "oracle/rules/reader.so"
    write_if_changed(library.with_name("generated") / "forms.h", "".join([
        f"#define VL {arm64_op.VL}\nstatic const u64 predicates[][2] = {{",
        *(f"{{ {bits % 2**64}U, {bits >> 64} }},\n" for bits in arm64_op.PREDICATES),
        "};\nstatic const struct op_rule forms[] = {",
        *(f"UNDER(0, 0, NONE, {', '.join(form)}),\n" for form in _forms()), "};\n"]).encode())
    host_c.build(target, replace(fuzz.recipe("arm64_simd"), sources=["tools/lib/hweight.c"]),
                 library, "-shared", "-fPIC", Path(__file__).with_suffix(".c"))
    return ctypes.CDLL(str(library))


def _as_set(digits: bytes) -> int:
    """A set of samples is a number, with a bit for each."""
    return int(digits[::-1], 2)


def _narrow(word: int, agree: list[int], good: int, bad: int) -> tuple[int, int]:
    """A mask under which word differs from all bad samples, and the good ones that it keeps."""
    def gain(bit: int) -> float:
        kept, wrong = (left_good & agree[bit]).bit_count(), (left_bad & agree[bit]).bit_count()
        return kept * (math.log(kept / (kept + wrong)) - before) if wrong < count else -math.inf

    def matching(samples: int, some: list[int]) -> int:
        return functools.reduce(lambda left, bit: left & agree[bit], some, samples)

    bits: list[int] = []
    while left_bad := matching(bad, bits):
        left_good, count = matching(good, bits), left_bad.bit_count()
        before = math.log(left_good.bit_count() / (left_good.bit_count() + count))
        bits.append(max(reversed(range(32)), key=gain))
    for bit in reversed(bits.copy()):
        if not matching(bad, [other for other in bits if other != bit]):
            bits.remove(bit)
    return sum(1 << bit for bit in bits), matching(good, bits)


def _row(mask: int, seed: Sample, form: Form, covered: list[Sample]) -> str:
    kind = Kind(seed.op & 0xF).name
    does = {0x10: f"{kind}_FUSED", 0x20: "GATHER" if kind == "LOAD" else "SCATTER",
            0x40: f"{kind}_SERIAL"}.get(seed.op & 0x70, kind)
    macro, columns = ("PLAIN", 0) if form.element == "UNTYPED" else \
        ("TYPED", 3) if form.pred == "ANY" else ("UNDER", 4)
    fields = ", ".join([f"{mask:#010x}", f"{seed.word & mask:#010x}", does, *form[:columns]])
    row = f"\t{macro}({fields}),"
    row += "\t" * max(1, 9 - len(row.expandtabs()) // 8)
    names = [name for name, _ in Counter(each.mnemonic for each in covered).most_common(3)]
    while len(f"{row}/* {', '.join(names)} */".expandtabs()) > 100:
        names.pop()
    return f"{row}/* {', '.join(names)} */\n"


def _fit(reader: ctypes.CDLL, samples: list[Sample]) -> Iterator[str]:
    raw = (ctypes.c_uint64 * (3 * len(samples)))(*(n for each in samples for n in each[:3]))
    ones = [_as_set(bytes(48 + (each.word >> bit & 1) for each in samples)) for bit in range(32)]
    left = (1 << len(samples)) - 1

    @functools.cache
    def right_for(form: int, does: int) -> int:
        digits = ctypes.create_string_buffer(len(samples))
        reader.samples_of(form, does, raw, len(samples), digits)
        return _as_set(digits.raw)

    def rules_of(index: int) -> Iterator[tuple[int, int, Sample, Form]]:
        seed, found = samples[index], (ctypes.c_int * len(_forms()))()
        forms = found[:reader.forms_of(raw, index, found)]
        if not forms:
            raise AssertionError(f"no rule can describe {seed}")
        goods = {form: right_for(form, seed.op & 0xFF) & left for form in forms}
        agree = [ones[bit] if seed.word >> bit & 1 else ~ones[bit] for bit in range(32)]
        for form in sorted(forms, key=lambda form: -goods[form].bit_count())[:FORMS]:
            yield *_narrow(seed.word, agree, goods[form], left ^ goods[form]), seed, _forms()[form]

    def members(some: int) -> list[int]:
        return [digit.start() for digit in re.finditer("1", bin(some)[:1:-1])]

    while left:
        todo = members(left)
        mask, covered, seed, form = max(
            (rule for index in todo[:: -(-len(todo) // SEEDS)] for rule in rules_of(index)),
            key=lambda rule: rule[1].bit_count())
        yield _row(mask, seed, form, [samples[index] for index in members(covered)])
        left ^= covered


def generate(target: Target) -> str:
    reader, llvm, text = _reader(target), Disassembler("aarch64"), HEAD
    for name, tops in TABLES.items():
        samples = [each for top in bytes.fromhex(tops) for each in _explore(llvm, top)
                   if not reader.needs_no_rule(ctypes.c_uint32(each.word))]
        rows = list(_fit(reader, samples))
        say(f"  {name}: {len(rows)} rules for {len(samples)} instructions")
        text += f"\nstatic const struct op_rule {name}[] = {{\n{''.join(rows)}}};\n"
    by_top = sorted((top, name) for name, tops in TABLES.items() for top in bytes.fromhex(tops))
    return "".join([text, "\nstatic const struct op_rule * const op_rules[256] = {\n",
                    *(f"\t[{top:#04x}] = {name},\n" for top, name in by_top), "};\n"])


def write(target: Target) -> None:
    write_if_changed(RULES, generate(target).encode())


def check(target: Target, _: Machine) -> list[tap.Case]:
    return [tap.judged("the rules are the generator's", generate(target) == RULES.read_text(),
                       "`make simd-rules` changes them")]
