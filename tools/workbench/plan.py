# SPDX-License-Identifier: GPL-2.0
"""What `make test` runs, and where: the tables in plan/*.toml."""

import re
import tomllib
from dataclasses import dataclass, field

from .machines import MACHINES
from .process import Failure
from .programs import SELFTESTS
from .settings import BASES, ROOT, WORKBENCH


@dataclass(frozen=True)
class Test:
    """One [[test]] table. Without script, source, host or kunit it is a kselftest."""

    name: str
    machines: list[str] = field(default_factory=lambda: ["skylake", "max"])
    bases: list[str] = field(default_factory=lambda: list(BASES))
    # A shell script or C file, from the top of the checkout, that prints TAP in the guest.
    script: str = ""
    source: str = ""
    # A module of the workbench, whose check(settings) returns TAP.
    host: str = ""
    # The KUnit suites that run during boot.
    kunit: bool = False
    # Build the kselftest for 32-bit x86.
    compat: bool = False
    args: list[str] = field(default_factory=list)
    # "module.function" of the workbench; function(settings) returns more guest files.
    files: list[str] = field(default_factory=list)
    icount: bool = False
    cmdline: str = ""
    # After these it is killed.
    seconds: int = 500
    # Every case also passes on the stock kernel.
    stock: bool = False
    # Per machine or base, a pattern for the cases whose feature that one lacks.
    may_skip: dict[str, str] = field(default_factory=dict)

    @property
    def is_selftest(self) -> bool:
        return not (self.script or self.source or self.host or self.kunit)

    def passes_on_stock(self, case: str) -> bool:
        return self.stock or "stock" in re.split(r"[\W_]+", case)

    def skip_allowed(self, machine: str, base: str, case: str) -> bool:
        return any(re.search(pattern, case) for lacking, pattern in self.may_skip.items()
                   if lacking in (machine, base))


def load() -> list[Test]:
    tests = []
    for path in sorted((WORKBENCH / "plan").glob("*.toml")):
        try:
            tables = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("test", [])
            tests += [Test(**table) for table in tables]
        except (ValueError, TypeError) as error:
            raise Failure(f"{path}: {error}") from error
    for test in tests:
        for machine in set(test.machines) - set(MACHINES):
            raise Failure(f"test {test.name} is planned for an unknown machine, {machine}")
    for source in (ROOT / SELFTESTS).glob("*_test.c"):
        if all(test.name != source.stem for test in tests):
            raise Failure(f"{source.name} is in no file of {WORKBENCH / 'plan'}")
    return tests
