# SPDX-License-Identifier: GPL-2.0
"""The instructions that PERF_SAMPLE_SIMD_FLAGS adds to a sample."""

from dataclasses import replace

from .. import guest, programs
from ..settings import Settings

TARGETS = {"x86_64": 600, "arm64": 250}


def _measure(settings: Settings) -> None:
    program = programs.build(settings, programs.GUEST / "bench/simd_cost.c")
    job = guest.Job("bench-simd", "/simd_cost", {"/simd_cost": program})
    rows = [line.split("|") for line in guest.run(settings, job).checked().splitlines()]
    target = TARGETS[settings.arch.name]
    print(f"\n{settings.arch.name}: guest instructions added per sample; the target is {target}")
    for name, without, with_flags, word in rows:
        added = int(with_flags) - int(without)
        print(f"  {name:26} {added:5}  {'met' if added <= target else 'MISSED':6}  word {word}")
    # A fetch from execute-only text takes an exception, which no measurement could miss.
    off = {row[0]: int(row[1]) for row in rows}
    print(f"  {'bit off':26} {off['execute-only'] - off['readable']:5}  "
          "(execute-only less readable text)")


def run(settings: Settings) -> None:
    for arch in settings.arches:
        _measure(replace(settings.on(arch), icount=True, stock=False))
