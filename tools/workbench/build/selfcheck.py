# SPDX-License-Identifier: GPL-2.0
"""`make selfcheck`: one archive of static programs, which checks a machine's own kernel and CPU."""

import re
import shutil
from pathlib import Path

from ..base.process import Failure, digest, outdated, output
from ..base.target import ROOT, VERSION, Target
from . import programs

RUNNER = Path(__file__).with_suffix(".c")


def folder(target: Target) -> Path:
    """The runner, and the kselftests that it names."""
    if target.topics:
        raise Failure("the self-check is one for any choice of topics: leave TOPICS out")
    named = {ROOT / programs.SELFTESTS / f"{name}.c"
             for name in re.findall(r'"(\w+_test)[" ]', RUNNER.read_text())}
    tests = programs.selftests(target, [path.stem for path in programs.for_arch(target, [*named])])
    top = target.patched().dir / "selfcheck" / f"perf-selfcheck-{VERSION}-{target.arch.name}"
    runner = programs.build(target, RUNNER)
    with outdated(top.with_name(f"{top.name}.done"), digest(runner, *tests)) as due:
        if due:
            shutil.rmtree(top, ignore_errors=True)
            (top / "tests").mkdir(parents=True)
            shutil.copy(ROOT / "LICENSE", top)
            for program, to in ((runner, top), *((test, top / "tests") for test in tests)):
                output([f"{target.arch.cross}strip", "-o", to / program.name, program])
    return top


def archive(target: Target) -> Path:
    top = folder(target)
    output(["tar", "-czf", f"{top.name}.tar.gz", "--owner=0", "--group=0", "--numeric-owner",
            "--mode=a+rX", top.name], top.parent)
    return top.with_name(f"{top.name}.tar.gz")
