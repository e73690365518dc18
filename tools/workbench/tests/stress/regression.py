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


def _guest(target: Target) -> tuple[Image, vm.Job]:
    files: Files = {
        "/old-tests": Path(__file__).with_name("old-tests.sh"),
        **{f"/old/{path.name}": path for path in programs.selftests(target, KSELFTESTS)},
        **perf.files(target),
        "/usr/include/perf": perf.build(target) / "root/usr/include/perf",
    }

    def progress(stream: int, data: bytes) -> None:
        if stream == 1:
            say(f"  {'stock' if target.is_stock else 'ours'}: {data.decode(errors='replace')[:-1]}")

    return (build.image(target, (*perf.RUNTIME, *TOOLS)),
            vm.Job("old-tests", "/old-tests", files, echo=progress, memory=2048))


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


def judge(name: str, stock: str, ours: str) -> tap.Case:
    """Only a test that says on both that it cannot run is a skip."""
    note = f"stock: {stock}; ours: {ours}"
    if passed(ours) and (ours == stock or not passed(stock)):
        return tap.Case(name, "pass", note)
    return tap.Case(name, "skip" if ours == stock and ours.endswith("Skip") and
                    "FAILED" not in ours else "fail", note)


def compare(target: Target, machine: Machine) -> list[Outcome]:
    both = (target.stock(), target.patched())
    guests = [_guest(which) for which in both]
    # Side by side, so that both have the same load on the host.
    with ThreadPoolExecutor(len(guests)) as pool:
        runs = [pool.submit(vm.boot, image, machine, job) for image, job in guests]
    stock, ours = (_results(which, run.result()) for which, run in zip(both, runs, strict=True))
    cases = [judge(name, result, ours[name]) for name, result in stock.items()]
    return [Outcome(f"{machine.name} against stock", case, True) for case in tap.show(cases)]
