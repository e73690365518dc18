# SPDX-License-Identifier: GPL-2.0
"""`make test`: one boot per machine and mode, and one verdict."""

import json
import re
import shlex
import subprocess
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from .. import build, vm
from ..base import packages, tap
from ..base.image import Image
from ..base.machines import Machine
from ..base.process import say
from ..base.target import BASES, Target
from ..build import programs
from ..options import Options
from ..trees import tree
from . import plan

KUNIT_VERDICTS: dict[str, tap.Verdict] = {"PASS": "pass", "SKIP": "skip"}


@dataclass(frozen=True)
class Outcome:
    where: str
    case: tap.Case
    passes_on_stock: bool

    def __str__(self) -> str:
        return f"{self.where}: {self.case.name} {self.case.note}".rstrip()


@dataclass(frozen=True)
class Extra:
    """A script for the end of each boot, and a directory that it finds at /share."""

    script: str = ""
    share: Path | None = None


def _label(test: plan.Test) -> str:
    return test.name + "-i386" * test.compat + f"-cpu{test.cpu}" * (test.cpu is not None)


def _judge(target: Target, machine: str, test: plan.Test, cases: list[tap.Case]) -> list[Outcome]:
    outcomes = []
    for case in cases:
        if case.verdict == "skip" and not test.skip_allowed(machine, target, case.name):
            case = tap.Case(case.name, "fail", f"skipped, but {machine} has this: {case.note}")
        outcomes.append(Outcome(f"{machine} {_label(test)}", case,
                                test.passes_on_stock(target, case.name)))
    return outcomes


def _files(target: Target, tests: list[plan.Test]) -> dict[str, Path | str]:
    files: dict[str, Path | str] = {}
    for compat in (False, True):
        some = [test for test in tests if test.is_selftest and test.compat == compat]
        built = programs.selftests(target, [test.name for test in some], compat)
        files |= {f"/tests/{_label(t)}": path for t, path in zip(some, built, strict=True)}
    for test in tests:
        if test.script:
            files[f"/tests/{test.name}"] = test.suite / test.script
        if test.source:
            files[f"/tests/{test.name}"] = programs.build(target, test.suite / test.source)
        for need in test.needs:
            files |= plan.NEEDS[need](target)
    return files


def _kunit(target: Target, console: Path) -> list[tap.Case]:
    """The cases of the KUnit suites in a boot log, as the kernel's own tool reads them."""
    tool = tree.linux(target).path / "tools/testing/kunit/kunit.py"
    text = subprocess.run(["python3", "-B", tool, "parse", "--json=stdout", console],
                          capture_output=True, text=True, check=False).stdout
    if "\n{" not in text:
        return [tap.Case("(program)", "fail", "kunit.py gave no results")]
    top = json.JSONDecoder().raw_decode(text, text.index("\n{") + 1)[0]
    # 6.12's tool has no totals.
    errors = top.get("misc", {}).get("errors")
    cases = [tap.Case("(program)", "fail", "errors in the log")] * bool(errors)
    groups = [("", top)]
    for prefix, group in groups:
        groups += [(f"{prefix}{sub['name']}.", sub) for sub in group["sub_groups"]]
        cases += [tap.Case(prefix + case["name"], KUNIT_VERDICTS.get(case["status"], "fail"))
                  for case in group["test_cases"]]
    return cases


