# SPDX-License-Identifier: GPL-2.0
"""`make oracle`: the kernel's SIMD classifiers against binutils' disassembler.

The classifiers see an instruction's bytes, and the oracle sees objdump's text.
"""

import ctypes
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ....base import debian, packages, tap
from ....base.machines import ARCHES, Machine
from ....base.process import Failure, locked, output, say
from ....base.target import Target
from ....build import host_c
from ....options import Options
from ... import fuzz
from . import arm64, x86
from .verdict import Isa, Verdict, from_word

# Its arm64 libmvec and libcrypto have SVE code, and its binutils know APX, AVX10.2 and SME2.
SUITE = "trixie"
PACKAGES = ("libc6", "libssl3t64")
LIBRARIES = ("libc.so.6", "libm.so.6", "libmvec.so.1", "libcrypto.so.3")
BINUTILS = ("binutils-x86-64-linux-gnu", "binutils-aarch64-linux-gnu")
MAX_X86_INSN = 15
LINE = re.compile(r"^ *([0-9a-f]+):\t([0-9a-f ]+)\t(.*)$", re.MULTILINE)

Classifier = Callable[[bytes], int]
# An instruction's bytes and text, and how often it occurs.
Listing = Iterable[tuple[bytes, str, int]]


@dataclass(frozen=True)
class Dialect:
    debian: str
    arch: str
    as_flags: tuple[str, ...]
    objdump_flags: tuple[str, ...]
    judge: Callable[[bytes, str], Verdict | None]
    sweep: Callable[[], Iterator[bytes]]
    # The libraries prove nothing about an instruction set that they do not use.
    must_have: tuple[Isa, ...]
    libraries: tuple[str, ...] = LIBRARIES
    # Instructions that objdump does not know, with their text.
    newer: tuple[tuple[bytes, str], ...] = ()


INTEL = ("-Mintel", f"--insn-width={MAX_X86_INSN}")
DIALECTS = (
    Dialect("amd64", "x86_64", ("--64",), INTEL, x86.judge, x86.sweep,
           (Isa.SSE, Isa.AVX, Isa.AVX512), newer=tuple(x86.newer())),
    Dialect("i386", "x86_64", ("--32",), INTEL, x86.judge, x86.sweep, (Isa.MMX, Isa.SSE),
           tuple(name for name in LIBRARIES if "mvec" not in name)),
    Dialect("arm64", "arm64", (), (), arm64.judge, arm64.sweep, (Isa.ASIMD, Isa.SVE)),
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
    if dialect.arch == "arm64":
        a64 = ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_uint32)(("aarch64_simd_classify", loaded))
        # objdump prints the word, not its bytes.
        return lambda code: int(a64(int.from_bytes(code, "big")))
    function = ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_char_p, ctypes.c_int, ctypes.c_bool)(
        ("x86_simd_classify", loaded)
    )
    long_mode = dialect.debian == "amd64"
    return lambda code: int(function(code.ljust(MAX_X86_INSN, b"\xcc"), MAX_X86_INSN, long_mode))


def _assemble_sweep(dialect: Dialect, work: Path) -> Path:
    if dialect.arch == "arm64":
        lines = [f".inst {int.from_bytes(code, 'little')}" for code in dialect.sweep()]
    else:
        # objdump starts afresh at each label, whatever it made of the bytes before.
        lines = [
            f"at{n}: .octa {int.from_bytes(code, 'little'):#x}"
            for n, code in enumerate(dialect.sweep())
        ]
    (work / "sweep.s").write_text("\n".join(lines) + "\n")
    assembler = f"{ARCHES[dialect.arch].cross}as"
    output([assembler, *dialect.as_flags, "-o", "sweep.o", "sweep.s"], work)
    return work / "sweep.o"


def _library(dialect: Dialect, name: str) -> Path:
    root = debian.Suite(SUITE, dialect.debian).unpacked(*PACKAGES)
    found = next(root.glob(f"usr/lib/*/{name}"), None)
    if not found:
        raise Failure(f"Debian's {SUITE} has no {name} for {dialect.debian} in {root}")
    return found


def _disassemble(dialect: Dialect, binary: Path, stride: int = 1) -> Listing:
    """The instructions at multiples of stride. The host's objdump would vary with the host."""
    say(f"  disassembling {binary.name} for {dialect.debian}")
    root = debian.Suite(SUITE, "amd64").root(*BINUTILS)
    libs = root / "usr/lib/x86_64-linux-gnu"
    listing = output([libs / "ld-linux-x86-64.so.2", "--library-path", libs,
                      root / f"usr/bin/{ARCHES[dialect.arch].triplet}-objdump",
                      "--disassemble", *dialect.objdump_flags, binary])
    counts: Counter[str] = Counter()
    texts = {}
    for address, digits, text in LINE.findall(listing):
        if int(address, 16) % stride == 0:
            counts[digits] += 1
            texts[digits] = text
    return [(bytes.fromhex(digits), " ".join(texts[digits].split()), count)
            for digits, count in counts.items()]


def _sweep(dialect: Dialect, work: Path) -> Listing:
    stride = 4 if dialect.arch == "arm64" else 16
    return [*_disassemble(dialect, _assemble_sweep(dialect, work), stride),
            *((code, text, 1) for code, text in dialect.newer)]


def _compare(dialect: Dialect, classify: Classifier, listing: Listing) -> Tally:
    tally = Tally()
    for code, text, count in listing:
        expected = dialect.judge(code, text)
        if not expected:
            continue
        got = from_word(classify(code))
        tally.instructions += count
        if expected.isa or got.isa:
            tally.simd[expected.isa] += count
        if got != expected:
            name = re.sub(r" \S*[,\[].*| \S*\d\S*$", "", text)
            tally.wrong[f"{name}: binutils {expected}, kernel {got}"] += count
    return tally


def _results(target: Target, dialect: Dialect) -> Iterator[tap.Case]:
    packages.require("binutils", "binutils-aarch64-linux-gnu")
    work = target.patched().dir / "oracle" / dialect.debian
    seen: set[Isa] = set()
    with locked(work):
        classify = _classifier(target, dialect, work)
        yield _compare(dialect, classify, _sweep(dialect, work)).case(f"{dialect.debian} sweep")
        for name in dialect.libraries:
            tally = _compare(dialect, classify, _disassemble(dialect, _library(dialect, name)))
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
