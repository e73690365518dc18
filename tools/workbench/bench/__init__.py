# SPDX-License-Identifier: GPL-2.0
"""`make bench`: each benchmark prints its own table. NAME.c is what NAME.py runs."""

from ..options import Options
from . import (
    commands,
    container_lookup,
    emulator_cost,
    idle_time,
    interrupt_cost,
    report_cost,
    sample_cost,
    simd,
    spe_cost,
    wait_cost,
)

BENCHMARKS = {
    "commands": commands.run,
    "container-lookup": container_lookup.run,
    "idle-time": idle_time.run,
    "interrupt-cost": interrupt_cost.others,
    "lbr-sample": interrupt_cost.branches,
    "pprof-cost": report_cost.export,
    "qemu-arm": emulator_cost.arm,
    "qemu-x86": emulator_cost.x86,
    "report-cost": report_cost.run,
    "sample-cost": sample_cost.run,
    "sample-profile": interrupt_cost.profiles,
    "simd": simd.run,
    "spe-cost": spe_cost.run,
    "wait-cost": wait_cost.run,
}


def run(options: Options) -> None:
    print("All figures come from QEMU's models, not from silicon.")
    for name in options.given.selected(BENCHMARKS):
        print(f"\n== {name}", flush=True)
        BENCHMARKS[name](options)
