# SPDX-License-Identifier: GPL-2.0
"""What the Skylake PMU model costs the emulator."""

from ..settings import Settings
from ._emulator_cost import Row, report

# PERF_TYPE_HARDWARE and PERF_COUNT_HW_CPU_CYCLES, with a period of a million.
CYCLES = "0 0 1000000"
PERF_SAMPLE_BRANCH_ANY = 8


def run(settings: Settings) -> None:
    if "x86_64" not in settings.arches:
        return
    settings = settings.on("skylake")
    cpu = settings.machine.cpu
    no_pmu = cpu.replace("pmu=on", "pmu=off")
    report(settings, no_pmu, [
        Row("pmu=off", no_pmu, "", 1.02),
        Row("sampling cycles", cpu, CYCLES, None),
        Row("sampling cycles with the LBR", cpu, f"{CYCLES} {PERF_SAMPLE_BRANCH_ANY}", 3.0),
    ])
