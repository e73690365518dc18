# SPDX-License-Identifier: GPL-2.0
"""`make stress`: the storms, on a kernel that checks memory, locks and leaks."""

import secrets
from dataclasses import replace

from . import plan, regression, testing
from .process import say
from .settings import Settings

DEFAULT_SECONDS = 300
MAX_SECONDS = 7 * 24 * 3600
# Of the plan's tests, those that are no judge of time, which this kernel distorts.
ALSO = ("ring_loss_test", "random_attr_test", "aux-limit", "synth_type_test", "spe-module")
# Without it, opening and closing events is mostly waiting.
CMDLINE = "rcupdate.rcu_expedited=1"


def _tests(settings: Settings, seconds: int, seed: int) -> list[plan.Test]:
    here = "tools/workbench/guest/stress"
    planned = [test for test in plan.load() if test.name in ALSO and not test.compat
               and settings.on(settings.arch.name).machine.name in test.machines]
    return [
        *planned,
        plan.Test("storm", source=f"{here}/storm.c", args=[str(seconds), str(seed), "suspend"],
                  seconds=seconds + 900),
        plan.Test("aftermath", script=f"{here}/aftermath.sh", files=["perftests.guest_files.tap"]),
    ]


def run(settings: Settings) -> int:
    seconds = settings.number("DURATION", DEFAULT_SECONDS, 1, MAX_SECONDS)
    seed = settings.number("SEED", secrets.randbelow(2**31) + 1, 1, 2**32 - 1)
    say(f"SEED={seed} DURATION={seconds}")
    checked = replace(settings, flavour="stress", smp=settings.number("SMP", 4, 2, 8))
    parts = settings.selected(("storms", "against-stock"))
    outcomes = []
    for name in [settings.machine.name] if len(settings.arches) == 1 else settings.arches:
        if "storms" in parts:
            outcomes += testing.boot(checked.on(name), _tests(settings.on(name), seconds, seed),
                                     "stress", f"{CMDLINE} PERF_TEST_SEED={seed}", memory="2G")
        if "against-stock" in parts:
            outcomes += regression.compare(settings.on(name))
    return testing.verdict(settings, outcomes)
