# SPDX-License-Identifier: GPL-2.0
"""The instructions that PERF_SAMPLE_SIMD_FLAGS and PERF_SAMPLE_SIMD_OP add to a sample."""

from dataclasses import replace
from pathlib import Path

from .. import build, vm
from ..base.machines import Machine
from ..base.target import Target
from ..build import programs
from ..options import Options

TARGET = 300
# These may cost twice as much.
RARE = ("last in its page", "last before a hole", "execute-only")


def _measure(target: Target, machine: Machine) -> None:
    program = programs.build(target, Path(__file__).with_suffix(".c"))
    job = vm.Job("bench-simd", "/simd_cost", {"/simd_cost": program})
    text = vm.boot(build.image(target.patched()), replace(machine, icount=True), job).checked()
    rows = [line.split("|") for line in text.splitlines()]
    print(f"\n{machine.arch}: guest instructions added per sample; the target is {TARGET}")
    for name, without, with_flags, word in rows:
        added = int(with_flags) - int(without)
        met = added <= TARGET * (1 + (name in RARE))
        print(f"  {name:26} {added:5}  {'met' if met else 'MISSED':6}  word {word}")
    # A fetch from execute-only text takes an exception, which no measurement could miss.
    off = {row[0]: int(row[1]) for row in rows}
    print(f"  {'bit off':26} {off['execute-only'] - off['readable']:5}  "
          "(execute-only less readable text)")


def run(options: Options) -> None:
    for arch in options.arches:
        _measure(*options.on(arch))
