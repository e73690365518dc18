# SPDX-License-Identifier: GPL-2.0
"""The make variables, read and checked. Only commands see them."""

import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from .base.machines import ARCHES, HOST, MACHINES, Machine, default_machine
from .base.process import Failure, digest
from .base.target import BASES, CACHE, ROOT, Target, kernel_version

MAX_CPUS = 8
FLAVOURS = ("btf", "kvm", "nohz-full", "rt", "small")
VARIABLES = (
    "ACCEL", "APPEND", "ARCH", "ARGS", "BASE", "CONFIG", "DURATION", "FLAVOUR", "FUZZ", "GDB",
    "ICOUNT", "KSRC", "MACHINE", "O", "PACKAGES", "PATCH", "PERF", "PROG", "QEMU_ARGS", "RELEASE",
    "RUNS", "SEED", "SHARE", "SMP", "STOCK", "TESTS", "TOPICS",
)


class Variables(dict[str, str]):
    """Those that were given, and the ways to read one."""

    def one_of(self, name: str, known: Iterable[str], default: str) -> str:
        return _one_of(name, self.get(name, default), list(known))

    def flag(self, name: str, default: str = "0") -> bool:
        return self.one_of(name, ("0", "1"), default) == "1"

    def number(self, name: str, default: int, low: int, high: int) -> int:
        value = self.get(name, str(default))
        if not re.fullmatch(r"[0-9]{1,20}", value) or not low <= int(value) <= high:
            raise Failure(f"{name}={value} is not a number from {low} to {high}")
        return int(value)

    def words(self, name: str) -> tuple[str, ...]:
        """Split as a shell would, with nothing expanded."""
        try:
            return tuple(shlex.split(self.get(name, "")))
        except ValueError as error:
            raise Failure(f"{name}: {str(error).lower()}") from error

    def path(self, name: str) -> Path | None:
        if name not in self:
            return None
        try:
            return Path(self[name]).expanduser().absolute()
        except RuntimeError as error:
            user = self[name][1:].partition("/")[0]
            raise Failure(f"{name}={self[name]}: there is no user named {user}") from error

    def selected(self, names: Iterable[str]) -> list[str]:
        """Those of names that TESTS= asks for."""
        known = list(dict.fromkeys(names))
        wanted = [_one_of("TESTS", name, known) for name in self.get("TESTS", "").split()]
        return [name for name in known if not wanted or name in wanted]


@dataclass(frozen=True)
class Options:
    target: Target
    machine: Machine
    given: Variables

    @property
    def arches(self) -> list[str]:
        """What a command that covers both architectures should cover."""
        return [self.machine.arch] if self.given.keys() & {"ARCH", "MACHINE"} else list(ARCHES)

    @property
    def machines(self) -> list[str]:
        """What a command that covers all machines should cover."""
        return [name for name, machine in MACHINES.items()
                if machine.arch in self.arches and self.given.get("MACHINE", name) == name]

    def on(self, name: str) -> tuple[Target, Machine]:
        """The named machine, or an architecture's default one, and what to build for it."""
        model = MACHINES.get(name) or default_machine(name)
        machine = replace(self.machine, name=model.name, arch=model.arch, cpu=model.cpu,
                          board=model.board)
        return self.target.on(model.arch), machine


def _one_of(name: str, value: str, known: list[str]) -> str:
    if value not in known:
        raise Failure(f"{name}={value} is not one of: {', '.join(known)}")
    return value


def _base(given: Variables, ksrc: Path | None) -> str:
    """KSRC and RELEASE say which it is."""
    base = given.one_of("BASE", BASES, next(iter(BASES)))
    release = given.get("RELEASE", "")
    if release and ksrc:
        raise Failure(f"KSRC={ksrc} has its own release: leave RELEASE out")
    if not re.fullmatch(r"|newest|\d+\.\d+\.\d+", release, re.ASCII):
        raise Failure(f"RELEASE={release} is neither newest nor a point release such as {base}.4")
    version = kernel_version(ksrc) if ksrc else release
    if version in ("", "newest"):
        return base
    what = f"KSRC={ksrc} is Linux {version}" if ksrc else f"RELEASE={version}"
    line = version.rpartition(".")[0]
    if line not in BASES:
        raise Failure(f"{what}; the series is for {' and '.join(BASES)}")
    if "BASE" in given and line != base:
        raise Failure(f"{what}, but BASE={base}")
    return line


def _machine(given: Variables) -> Machine:
    arch = given.one_of("ARCH", ARCHES, "x86_64")
    known = [m.name for m in MACHINES.values() if "ARCH" not in given or m.arch == arch]
    machine = MACHINES[given.one_of("MACHINE", known, default_machine(arch).name)]
    if given.one_of("ACCEL", ("tcg", "kvm"), "tcg") == "kvm":
        if "MACHINE" in given or given.flag("ICOUNT") or arch != HOST.arch:
            raise Failure(f"ACCEL=kvm uses this {HOST.arch} host's own CPU: "
                          "leave ARCH, MACHINE and ICOUNT out")
        machine = HOST
    return replace(
        machine, smp=given.number("SMP", 2, 1, MAX_CPUS), icount=given.flag("ICOUNT"),
        gdb=given.flag("GDB"), cmdline=given.get("APPEND", ""), args=given.words("QEMU_ARGS"),
    )


def _output_dir(given: Variables, ksrc: Path | None) -> Path:
    out = (given.path("O") or CACHE / "out" / digest(str(ROOT))[:12]).resolve()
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


def from_environment() -> Options:
    """Take the variables out of the environment, where Kbuild would see them too."""
    given = Variables({name: value for name in VARIABLES if (value := os.environ.pop(name, ""))})
    for name in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "PYTHONPATH",
                 "CROSS_COMPILE", "KBUILD_OUTPUT", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
        os.environ.pop(name, None)
    # Messages get parsed, and ccache keeps one copy per locale.
    for name in [name for name in os.environ if name.startswith(("LC_", "LANG"))]:
        del os.environ[name]
    os.environ["LANG"] = "C.UTF-8"
    ksrc = path.resolve() if (path := given.path("KSRC")) else None
    machine = _machine(given)
    flavours = [_one_of("FLAVOUR", name, list(FLAVOURS)) for name in given.words("FLAVOUR")]
    flavours += ["kvm"] * (not machine.is_model)
    target = Target(
        _base(given, ksrc), ARCHES[machine.arch], _output_dir(given, ksrc), ksrc,
        given.flag("STOCK"), (*sorted(set(flavours)), *["gdb"] * machine.gdb),
        given.get("FUZZ") == "1", tuple(sorted(set(given.get("TOPICS", "").split()))),
        given.get("RELEASE", ""),
    )
    return Options(target, machine, given)
