# SPDX-License-Identifier: GPL-2.0
"""What `make test` runs, and where: the tables in each suite's plan.toml."""

import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..base.image import Files
from ..base.machines import ARCHES, MACHINES, Machine
from ..base.process import Failure
from ..base.tap import Case
from ..base.target import BASES, ROOT, Target
from ..build import kernel, perf, programs, selfcheck
from ..trees import mail, tree
from . import core, fuzz, hosts, modes, qemu_arm, simd, units
from . import perf as perf_suite
from . import programs as programs_suite
from .qemu_x86 import driver, registers
from .simd import oracle
from .simd.oracle import arm64_rules

SUITES = Path(__file__).parent
EXTRA_FLAVOURS = ("btf", "kvm", "rt")

# What a test in the guest can ask for.
NEEDS: dict[str, Callable[[Target], Files]] = {
    # The one that matches the kernel.
    "perf": perf.files,
    "perf-stock": lambda target: perf.alone(target, "perf-stock", perf.build(target.stock())),
    "perf-series": lambda target: perf.alone(target, "perf-series", perf.build(target.patched())),
    # The series' cases of `perf test`, also for a stock perf.
    "shell-tests": lambda _: {"/usr/lib/perf-core/tests/shell": ROOT / "tools/perf/tests/shell"},
    "selfcheck": lambda target: {"/selfcheck": selfcheck.folder(target)},
    "nested": hosts.files,
    "recipes": perf_suite.recipes,
    "format-1": lambda _: {"/format-1": SUITES / "perf/format-1"},
    "programs": programs_suite.files,
    "consumer": lambda target: {"/bin/consumer": programs.build(target, programs.CONSUMER)},
    "mistakes": lambda target: {
        "/bin/mistakes": programs.build(target, SUITES / "authors/mistakes.c")},
    "chase": lambda target: {"/bin/chase": programs.build(target, SUITES / "caches/chase.c")},
    "wfe": lambda target: {"/bin/wfe": programs.build(target, SUITES / "hosts/wfe.c")},
    "loops": lambda target: {"/bin/loops": programs.build(target, SUITES / "simd/loops.c")},
    "probe": lambda target: {
        "/bin/probe": programs.build(target, programs.CONSUMER.with_name("probe.c"))},
    "jit": lambda target: {
        "/lib/containers.sh": SUITES / "containers/lib.sh",
        **{f"/bin/{name}": programs.build(target, SUITES / f"containers/{name}.c")
           for name in ("jit", "churn", "faults")}},
    "format-2": lambda _: {"/format-2": SUITES / "containers/format-2"},
    "continuous": lambda _: {"/continuous.py": SUITES / "containers/guest_continuous.py",
                             **programs_suite.SHARED},
    "fifty": lambda _: {"/fifty.py": SUITES / "containers/guest_fifty.py"},
    "spe-cost": lambda target: {
        "/bin/spe_cost": programs.build(target, programs.WORKLOADS / "spe_cost.c")},
    "aux-pmu": lambda target: {"/aux_pmu.ko": kernel.module(target, SUITES / "stress/aux_pmu")},
}


def on_host(seed: int) -> dict[str, Callable[[Target, Machine], Iterable[Case]]]:
    """The tests with `host = true`, by name."""
    return {
        "fuzz": partial(fuzz.check, seed),
        "modes": modes.pairwise,
        "modes-whole": modes.whole,
        "qemu-arm-branches": qemu_arm.branches,
        "qemu-arm-firmware": qemu_arm.check,
        "qemu-x86-driver": driver.check,
        "qemu-x86-registers": registers.check,
        "same-bytes": core.same_bytes,
        "selfcheck-stock": hosts.selfcheck_on_stock,
        "simd_byte_order": simd.byte_order,
        "simd_oracle": oracle.check,
        "simd_rules": arm64_rules.check,
    }


