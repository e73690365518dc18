# SPDX-License-Identifier: GPL-2.0
"""`make oracle`: the kernel's SIMD classifiers against LLVM's disassembler.

The classifiers see an instruction's bytes, and the oracle sees LLVM's text.
"""

import ctypes
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from ctypes import POINTER, c_bool, c_char_p, c_int, c_uint, c_uint32, c_uint64
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ....base import debian, packages, tap
from ....base.machines import ARCHES, Machine
from ....base.process import Failure, locked, output, say
from ....base.target import Target
from ....build import host_c
from ....options import Options
from ... import fuzz
from . import arm64, arm64_op, x86, x86_op
from .llvm import Disassembler
from .verdict import Isa, Op, Verdict, from_word, op_from_word

# Its arm64 libmvec and libcrypto have SVE code.
SUITE = "trixie"
PACKAGES = ("libc6", "libssl3t64")
LIBRARIES = ("libc.so.6", "libm.so.6", "libmvec.so.1", "libcrypto.so.3")
MAX_X86_INSN = 15

# simd_flags and simd_op
Classifier = Callable[[bytes], tuple[int, int]]
# An instruction's bytes and text, and how often it occurs.
Listing = Iterable[tuple[bytes, str, int]]


@dataclass(frozen=True)
class Dialect:
    debian: str
    arch: str
    triple: str
    judge: Callable[[bytes, str], Verdict | None]
    judge_op: Callable[[str, Verdict], Op]
    sweep: Callable[[], Iterator[bytes]]
    # The libraries prove nothing about an instruction set that they do not use.
    must_have: tuple[Isa, ...]
    libraries: tuple[str, ...] = LIBRARIES
    # Instructions that LLVM does not know, with their text.
    newer: tuple[tuple[bytes, str], ...] = ()


DIALECTS = (
    Dialect("amd64", "x86_64", "x86_64", x86.judge, x86_op.judge, x86.sweep,
            (Isa.SSE, Isa.AVX, Isa.AVX512), newer=tuple(x86.newer())),
    Dialect("i386", "x86_64", "i386", x86.judge, x86_op.judge, x86.sweep_32_bit,
            (Isa.MMX, Isa.SSE), tuple(name for name in LIBRARIES if "mvec" not in name)),
    Dialect("arm64", "arm64", "aarch64", arm64.judge, arm64_op.judge, arm64.sweep,
            (Isa.ASIMD, Isa.SVE)),
)


@dataclass
class Tally:
    instructions: int = 0
    # By the oracle's instruction set, those that either side calls SIMD.
    simd: Counter[Isa] = field(default_factory=Counter)
    # Disagreements, by kind.
    wrong: Counter[str] = field(default_factory=Counter)

    def case(self, name: str) -> tap.Case:
        sets = ", ".join(f"{isa.name} {n:,}" for isa, n in sorted(self.simd.items()) if isa)
        lines = [f"{self.instructions:,} instructions; {sets}; {self.wrong.total()} differ",
                 *(f"{count:7} {kind}" for kind, count in self.wrong.most_common())]
        return tap.judged(name, bool(self.simd) and not self.wrong, "\n".join(lines))


def _classifier(target: Target, dialect: Dialect, work: Path) -> Classifier:
    """The kernel's own source, built for the host."""
    library = work / "classifier.so"
    recipe = fuzz.recipe("arm64_simd" if dialect.arch == "arm64" else "x86_simd")
    host_c.build(target, recipe, library, "-shared", "-fPIC")
    loaded = ctypes.CDLL(str(library))
    op = c_uint64()
    if dialect.arch == "arm64":
        flags_of = ctypes.CFUNCTYPE(c_uint64, c_uint32)(("aarch64_simd_classify", loaded))
        reader = ctypes.CFUNCTYPE(None, c_uint, POINTER(c_uint64))
        op_of = ctypes.CFUNCTYPE(c_uint64, c_uint32, c_uint, c_bool, reader)(
            ("aarch64_simd_op", loaded))

        def copy_predicate(register: int, words: Any) -> None:
            words[1], words[0] = divmod(arm64_op.PREDICATES[register], 1 << 64)

        read_predicate = reader(copy_predicate)

        def a64(code: bytes) -> tuple[int, int]:
            word = int.from_bytes(code, "little")
            flags = flags_of(word)
            return flags, op_of(word, arm64_op.VL, from_word(flags).predicated, read_predicate)
        return a64

    classify = ctypes.CFUNCTYPE(c_uint64, c_char_p, c_int, c_bool, POINTER(c_uint64))(
        ("x86_simd_classify", loaded))

    def both(code: bytes) -> tuple[int, int]:
        op.value = 0
        flags = classify(code.ljust(2 * MAX_X86_INSN, b"\xcc"), MAX_X86_INSN,
                         dialect.debian == "amd64", ctypes.byref(op))
        return flags, op.value
    return both


