# SPDX-License-Identifier: GPL-2.0
"""`make oracle`: the kernel's SIMD classifiers against binutils' disassembler.

The classifiers see an instruction's bytes, and the oracle sees objdump's text.
"""

import ctypes
import re
from collections import Counter
from collections.abc import Callable, Iterator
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

# Its arm64 libmvec and libcrypto have SVE code; bookworm's do not.
SUITE = "trixie"
PACKAGES = ("libc6", "libssl3t64")
LIBRARIES = ("libc.so.6", "libm.so.6", "libmvec.so.1", "libcrypto.so.3")
SWEEP = "sweep"
REQUIRED = 0.999
MAX_X86_INSN = 15
LINE = re.compile(r"^ *([0-9a-f]+):\t([0-9a-f ]+)\t(.*)$", re.MULTILINE)

Classifier = Callable[[bytes], int]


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

    def tool(self, name: str) -> str:
        return ARCHES[self.arch].cross + name


INTEL = ("-Mintel", f"--insn-width={MAX_X86_INSN}")
DIALECTS = (
    Dialect("amd64", "x86_64", ("--64",), INTEL, x86.judge, x86.sweep,
           (Isa.SSE, Isa.AVX, Isa.AVX512)),
    Dialect("i386", "x86_64", ("--32",), INTEL, x86.judge, x86.sweep, (Isa.MMX, Isa.SSE),
           tuple(name for name in LIBRARIES if "mvec" not in name)),
    Dialect("arm64", "arm64", (), (), arm64.judge, arm64.sweep, (Isa.ASIMD, Isa.SVE)),
)


@dataclass
class Tally:
    instructions: int = 0
    # By the oracle's instruction set, those that either side calls SIMD.
    simd: Counter[Isa] = field(default_factory=Counter)
    # Disagreements on isa or width, and on pred alone, by kind.
    wrong: Counter[str] = field(default_factory=Counter)
    wrong_pred: Counter[str] = field(default_factory=Counter)

    @property
    def passed(self) -> bool:
        """Judged on SIMD instructions alone, which the easy scalar ones would drown."""
        return bool(self.simd) and all(
            kinds.total() <= (1 - REQUIRED) * self.simd.total()
            for kinds in (self.wrong, self.wrong_pred)
        )

    def describe(self) -> Iterator[str]:
        wrong, simd = self.wrong.total(), self.simd.total()
        sets = ", ".join(f"{isa.name} {n:,}" for isa, n in sorted(self.simd.items()) if isa)
        yield f"{self.instructions:,} instructions; {sets}"
        yield (f"isa and width: {wrong} differ, {1 - wrong / max(self.instructions, 1):.4%} "
               f"of all and {1 - wrong / max(simd, 1):.4%} of SIMD agree; "
               f"pred: {self.wrong_pred.total()} differ")
        for kind, count in (self.wrong + self.wrong_pred).most_common():
            yield f"{count:7} {kind}"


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
    output([dialect.tool("as"), *dialect.as_flags, "-o", "sweep.o", "sweep.s"], work)
    return work / "sweep.o"


def _library(dialect: Dialect, name: str) -> Path:
    root = debian.Suite(SUITE, dialect.debian).unpacked(*PACKAGES)
    found = next(root.glob(f"usr/lib/*/{name}"), None)
    if not found:
        raise Failure(f"Debian's {SUITE} has no {name} for {dialect.debian} in {root}")
    return found


def _compare(dialect: Dialect, classify: Classifier, binary: Path, stride: int) -> Tally:
    """Compare the instructions at multiples of stride."""
    listing = output([dialect.tool("objdump"), "--disassemble", *dialect.objdump_flags, binary])
    counts: Counter[str] = Counter()
    texts = {}
    for address, digits, text in LINE.findall(listing):
        if int(address, 16) % stride == 0:
            counts[digits] += 1
            texts[digits] = text

    tally = Tally()
    for digits, count in counts.items():
        code, text = bytes.fromhex(digits), " ".join(texts[digits].split())
        expected = dialect.judge(code, text)
        if not expected:
            continue
        got = from_word(classify(code))
        tally.instructions += count
        if expected.isa or got.isa:
            tally.simd[expected.isa] += count
        if got != expected:
            kinds = tally.wrong_pred if got[:2] == expected[:2] else tally.wrong
            name = re.sub(r" \S*[,\[].*| \S*\d\S*$", "", text)
            kinds[f"{name}: binutils {expected}, kernel {got}"] += count
    return tally


def _results(target: Target, dialect: Dialect, sweep: bool) -> Iterator[tap.Case]:
    packages.require("binutils", "binutils-aarch64-linux-gnu")
    work = target.patched().dir / "oracle" / dialect.debian
    seen: set[Isa] = set()
    with locked(work):
        classify = _classifier(target, dialect, work)
        for name in (*dialect.libraries, *([SWEEP] if sweep else [])):
            say(f"  disassembling {name} for {dialect.debian}")
            if name == SWEEP:
                stride = 4 if dialect.arch == "arm64" else 16
                tally = _compare(dialect, classify, _assemble_sweep(dialect, work), stride)
            else:
                tally = _compare(dialect, classify, _library(dialect, name), 1)
                seen |= set(tally.simd)
            yield tap.judged(f"{dialect.debian} {name}", tally.passed, "\n".join(tally.describe()))
    missing = [f"no {isa.name} code" for isa in dialect.must_have if isa not in seen]
    yield tap.judged(f"{dialect.debian} coverage", not missing, "\n".join(missing))


def check(target: Target, _: Machine) -> Iterator[tap.Case]:
    """For `make test`: the libraries of the machine's own architecture."""
    own = next(dialect for dialect in DIALECTS if dialect.debian == target.arch.debian)
    return _results(target, own, sweep=False)


def run(options: Options) -> int:
    names = options.given.selected(d.debian for d in DIALECTS if d.arch in options.arches)
    return tap.total(tap.show(case for dialect in DIALECTS if dialect.debian in names
                              for case in _results(options.target, dialect, sweep=True)))
