# SPDX-License-Identifier: GPL-2.0
"""The cost of a 32-entry LBR sample of which software removes half."""

from dataclasses import replace
from pathlib import Path

from .. import build, vm
from ..base.machines import Machine
from ..base.target import Target
from ..build import programs
from ..options import Options

TARGET = 0.9


def _measure(target: Target, machine: Machine, *arguments: str) -> list[list[float]]:
    """For each argument, the instructions and the entries of one sample."""
    program = programs.build(target, Path(__file__).with_suffix(".c"))
    script = "set -e\n" + "".join(f"/lbr_sample {argument}\n" for argument in arguments)
    job = vm.Job("lbr-sample", script, {"/lbr_sample": program})
    text = vm.boot(build.image(target), replace(machine, icount=True), job).checked()
    return [[float(word) for word in line.split()] for line in text.splitlines()]


def run(options: Options) -> None:
    if "x86_64" not in options.arches:
        print("Only x86-64 has an LBR.")
        return
    target, skylake = options.on("skylake")
    (stock,) = _measure(target.stock(), skylake, "")
    plain, summed = _measure(target.patched(), skylake, "", "sum")

    print(f"{'':22} {'entries':>7} {'instructions':>12} {'ratio':>6}")
    rows = {"stock": stock, "series": plain, "series, cycles summed": summed}
    for name, (instructions, entries) in rows.items():
        print(f"{name:22} {entries:7.1f} {instructions:12.0f} {instructions / stock[0]:6.3f}")
    verdict = "met" if summed[0] <= TARGET * stock[0] else "MISSED"
    print(f"target: at most {TARGET} with cycles summed: {verdict}")