def _library(dialect: Dialect, name: str) -> Path:
    root = debian.Suite(SUITE, dialect.debian).unpacked(*PACKAGES)
    found = next(root.glob(f"usr/lib/*/{name}"), None)
    if not found:
        raise Failure(f"Debian's {SUITE} has no {name} for {dialect.debian} in {root}")
    return found


def _well_read(dialect: Dialect, llvm: Disassembler, counts: Counter[tuple[bytes, str]]) -> Listing:
    def is_misread(code: bytes) -> bool:
        return dialect.arch != "arm64" and x86.is_misread(code, lambda some: llvm.first(some)[1])

    return [(code, text, n) for (code, text), n in counts.items() if text and not is_misread(code)]


def _disassemble(dialect: Dialect, binary: Path, work: Path) -> Listing:
    say(f"  disassembling {binary.name} for {dialect.debian}")
    output([f"{ARCHES[dialect.arch].cross}objcopy", "-Obinary", "-j.text", binary, work / "text"])
    text = (work / "text").read_bytes()
    llvm = Disassembler(dialect.triple)
    counts: Counter[tuple[bytes, str]] = Counter()
    at = 0
    while at < len(text):
        found = llvm.first(text[at:at + MAX_X86_INSN])
        counts[found] += 1
        at += len(found[0]) or (4 if dialect.arch == "arm64" else 1)
    return _well_read(dialect, llvm, counts)


def _sweep(dialect: Dialect) -> Listing:
    llvm = Disassembler(dialect.triple)
    return [*_well_read(dialect, llvm, Counter(map(llvm.first, dialect.sweep()))),
            *((code, text, 1) for code, text in dialect.newer)]


def _compare(dialect: Dialect, classify: Classifier, listing: Listing) -> Tally:
    tally = Tally()
    examples: dict[tuple[str, str], str] = {}
    for code, text, count in listing:
        expected = dialect.judge(code, text)
        if not expected:
            continue
        flags, op = classify(code)
        got = from_word(flags)
        tally.instructions += count
        if expected.isa or got.isa:
            tally.simd[expected.isa] += count
        for theirs, ours in ((expected, got), (dialect.judge_op(text, expected), op_from_word(op))):
            if theirs != ours:
                difference = f"LLVM {theirs}, kernel {ours}"
                example = examples.setdefault((text.split()[0], difference), f"{code.hex()} {text}")
                tally.wrong[f"{example}: {difference}"] += count
    return tally


def _results(target: Target, dialect: Dialect) -> Iterator[tap.Case]:
    packages.require("binutils", "binutils-aarch64-linux-gnu")
    work = target.patched().dir / "oracle" / dialect.debian
    seen: set[Isa] = set()
    with locked(work):
        classify = _classifier(target, dialect, work)
        yield _compare(dialect, classify, _sweep(dialect)).case(f"{dialect.debian} sweep")
        for name in dialect.libraries:
            listing = _disassemble(dialect, _library(dialect, name), work)
            tally = _compare(dialect, classify, listing)
            seen |= set(tally.simd)
            yield tally.case(f"{dialect.debian} {name}")
    missing = [f"no {isa.name} code" for isa in dialect.must_have if isa not in seen]
    yield tap.judged(f"{dialect.debian} coverage", not missing, "\n".join(missing))


def check(target: Target, _: Machine) -> Iterator[tap.Case]:
    """For `make test`: the machine's own architecture."""
    return _results(target, next(d for d in DIALECTS if d.debian == target.arch.debian))


def run(options: Options) -> int:
    names = options.given.selected(d.debian for d in DIALECTS if d.arch in options.arches)
    return tap.total(tap.show(case for dialect in DIALECTS if dialect.debian in names
                              for case in _results(options.target, dialect)))
