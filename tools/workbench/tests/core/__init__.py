# SPDX-License-Identifier: GPL-2.0
"""The core: ids, clocks and the records themselves."""

from dataclasses import replace
from pathlib import Path

from ... import build, vm
from ...base.machines import Machine
from ...base.tap import Case, judged
from ...base.target import Target
from ...build import programs


def _hashes(target: Target, machine: Machine) -> list[str]:
    program = programs.build(target, Path(__file__).with_name("same_bytes.c"))
    job = vm.Job("same-bytes", "/same_bytes", {"/same_bytes": program}, "norandmaps")
    # With one cycle to the instruction, a branch's cycles do not depend on when it ran.
    exact = replace(machine, icount=True, accel="tcg",
                    cpu=f"{machine.cpu},core-frequency=1000000000")
    return vm.boot(build.image(target), exact, job).checked().splitlines()


def same_bytes(target: Target, machine: Machine) -> list[Case]:
    """With stock's attributes, records and behaviour are stock's, but for times and ids."""
    stock, ours = _hashes(target.stock(), machine), _hashes(target.patched(), machine)
    differ = [f"stock {theirs}, ours {mine}" for theirs, mine in zip(stock, ours, strict=True)
              if theirs != mine]
    sampled = sum(line.endswith("04") for line in stock)
    return [judged("enough samples", sampled >= 20, f"{sampled} of {len(stock)} attributes"),
            judged("same bytes", not differ, "\n".join(differ))]
