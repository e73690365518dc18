# SPDX-License-Identifier: GPL-2.0
"""The make variables, checked, and the directories that follow from them."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from .machines import ARCHES, MACHINES, Arch, Machine, default_machine
from .process import Failure, digest

WORKBENCH = Path(__file__).resolve().parent
ROOT = WORKBENCH.parents[1]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "perf-series"
JOBS = f"-j{len(os.sched_getaffinity(0))}"

# The first is the default, and the one that tools/series/linux/*.patch fits.
BASES = ("7.3", "6.12")
MAX_CPUS = 8

VARIABLES = (
    "ARCH", "ARGS", "BASE", "CONFIG", "DURATION", "FUZZ", "ICOUNT", "KSRC", "MACHINE",
    "O", "PATCH", "PERF", "PROG", "RUNS", "SEED", "SMP", "STOCK", "TESTS",
)


@dataclass(frozen=True)
class Settings:
    machine: Machine
    base: str
    stock: bool
    icount: bool
    smp: int
    ksrc: Path | None
    out: Path
    variables: dict[str, str]
    # Names one more config fragment, and the kernel that is built with it.
    flavour: str = ""

    @property
    def arch(self) -> Arch:
        return ARCHES[self.machine.arch]

    @property
    def arches(self) -> list[str]:
        """What a command that covers both architectures should cover."""
        chosen = "ARCH" in self.variables or "MACHINE" in self.variables
        return [self.arch.name] if chosen else list(ARCHES)

    @property
    def kernel_dir(self) -> Path:
        """Holds one kernel work tree and all that is built from it."""
        return self.out / (self.base + ("-stock" if self.stock else ""))

    def on(self, name: str) -> "Settings":
        """These settings for the named machine, or an architecture's default one."""
        return replace(self, machine=MACHINES.get(name) or default_machine(name))

    def selected(self, names: Iterable[str]) -> list[str]:
        """Those of names that TESTS= asks for."""
        known = list(dict.fromkeys(names))
        wanted = self.variables.get("TESTS", "").split()
        for name in wanted:
            _one_of("TESTS", name, known)
        return [name for name in known if not wanted or name in wanted]

    def number(self, name: str, default: int, low: int, high: int) -> int:
        return _number(name, self.variables.get(name, str(default)), low, high)


def _one_of(name: str, value: str, known: Iterable[str]) -> str:
    if value not in known:
        raise Failure(f"{name}={value} is not one of: {', '.join(known)}")
    return value


def _number(name: str, value: str, low: int, high: int) -> int:
    if not re.fullmatch(r"[0-9]{1,20}", value) or not low <= int(value) <= high:
        raise Failure(f"{name}={value} is not a number from {low} to {high}")
    return int(value)


def kernel_version(tree: Path) -> str:
    """The version of the kernel source in tree, such as 7.3.8."""
    makefile = tree / "Makefile"
    if makefile.is_file() and (tree / "kernel/events/core.c").is_file():
        text = makefile.read_text(errors="replace")
        parts = re.findall(r"^(?:VERSION|PATCHLEVEL|SUBLEVEL) = (\d+)$", text, re.MULTILINE)
        if len(parts) == 3:
            return ".".join(parts)
    raise Failure(f"KSRC={tree} is not a Linux source tree")


def _base(given: dict[str, str], ksrc: Path | None) -> str:
    base = _one_of("BASE", given.get("BASE", BASES[0]), BASES)
    if not ksrc:
        return base
    version = kernel_version(ksrc)
    line = version.rpartition(".")[0]
    if line not in BASES:
        raise Failure(f"KSRC={ksrc} is Linux {version}; the series is for {' and '.join(BASES)}")
    if "BASE" in given and line != base:
        raise Failure(f"KSRC={ksrc} is Linux {version}, but BASE={base}")
    return line


def _machine(given: dict[str, str]) -> Machine:
    arch = _one_of("ARCH", given.get("ARCH", "x86_64"), ARCHES)
    if "MACHINE" not in given:
        return default_machine(arch)
    known = [m.name for m in MACHINES.values() if "ARCH" not in given or m.arch == arch]
    return MACHINES[_one_of("MACHINE", given["MACHINE"], known)]


def _output_dir(given: dict[str, str], ksrc: Path | None) -> Path:
    out = Path(given.get("O") or CACHE / "out" / digest(str(ROOT))[:12]).expanduser().resolve()
    for name, path in (("XDG_CACHE_HOME", CACHE), ("O", out)):
        if re.search(r"[^\w@+./~-]", str(path)):
            raise Failure(
                f"Linux cannot be built under '{path}': "
                f"set {name} to a path without spaces or punctuation"
            )
    if ksrc and out.is_relative_to(ksrc):
        raise Failure(f"O={out} is inside KSRC, which is never modified")
    if ROOT.is_relative_to(out):
        raise Failure(f"O={out} holds this checkout: name a directory of its own")
    return out


def from_environment() -> Settings:
    """Take the variables out of the environment, where Kbuild would see them too."""
    given = {name: value for name in VARIABLES if (value := os.environ.pop(name, ""))}
    for name in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "PYTHONPATH",
                 "CROSS_COMPILE", "KBUILD_OUTPUT", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
        os.environ.pop(name, None)
    # Messages get parsed, and ccache keeps one copy per locale.
    for name in [name for name in os.environ if name.startswith(("LC_", "LANG"))]:
        del os.environ[name]
    os.environ["LANG"] = "C.UTF-8"
    ksrc = Path(given["KSRC"]).expanduser().resolve() if "KSRC" in given else None
    return Settings(
        machine=_machine(given),
        base=_base(given, ksrc),
        stock=_one_of("STOCK", given.get("STOCK", "0"), ("0", "1")) == "1",
        icount=_one_of("ICOUNT", given.get("ICOUNT", "0"), ("0", "1")) == "1",
        smp=_number("SMP", given.get("SMP", "2"), 1, MAX_CPUS),
        ksrc=ksrc,
        out=_output_dir(given, ksrc),
        variables=given,
    )


def ccache_env(top: Path) -> dict[str, str]:
    """Builds with the same layout below their top share objects."""
    return {
        "CCACHE_DIR": str(CACHE / "ccache"),
        "CCACHE_BASEDIR": str(top),
        # Otherwise a miss runs the preprocessor twice, a quarter of a cold build.
        "CCACHE_DEPEND": "1",
        "CCACHE_NOHASHDIR": "1",
        "CCACHE_MAXSIZE": "10G",
    }
