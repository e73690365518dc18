# SPDX-License-Identifier: GPL-2.0
"""Reading and writing TAP. Whatever is missing from it counts as a failure."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from .process import Failure

Verdict = Literal["pass", "fail", "skip"]
RESULT = re.compile(r"(not )?ok(?: \d+)? ?(?:- )?(.*?)(?: ?# *(?i:(SKIP|XFAIL|TODO))\b ?(.*))?")


@dataclass(frozen=True)
class Case:
    name: str
    verdict: Verdict
    # One line, for the summary.
    note: str = ""
    # Printed above the result.
    log: str = ""


def judged(name: str, good: bool, log: str = "") -> Case:
    return Case(name, "pass" if good else "fail", log=log)


def parse_line(line: str) -> Case | None:
    match = RESULT.fullmatch(line) if line.startswith(("ok ", "not ok ")) else None
    if not match:
        return None
    return Case(match[2], "fail" if match[1] else "skip" if match[3] else "pass", match[4] or "")


def parse(text: str, status: int | None) -> list[Case]:
    """The cases of one program, given its exit status, or None if it did not end."""
    lines = text.splitlines()
    cases = [case for line in lines if re.match(r"(not )?ok \d", line)
             and (case := parse_line(line))]
    plans = [match for line in lines if (match := re.match(r"1\.\.(\d+)(?: # SKIP ?(.*))?", line))]
    if status is None:
        return [*cases, Case("(program)", "fail", "did not end")]
    if plans and plans[0][2] is not None:
        return [Case("(program)", "skip", plans[0][2])]
    if not cases or not plans or int(plans[0][1]) != len(cases):
        planned = plans[0][1] if plans else "no"
        return [*cases, Case("(program)", "fail", f"{planned} cases planned, {len(cases)} ran")]
    # 4 is kselftest's status for a program that skipped.
    if status not in (0, 4) and all(case.verdict != "fail" for case in cases):
        return [*cases, Case("(program)", "fail", f"exit status {status}")]
    return cases


def show(cases: Iterable[Case]) -> list[Case]:
    """Print each case as it comes."""
    shown: list[Case] = []
    for case in cases:
        shown.append(case)
        for line in case.log.splitlines():
            print(f"# {line}")
        print(f"{'not ' if case.verdict == 'fail' else ''}ok {len(shown)} {case.name}"
              + (f" # SKIP {case.note}" if case.verdict == "skip" else ""), flush=True)
    print(f"1..{len(shown)}", flush=True)
    return shown


def total(cases: Iterable[Case]) -> int:
    """Print the closing line, and return the exit status."""
    count = Counter(case.verdict for case in cases)
    print(f"{count['pass']} passed, {count['fail']} failed, {count['skip']} skipped")
    return 1 if count["fail"] or not count["pass"] else 0


def run_checks(checks: Mapping[str, Callable[[], str]], names: Iterable[str]) -> int:
    """Run checks that return their complaints."""
    def run(name: str) -> Case:
        try:
            text = checks[name]()
        except Failure as error:
            text = str(error)
        return judged(name, not text, text)

    return total(show(map(run, names)))