def boot(
    target: Target, machine: Machine, tests: list[plan.Test], name: str, cmdline: str,
    memory: int = 1024, extra: Extra | None = None, image: Image | None = None,
) -> list[Outcome]:
    """Run these tests one after the other in one guest."""
    extra = extra or Extra()
    runnable = [test for test in tests if not test.kunit]
    script = "cd /tmp\n" * bool(extra.share) + "export PERF_TEST_DESTRUCTIVE=1\n"
    script += f"export BASE_LACKS='{' '.join(sorted(BASES[target.base].lacks))}'\n" + "".join(
        f"echo '# begin {_label(test)}'\n"
        f"{f'taskset -c {test.cpu} ' * (test.cpu is not None)}"
        f"timeout -s KILL {test.seconds} /tests/{_label(test)} {shlex.join(test.args)} 2>&1\n"
        f"printf '\n# end {_label(test)}: %d\n' $?\n"
        for test in runnable
    )
    kunit = " kunit.enable=1 kunit.autorun=1" if len(runnable) < len(tests) else ""
    image = image or build.image(target, [each for test in tests for each in test.all_packages])
    job = vm.Job(name, script + extra.script, _files(target, runnable),
                 f"loglevel=7 {cmdline}{kunit}", max(test.seconds for test in tests) + 100,
                 vm.passthrough, memory=memory, share=extra.share,
                 suspends=any("suspend" in test.args for test in tests))
    print(f"# {machine.name}: {name}", flush=True)
    result = vm.boot(image, machine, job)
    result.log.with_suffix(".tap").write_text(result.stdout)

    outcomes = []
    for test in tests:
        label = re.escape(_label(test))
        if test.kunit:
            cases = _kunit(target, result.log)
        elif part := re.search(rf"^# begin {label}$(.*?)(?:^# end {label}: (\d+)$|\Z)",
                               result.stdout, re.MULTILINE | re.DOTALL):
            cases = tap.parse(part[1], int(part[2]) if part[2] else None)
        else:
            cases = [tap.Case("(program)", "fail", "did not start")]
        outcomes += _judge(target, machine.name, test, cases)
    # Some tests of fixes make the stock kernel warn.
    return outcomes + [
        Outcome(f"{machine.name} {name}", tap.Case(problem, "fail", str(result.log)),
                not problem.startswith("kernel: "))
        for problem in result.problems
    ]


def on_machine(
    target: Target, machine: Machine, tests: list[plan.Test], extra: Extra | None = None,
    seed: int = 1, image: Image | None = None,
) -> list[Outcome]:
    boots = defaultdict(list)
    for test in tests:
        if not (test.host or test.units):
            own = replace(machine, icount=test.icount or machine.icount,
                          icount_cpus=test.icount_cpus, cpu=machine.cpu + test.properties)
            boots[own, test.cmdline, tuple(test.packages), test.extra_kernel].append(test)
    outcomes = []
    for (own, cmdline, more, flavoured), group in boots.items():
        special = cmdline or more or flavoured or group[0].properties or own.icount_cpus > 1
        name = "test" + "-icount" * own.icount + f"-{group[0].name}" * bool(special)
        built = replace(target, flavours=tuple(sorted({*target.flavours, *plan.EXTRA_FLAVOURS})))
        outcomes += boot(built if flavoured else target, own, group, name, cmdline,
                         max(test.memory for test in group), extra, image=image)
    for test in tests:
        if test.host or test.units:
            print(f"# {machine.name}: {test.name}, on the host", flush=True)
            cases = tap.show(test.run_on_host(target, machine, seed))
            outcomes += _judge(target, machine.name, test,
                               cases or [tap.Case("(program)", "fail", "no cases ran")])
    return outcomes


def _report_stock(outcomes: list[Outcome]) -> None:
    wrong = [o for o in outcomes if o.case.verdict == ("fail" if o.passes_on_stock else "pass")]
    for outcome in wrong:
        print(f"# should not {outcome.case.verdict} on the stock kernel: {outcome}")
    if not wrong:
        print("# On the stock kernel, exactly the tests of what the series adds failed.")


def verdict(target: Target, outcomes: list[Outcome]) -> int:
    """Print what did not pass, and the totals."""
    for outcome in outcomes:
        if outcome.case.verdict != "pass":
            print(f"# {outcome.case.verdict.upper()} {outcome}")
    if target.is_stock:
        _report_stock(outcomes)
    say(f"logs: {target.dir / 'logs'}")
    return tap.total(outcome.case for outcome in outcomes)


def run(options: Options, everywhere: bool = False) -> int:
    tests = [test for test in plan.load() if test.applies_to(options.target)]
    names = options.given.selected(test.name for test in tests)
    seed = options.given.number("SEED", 1, 1, 2**32 - 1)
    if not options.given.keys() & {"ARCH", "MACHINE", "TESTS", "TOPICS"}:
        packages.require(*packages.TEST)
    outcomes = []
    for machine in options.machines:
        some = [test for test in tests if test.name in names and test.runs_on(machine, everywhere)
                and (test.cpu or 0) < (1 if options.machine.icount else options.machine.smp)]
        outcomes += on_machine(*options.on(machine), some, seed=seed)
    return verdict(options.target, outcomes)
