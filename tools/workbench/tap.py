# SPDX-License-Identifier: GPL-2.0
"""Reading TAP. Whatever is missing from it counts as a failure."""

import re
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["pass", "fail", "skip"]
RESULT = re.compile(r"(not )?ok \d+ ?(?:- )?(.*?)(?: ?# *(?i:(SKIP|XFAIL|TODO))\b ?(.*))?")


@dataclass(frozen=True)
class Case:
    name: str
    verdict: Verdict
    note: str = ""


def _case(line: str, prefix: str = "") -> Case | None:
    match = RESULT.fullmatch(line)
    if not match:
        return None
    verdict: Verdict = "fail" if match[1] else "skip" if match[3] else "pass"
    return Case(prefix + match[2], verdict, match[4] or "")


def parse(text: str, status: int | None) -> list[Case]:
    """The cases of one program, given its exit status, or None if it did not end."""
    lines = text.splitlines()
    cases = [case for line in lines if (case := _case(line))]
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


def parse_kunit(console: str) -> list[Case]:
    """The cases of the KUnit suites in a boot log."""
    lines = [re.sub(r"^\[ *[\d.]+\] ", "", line) for line in console.splitlines()]
    cases, suite = [], ""
    for line in lines:
        if match := re.fullmatch(r"    # Subtest: (.*)", line):
            suite = match[1] + "."
        elif line.startswith("    ") and (case := _case(line[4:], suite)):
            cases.append(case)
    return cases + [case for case in parse("\n".join(lines), 0) if case.verdict == "fail"]
