# SPDX-License-Identifier: GPL-2.0
"""Running a suite's unittest files."""

import unittest
from collections.abc import Iterator
from pathlib import Path

from ..base.machines import Machine
from ..base.tap import Case, judged
from ..base.target import WORKBENCH, Target


class Unit(unittest.TestCase):
    """Gets the target and the machine that are under test."""

    target: Target
    machine: Machine
    maxDiff = None


def _flat(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _flat(test) if isinstance(test, unittest.TestSuite) else [test]


def run(suite: Path, pattern: str, target: Target, machine: Machine) -> Iterator[Case]:
    Unit.target, Unit.machine = target, machine
    for test in _flat(unittest.TestLoader().discover(str(suite), pattern, str(WORKBENCH.parent))):
        result = unittest.TestResult()
        test.run(result)
        # Among several files, a name takes its file's and its class's along.
        names = test.id().split(".")
        name = ".".join(names[-3:]) if "*" in pattern else names[-1].removeprefix("test_")
        if result.skipped:
            yield Case(name, "skip", result.skipped[0][1])
        else:
            yield judged(name, result.wasSuccessful(),
                         "".join(trace for _, trace in result.errors + result.failures))
