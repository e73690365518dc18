# SPDX-License-Identifier: GPL-2.0
"""`make test-distro`: the packages, on Debian's own config and in a Debian system."""

from dataclasses import replace
from pathlib import Path

from ...build import deb
from ...options import Options
from .. import plan, runner
from . import system

HERE = Path(__file__).parent
# Besides the kselftests, those that run the installed perf.
WITH_PERF = ("programs", "machine", "perf-test", "perf-test-ids")
# What the test guest's kernel lacks and has to be switched on.
CMDLINE = "lockdown=integrity nohz_full=1"
# Page table isolation rules out SPE.
ISOLATION = {"x86_64": "pti=on", "arm64": ""}
# Debian's arm64 config has no pseudo-NMIs.
LEFT_OUT = {"x86_64": (), "arm64": ("nmi_test",)}


def run(options: Options) -> int:
    target = deb.with_packaging(options.target)
    machine = replace(options.machine,
                      cmdline=f"{ISOLATION[target.arch.name]} {CMDLINE} {options.machine.cmdline}")
    planned = [test for test in plan.load() if (test.is_selftest or test.name in WITH_PERF)
               and test.name not in LEFT_OUT[target.arch.name]]
    tests = [
        *(replace(test, packages=[], needs=[n for n in test.needs if n not in system.INSTALLED])
          for test in planned if test.applies_to(target) and test.runs_on(machine.name, True)),
        plan.Test("installed", HERE, script="installed.sh"),
    ]
    rollback = plan.Test("rollback", HERE, script="rollback.sh")
    names = options.given.selected(test.name for test in (*tests, rollback))

    ours, debians = system.images(target, {name for test in planned for name in test.packages})
    outcomes = runner.on_machine(target, machine, [t for t in tests if t.name in names], image=ours)
    if rollback.name in names:
        # Debian 12's kernel prints a WARNING about RETBleed on the emulated Skylake.
        outcomes += runner.boot(target, options.machine, [rollback], "rollback", "retbleed=off",
                                image=debians)
    return runner.verdict(target, outcomes)