@dataclass(frozen=True)
class Test:
    """One [[test]] table. Without script, source, host, units or kunit it is a kselftest."""

    name: str
    # Where its paths start: the folder of its plan.
    suite: Path
    machines: list[str] = field(default_factory=lambda: ["skylake", "max"])
    # `make test-all` adds the machines of these architectures, and those with these names.
    also: list[str] = field(default_factory=list)
    # It runs on the bases that lack none of these; see sources.toml.
    uses: list[str] = field(default_factory=list)
    # A shell script or C file that prints TAP in the guest.
    script: str = ""
    source: str = ""
    # It is in on_host().
    host: bool = False
    # A pattern for the suite's unittest files, which run on the host.
    units: str = ""
    # The KUnit suites that run during boot.
    kunit: bool = False
    # Build the kselftest for 32-bit x86.
    compat: bool = False
    args: list[str] = field(default_factory=list)
    # Keys of NEEDS.
    needs: list[str] = field(default_factory=list)
    # Debian packages for the guest.
    packages: list[str] = field(default_factory=list)
    icount: bool = False
    icount_cpus: int = 1
    cmdline: str = ""
    # It needs the one more kernel that `make test-all` builds, with EXTRA_FLAVOURS.
    extra_kernel: bool = False
    # More properties for the machine's CPU.
    properties: str = ""
    # The one vCPU to run it on, where they differ.
    cpu: int | None = None
    # In MiB.
    memory: int = 1024
    # After these it is killed.
    seconds: int = 500
    # Every case also passes on the stock kernel.
    stock: bool = False
    # Per feature, a pattern for the cases whose fault a base without it never had.
    stock_on: dict[str, str] = field(default_factory=dict)
    # With TOPICS, it runs if all of these are applied. A kselftest with none runs if its file is.
    topics: list[str] = field(default_factory=list)
    # Per machine, architecture or flavour, a pattern for the cases whose feature that one lacks.
    # Per topic or feature of a base, one for the cases that need it.
    may_skip: dict[str, str] = field(default_factory=dict)

    @property
    def is_selftest(self) -> bool:
        return not (self.script or self.source or self.host or self.units or self.kunit)

    @property
    def all_packages(self) -> list[str]:
        needs_perf = any(need.startswith("perf") for need in self.needs)
        return [*self.packages, *perf.RUNTIME * needs_perf]

    def runs_on(self, machine: str, everywhere: bool) -> bool:
        return machine in self.machines or \
            (everywhere and not {machine, MACHINES[machine].arch}.isdisjoint(self.also))

    def run_on_host(self, target: Target, machine: Machine, seed: int) -> Iterable[Case]:
        if self.units:
            return units.run(self.suite, self.units, target, machine)
        return on_host(seed)[self.name](target, machine)

    def passes_on_stock(self, target: Target, case: str) -> bool:
        return self.stock or "stock" in re.split(r"[\W_]+", case) or any(
            target.lacks(feature) and re.search(pattern, case)
            for feature, pattern in self.stock_on.items())

    def skip_allowed(self, machine: str, target: Target, case: str) -> bool:
        series = tree.linux_series(target)
        left_out = set(series.topics()).difference(series.applied_topics())
        return any(re.search(pattern, case) for lacking, pattern in self.may_skip.items()
                   if lacking in (machine, MACHINES[machine].arch, *BASES[target.base].lacks,
                                  *left_out, *target.flavours))

    def applies_to(self, target: Target) -> bool:
        if any(map(target.lacks, self.uses)):
            return False
        if not target.topics:
            return True
        work = tree.linux(target.patched())
        if self.is_selftest and not self.topics:
            return (work.path / programs.SELFTESTS / f"{self.name}.c").exists()
        return set(self.topics or mail.postings(replace(work.series, wanted=()))) <= \
            set(work.series.applied_topics())


def load() -> list[Test]:
    tests = []
    for path in sorted(SUITES.glob("*/plan.toml")):
        try:
            tables = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("test", [])
            tests += [Test(suite=path.parent, **table) for table in tables]
        except (ValueError, TypeError) as error:
            raise Failure(f"{path}: {error}") from error
    for test in tests:
        for machine in {*test.machines, *test.also} - {*MACHINES, *ARCHES}:
            raise Failure(f"test {test.name} is planned for an unknown machine, {machine}")
        for need in set(test.needs) - set(NEEDS):
            raise Failure(f"test {test.name} needs {need}, which is not in plan.py's NEEDS")
    for source in (ROOT / programs.SELFTESTS).glob("*_test.c"):
        if all(test.name != source.stem for test in tests):
            raise Failure(f"{source.name} is in no plan.toml under {SUITES}")
    return tests
