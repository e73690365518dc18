# SPDX-License-Identifier: GPL-2.0
"""Testing QEMU's x86 PMU models with the small kernel in kernel/."""

import tempfile
from dataclasses import replace
from pathlib import Path

from ...base.machines import Machine
from ...base.process import Command
from ...base.tap import Case
from ...base.target import Target
from ...build import programs, qemu
from ...vm import bare_metal

SOURCES = sorted(Path(__file__).with_name("kernel").iterdir())
# A word for the kernel, and the CPU's further properties.
MODES = [("icount", ""), ("real-time", "")]
NO_PMU = [("no-pmu", ",pmu=off")]
MORE_MODES = {"skylake": NO_PMU, "rome": NO_PMU, "genoa": NO_PMU,
              "alder-lake": [("atom", ",atom-cpus=1")]}
# A case's name, QEMU's message, and the properties that it refuses.
REFUSALS = {
    "skylake": [("one_lbr_format", "must be 5", ",lbr-fmt=4"),
                ("atoms_need_a_hybrid", "needs model=0x97", ",atom-cpus=1"),
                ("pebs_has_64_bits", "needs dtes64", ",ds=on")],
    "sapphire-rapids": [("no_repeated_entry", "Skylake's LBR only", ",lbr-repeat=on")],
    "rome": [("ibs_is_of_zen4", "need Zen 4", ",ibs=on,extapic=on")],
    "genoa": [("ibs_needs_its_interrupt", "needs extapic", ",ibs=on")],
}


def _command(target: Target, machine: Machine, mode: str, properties: str = "") -> Command:
    return [
        qemu.build(target), *target.arch.board, "-L", qemu.firmware(target),
        "-cpu", machine.cpu + properties, "-device", "isa-debug-exit",
        "-kernel", programs.build(target, *SOURCES, kind="x86-kernel"),
        "-append", f"{machine.name} {mode}",
        *(bare_metal.ICOUNT if mode == "icount" else ()),
    ]


def check(target: Target, machine: Machine) -> list[Case]:
    cases = []
    with tempfile.TemporaryDirectory() as work:
        state = Path(work) / "state"
        for mode, properties in [*MODES, *MORE_MODES.get(machine.name, [])]:
            run = bare_metal.run(_command(target, machine, mode, properties), state)
            cases += [replace(case, name=f"{case.name} ({mode})") for case in run]

        command = _command(target, machine, "no-pmu", ",pmu=off")
        cases.append(bare_metal.refuses("migration_needs_a_pmu", "this CPU has none",
                                        [*command, "-incoming", f"file:{state}"]))
    for name, message, properties in [("frequency_has_limits", "must be from", ",core-frequency=0"),
                                      *REFUSALS.get(machine.name, [])]:
        command = _command(target, machine, "no-pmu", properties)
        cases.append(bare_metal.refuses(name, message, command))
    return cases
