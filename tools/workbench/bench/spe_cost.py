# SPDX-License-Identifier: GPL-2.0
"""Guest instructions per SPE record: spe_sample_0, against stock perf on arm_spe_0."""

from dataclasses import replace

from .. import build, vm
from ..base.image import Files
from ..base.machines import Machine
from ..base.target import Target
from ..build import perf, programs
from ..options import Options

# Each cost is the slope between two periods, so that start-up cancels out.
FAST, SLOW, SLOWEST = 12288, 122880, 1228800
ROWS = 10000


def _count(
    target: Target, machine: Machine, commands: list[str], extra: Files
) -> list[tuple[int, int]]:
    """The instructions and SPE records of each command, kernel and interrupts included."""
    script = "set -e\n" + "".join(f"spe_cost count {command}\n" for command in commands)
    program = programs.build(target, programs.WORKLOADS / "spe_cost.c")
    job = vm.Job("spe-cost", script, {"/bin/spe_cost": program, **extra})
    image = build.image(target, perf.RUNTIME * bool(extra))
    lines = vm.boot(image, replace(machine, icount=True), job).checked().splitlines()
    return [(int(insns), int(records)) for insns, records in map(str.split, lines)]


def ours(target: Target, machine: Machine) -> tuple[float, float]:
    """Per record, at the fast and at the slow rate."""
    commands = [f"spe_cost sample {ROWS} {period}" for period in (FAST, SLOW, SLOWEST)]
    fast, slow, base = _count(target.patched(), machine, commands, {})
    return ((fast[0] - slow[0]) / (fast[1] - slow[1]), (slow[0] - base[0]) / (slow[1] - base[1]))


def stock(target: Target, machine: Machine) -> tuple[float, float]:
    """Per record, to record it and to make one sample of it without printing anything."""
    commands = []
    for period in (FAST, SLOW):
        commands += [
            f"perf-stock record -q -B -N -o {period} -e arm_spe_0//u -c {period} "
            f"spe_cost work {ROWS}",
            f"perf-stock inject --itrace=i1i -i {period} -o /dev/null",
        ]
    fast, fast_decode, slow, slow_decode = _count(
        target.stock(), machine, commands, perf.alone(target, "perf-stock", perf.baseline(target)))
    records = fast[1] - slow[1]
    return (fast[0] - slow[0]) / records, (fast_decode[0] - slow_decode[0]) / records


def run(options: Options) -> None:
    if "arm64" not in options.arches:
        print("SPE is measured on arm64 only.")
        return
    fast, slow = ours(*options.on("max"))
    record, decode = stock(*options.on("max"))
    ratio = fast / (record + decode)
    print(f"{'arm64':36}{'ours':>10}{'against':>10}{'ratio':>8}  target")
    print(f"{'spe_sample against record + decode':36}{fast:10.0f}{record + decode:10.0f}"
          f"{ratio:8.3f}  0.500 {'met' if ratio <= 0.5 else 'MISSED'}")
    print(f"{'10x the SPE rate':36}{fast:10.0f}{slow:10.0f}{fast / slow:8.3f}")
    print(f"{'instructions per record':36}{fast:10.0f}{'':18}  800 "
          f"{'met' if fast <= 800 else 'MISSED'}")
    print(f"Stock perf takes {record:.0f} to record and {decode:.0f} to decode.")
