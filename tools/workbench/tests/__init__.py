# SPDX-License-Identifier: GPL-2.0
"""Tests of the workbench itself, as a host test of `make test`."""

import unittest
from pathlib import Path

settings = None


def _cases(suite):
    for test in suite:
        yield from _cases(test) if isinstance(test, unittest.TestSuite) else [test]


def check(given):
    global settings
    settings = given
    here = Path(__file__).parent
    cases = list(_cases(unittest.TestLoader().discover(here, top_level_dir=here.parents[1])))
    lines = [f"1..{len(cases)}"]
    for number, case in enumerate(cases, 1):
        result = case.run(unittest.TestResult())
        for _, trace in result.errors + result.failures:
            lines += [f"# {line}" for line in trace.splitlines()]
        verdict = "ok" if result.wasSuccessful() else "not ok"
        lines.append(f"{verdict} {number} {case.id().removeprefix(__name__ + '.')}")
    return "\n".join(lines)
