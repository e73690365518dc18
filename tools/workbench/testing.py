# SPDX-License-Identifier: GPL-2.0
"""`make test`: one boot per machine and mode, and one verdict."""

import importlib
import re
import shlex
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from . import guest, host, plan, programs, tap
from .machines import MACHINES
from .process import say
from .settings import ROOT, Settings


@dataclass(frozen=True)
class Outcome:
    where: str
    case: tap.Case
    passes_on_stock: bool

    def __str__(self) -> str:
        return f"{self.where}: {self.case.name} {self.case.note}".rstrip()


def _label(test: plan.Test) -> str:
    return test.name + ("-i386" if test.compat else "")


def _judge(settings: Settings, test: plan.Test, cases: list[tap.Case]) -> list[Outcome]:
    machine = settings.machine.name
    outcomes = []
    for case in cases:
        if case.verdict == "skip" and not test.skip_allowed(machine, settings.base, case.name):
            case = tap.Case(case.name, "fail", f"skipped, but {machine} has this: {case.note}")
        outcomes.append(Outcome(f"{machine} {_label(test)}", case, test.passes_on_stock(case.name)))
    return outcomes


def _files(settings: Settings, tests: list[plan.Test]) -> dict[str, Path | str]:
    files: dict[str, Path | str] = {}
    for compat in (False, True):
        some = [test for test in tests if test.is_selftest and test.compat == compat]
        built = programs.selftests(settings, [test.name for test in some], compat)
        files |= {f"/tests/{_label(t)}": path for t, path in zip(some, built, strict=True)}
    for test in tests:
        if test.script:
            files[f"/tests/{test.name}"] = ROOT / test.script
        if test.source:
            files[f"/tests/{test.name}"] = programs.build(settings, ROOT / test.source)
        for provider in test.files:
            module, _, function = provider.rpartition(".")
            files |= getattr(importlib.import_module(f".{module}", __package__), function)(settings)
    return files


def boot(
    settings: Settings, tests: list[plan.Test], name: str, cmdline: str, memory: str = "1G"
) -> list[Outcome]:
    """Run these tests one after the other in one guest."""
    runnable = [test for test in tests if not test.kunit]
    script = "".join(
        f"echo '# begin {_label(test)}'\n"
        f"timeout -s KILL {test.seconds} /tests/{_label(test)} {shlex.join(test.args)} 2>&1\n"
        f"printf '\\n# end {_label(test)}: %d\\n' $?\n"
        for test in runnable
    )
    kunit = " kunit.enable=1 kunit.autorun=1" if len(runnable) < len(tests) else ""
    job = guest.Job(name, script or "true", _files(settings, runnable),
                    f"loglevel=7 {cmdline}{kunit}", max(test.seconds for test in tests) + 100,
                    guest.passthrough, memory=memory,
                    suspends=any("suspend" in test.args for test in tests))
    print(f"# {settings.machine.name}: {name}", flush=True)
    result = guest.run(settings, job)
    result.log.with_suffix(".tap").write_text(result.stdout)

    outcomes = []
    for test in tests:
        label = re.escape(_label(test))
        if test.kunit:
            cases = tap.parse_kunit(result.console)
        elif part := re.search(rf"^# begin {label}$(.*?)(?:^# end {label}: (\d+)$|\Z)",
                               result.stdout, re.MULTILINE | re.DOTALL):
            cases = tap.parse(part[1], int(part[2]) if part[2] else None)
        else:
            cases = [tap.Case("(program)", "fail", "did not start")]
        outcomes += _judge(settings, test, cases)
    return outcomes + [
        Outcome(f"{settings.machine.name} {name}", tap.Case(problem, "fail", str(result.log)), True)
        for problem in result.problems
    ]


def _on_host(settings: Settings, test: plan.Test) -> list[Outcome]:
    text = importlib.import_module(f".{test.host}", __package__).check(settings)
    print(f"# {settings.machine.name}: {test.name}, on the host\n{text.rstrip()}", flush=True)
    return _judge(settings, test, tap.parse(text, 0))


def _on_machine(settings: Settings, tests: list[plan.Test]) -> list[Outcome]:
    boots = defaultdict(list)
    for test in tests:
        if not test.host:
            boots[test.icount or settings.icount, test.cmdline].append(test)
    outcomes = []
    for (icount, cmdline), group in boots.items():
        name = "test" + ("-icount" if icount else "") + (f"-{group[0].name}" if cmdline else "")
        outcomes += boot(replace(settings, icount=icount), group, name, cmdline)
    return outcomes + [o for test in tests if test.host for o in _on_host(settings, test)]


def _report_stock(outcomes: list[Outcome]) -> None:
    wrong = [o for o in outcomes if o.case.verdict == ("fail" if o.passes_on_stock else "pass")]
    for outcome in wrong:
        print(f"# should not {outcome.case.verdict} on the stock kernel: {outcome}")
    if not wrong:
        print("# On the stock kernel, exactly the tests of what the series adds failed.")


def verdict(settings: Settings, outcomes: list[Outcome]) -> int:
    """Print what did not pass, and the totals."""
    for outcome in outcomes:
        if outcome.case.verdict != "pass":
            print(f"# {outcome.case.verdict.upper()} {outcome}")
    if settings.stock:
        _report_stock(outcomes)
    count = Counter(outcome.case.verdict for outcome in outcomes)
    say(f"logs: {settings.kernel_dir / 'logs'}")
    print(f"{count['pass']} passed, {count['fail']} failed, {count['skip']} skipped")
    return 1 if count["fail"] or not count["pass"] else 0


def run(settings: Settings) -> int:
    tests = [test for test in plan.load() if settings.base in test.bases]
    names = settings.selected(test.name for test in tests)
    only = settings.variables.get("MACHINE")
    if not settings.variables.keys() & {"ARCH", "MACHINE", "TESTS"}:
        host.require(*host.TEST)
    outcomes = []
    for machine in MACHINES.values():
        if machine.arch in settings.arches and only in (None, machine.name):
            some = [t for t in tests if t.name in names and machine.name in t.machines]
            outcomes += _on_machine(settings.on(machine.name), some)
    return verdict(settings, outcomes)
