# SPDX-License-Identifier: GPL-2.0
"""`make stress`: the storms, on a kernel that checks memory, locks and leaks."""

import secrets
from dataclasses import replace
from pathlib import Path

from ...base.machines import Machine
from ...base.process import say
from ...options import Options
from .. import plan, runner
from . import regression

DEFAULT_SECONDS = 300
MAX_SECONDS = 7 * 24 * 3600
# Of the plan's tests, those that are no judge of time, which this kernel distorts.
ALSO = ("ring_loss_test", "random_attr_test", "aux-limit", "synth_type_test", "spe-module")
# Without the first, opening and closing events is mostly waiting. Without the second,
# a crash during a suspend prints nothing.
CMDLINE = "rcupdate.rcu_expedited=1 no_console_suspend"


def _cmdline(machine: Machine) -> str:
    # With pseudo-NMIs, stock arm64's cpu_suspend() upsets lockdep at the first deep idle.
    return CMDLINE + " irqchip.gicv3_pseudo_nmi=0" * ("power-down=on" in machine.cpu)


def _tests(machine: str, seconds: int, seed: int) -> list[plan.Test]:
    here = Path(__file__).parent
    return [
        *(test for test in plan.load()
          if test.name in ALSO and not test.compat and machine in test.machines),
        plan.Test("storm", here, source="storm.c", args=[str(seconds), str(seed), "suspend"],
                  seconds=seconds + 900),
        plan.Test("aftermath", here, script="aftermath.sh"),
    ]


def run(options: Options) -> int:
    given = options.given
    seconds = given.number("DURATION", DEFAULT_SECONDS, 1, MAX_SECONDS)
    seed = given.number("SEED", secrets.randbelow(2**31) + 1, 1, 2**32 - 1)
    say(f"SEED={seed} DURATION={seconds}")
    smp = given.number("SMP", 4, 2, 8)
    parts = given.selected(("storms", "against-stock"))
    outcomes = []
    for name in [options.machine.name] if len(options.arches) == 1 else options.arches:
        target, machine = options.on(name)
        if "storms" in parts:
            tests = _tests(options.on(machine.arch)[1].name, seconds, seed)
            checking = target.flavoured("small").flavoured("stress")
            outcomes += runner.boot(checking, replace(machine, smp=smp), tests, "stress",
                                    f"{_cmdline(machine)} PERF_TEST_SEED={seed}", memory=2048)
        if "against-stock" in parts:
            outcomes += regression.compare(target, machine)
    return runner.verdict(options.target, outcomes)
