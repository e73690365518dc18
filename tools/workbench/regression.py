# SPDX-License-Identifier: GPL-2.0
"""Linux's own perf_events kselftests and `perf test`, with the series and without it."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from . import archive, guest, perf, programs, tree
from .process import Failure, say
from .settings import Settings
from .tap import Case
from .testing import Outcome

KSELFTESTS = ["mmap", "remove_on_exec", "sigtrap_threads", "watermark_signal"]
# Some of these tests judge by time, and vary by themselves under emulation.
ATTEMPTS = 4


def _results(settings: Settings, only: list[str]) -> dict[str, str]:
    bash = archive.sysroot(settings.arch.debian, "bash-static")
    files: dict[str, Path | str] = {
        "/old-tests": programs.GUEST / "stress/old-tests.sh",
        "/only": "".join(f"{name}\n" for name in only),
        "/bin/bash": next(bash.glob("**/bin/bash-static")),
        "/bin/tests/shell": tree.linux(settings).path / "tools/perf/tests/shell",
        **{f"/old/{path.name}": path for path in programs.selftests(settings, KSELFTESTS)},
        **perf.files(settings),
    }
    say(f"  running {len(only) or 'all'} of Linux's own tests "
        f"{'without' if settings.stock else 'with'} the series")
    job = guest.Job("old-tests", f"/old-tests {'/only' if only else ''}", files, memory="2G")
    result = guest.run(settings, job)
    result.log.with_suffix(".txt").write_text(result.stdout)
    if result.status != 0 or (result.problems and not settings.stock):
        raise Failure(f"the guest failed: {'; '.join(result.problems)} (console: {result.log})")
    results: dict[str, str] = defaultdict(str)
    for line in result.stdout.splitlines():
        name, _, verdict = line.rpartition("|")
        results[name] += verdict or "timeout"
    return results


def compare(settings: Settings) -> list[Outcome]:
    """A test passes if some run with the series ends as some run without it does, or well."""
    seen: dict[bool, dict[str, set[str]]] = {True: defaultdict(set), False: defaultdict(set)}
    differing: list[str] = []
    for _ in range(ATTEMPTS):
        for stock in (True, False):
            for name, result in _results(replace(settings, stock=stock),
                                         differing or list(seen[True])).items():
                seen[stock][name].add(result)
        differing = [name for name in seen[True]
                     if not (seen[True][name] | {"1 Ok"}) & seen[False][name]]
        if not differing:
            break
    outcomes = []
    for name, results in seen[True].items():
        note = f"stock: {' or '.join(results)}; ours: {' or '.join(seen[False][name])}"
        print(f"{'not ok' if name in differing else 'ok'} {name} ({note})")
        case = Case(name, "fail", note) if name in differing else Case(name, "pass")
        outcomes.append(Outcome(f"{settings.machine.name} against stock", case, True))
    return outcomes
