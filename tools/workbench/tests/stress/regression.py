# SPDX-License-Identifier: GPL-2.0
"""Linux's own perf_events kselftests and `perf test`, with the series and without it."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ... import build, vm
from ...base import tap
from ...base.image import Files, Image
from ...base.machines import Machine
from ...base.process import Failure, say
from ...base.target import Target
from ...build import perf, programs
from ..runner import Outcome

KSELFTESTS = ["mmap", "remove_on_exec", "sigtrap_threads", "watermark_signal"]
# What perf's shell tests call.
TOOLS = ("bash", "bc", "coreutils", "diffutils", "file", "findutils", "gawk", "gcc", "grep",
         "iputils-ping", "jq", "kmod", "libc-bin", "libc6-dev", "perl", "procps", "sed",
         "tar", "util-linux", "xz-utils")
# Some of these tests judge by time, and vary by themselves under emulation.
ATTEMPTS = 4


def _guest(target: Target, name: str, only: list[str]) -> tuple[Image, vm.Job]:
    files: Files = {
        "/old-tests": Path(__file__).with_name("old-tests.sh"),
        "/only": "".join(f"{test}\n" for test in only),
        **{f"/old/{path.name}": path for path in programs.selftests(target, KSELFTESTS)},
        **perf.files(target),
        "/usr/include/perf": perf.build(target) / "root/usr/include/perf",
    }

    def progress(stream: int, data: bytes) -> None:
        if stream == 1:
            say(f"  {'stock' if target.is_stock else 'ours'}: {data.decode(errors='replace')[:-1]}")

    return (build.image(target, (*perf.RUNTIME, *TOOLS)),
            vm.Job(name, f"/old-tests {'/only' if only else ''}", files, echo=progress,
                   memory=2048))


def _results(target: Target, result: vm.Result) -> dict[str, str]:
    result.log.with_suffix(".txt").write_text(result.stdout + result.stderr)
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
    both = (target.stock(), target.patched())
    for attempt in range(1, ATTEMPTS + 1):
        say(f"  running {len(differing) or 'all'} of Linux's own tests")
        guests = [_guest(which, f"old-tests-{attempt}", differing) for which in both]
        # Side by side, so that both have the same load on the host.
        with ThreadPoolExecutor(len(guests)) as pool:
            runs = [pool.submit(vm.boot, image, machine, job) for image, job in guests]
        for seen, which, run in zip((stock, ours), both, runs, strict=True):
            for name, result in _results(which, run.result()).items():
                seen[name].add(result)
        cases = [judge(name, results, ours[name]) for name, results in stock.items()]
        differing = [case.name for case in cases if case.verdict == "fail"]
        if not differing:
            break
    return [Outcome(f"{machine.name} against stock", case, True) for case in tap.show(cases)]
