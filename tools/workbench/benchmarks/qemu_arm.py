# SPDX-License-Identifier: GPL-2.0
"""What the SPE model costs the emulator."""

from ..settings import Settings
from ._emulator_cost import Row, report

STOCK_CPU = "max,pauth-impdef=on,cntfrq=100000000"
# The arm_spe PMU, with timestamps and jitter.
EVENT = "arm_spe_0 0x10001"


def run(settings: Settings) -> None:
    if "arm64" not in settings.arches:
        return
    settings = settings.on("max")
    cpu = settings.machine.cpu
    report(settings, STOCK_CPU, [
        Row("spe=off", STOCK_CPU, "", 1.02),
        Row("spe=on, not profiling", cpu, "", 1.02),
        Row("profiling with period 4096", cpu, f"{EVENT} 4096", 3.0),
        Row("profiling with period 256", cpu, f"{EVENT} 256", 3.0),
    ])
