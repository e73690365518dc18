# SPDX-License-Identifier: GPL-2.0
"""Linux's own perf_events kselftests and `perf test`, with the series and without it."""

from collections import defaultdict
from pathlib import Path

from ... import build, vm
from ...base import tap
from ...base.image import Files
from ...base.machines import Machine
from ...base.process import Failure, say
from ...base.target import Target
from ...build import perf, programs
from ..runner import Outcome

KSELFTESTS = ["mmap", "remove_on_exec", "sigtrap_threads", "watermark_signal"]
# What perf's shell tests call.
TOOLS = ("bash", "bc", "coreutils", "diffutils", "file", "findutils", "gawk", "gcc", "grep",
         "iputils-ping", "jq", "kmod", "libc-bin", "libc6-dev", "perl", "procps", "sed",
         "util-linux")
# Some of these tests judge by time, and vary by themselves under emulation.
ATTEMPTS = 4


def _results(target: Target, machine: Machine, only: list[str]) -> dict[str, str]:
    files: Files = {
        "/old-tests": Path(__file__).with_name("old-tests.sh"),
        "/only": "".join(f"{name}\n" for name in only),
        **{f"/old/{path.name}": path for path in programs.selftests(target, KSELFTESTS)},
        **perf.files(target),
    }
    say(f"  running {len(only) or 'all'} of Linux's own tests "
        f"{'without' if target.is_stock else 'with'} the series")
    job = vm.Job("old-tests", f"/old-tests {'/only' if only else ''}", files, memory=2048)
    result = vm.boot(build.image(target, (*perf.RUNTIME, *TOOLS)), machine, job)
    result.log.with_suffix(".txt").write_text(result.stdout)
    if result.status != 0 or (result.problems and not target.is_stock):
        raise Failure(f"the guest failed: {'; '.join(result.problems)} (console: {result.log})")
    results: dict[str, str] = defaultdict(str)
    for line in result.stdout.splitlines():
        name, _, verdict = line.rpartition("|")
        results[name] += verdict or "timeout"
    return results


def passed(result: str) -> bool:
    return "Ok" in result and "FAILED" not in result and "timeout" not in result


def judge(name: str, stock: set[str], ours: set[str]) -> tap.Case:
    """Only a test that ran to a good end with the series passes."""
    note = f"stock: {' or '.join(sorted(stock))}; ours: {' or '.join(sorted(ours))}"
    if any(passed(result) and (result in stock or not any(map(passed, stock))) for result in ours):
        return tap.Case(name, "pass", note)
    return tap.Case(name, "skip" if stock & ours else "fail", note)


def compare(target: Target, machine: Machine) -> list[Outcome]:
    stock: dict[str, set[str]] = defaultdict(set)
    ours: dict[str, set[str]] = defaultdict(set)
    differing: list[str] = []
    for _ in range(ATTEMPTS):
        for seen, which in ((stock, target.stock()), (ours, target.patched())):
            for name, result in _results(which, machine, differing or list(stock)).items():
                seen[name].add(result)
        cases = [judge(name, results, ours[name]) for name, results in stock.items()]
        differing = [case.name for case in cases if case.verdict == "fail"]
        if not differing:
            break
    return [Outcome(f"{machine.name} against stock", case, True) for case in tap.show(cases)]
