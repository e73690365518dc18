# SPDX-License-Identifier: GPL-2.0
"""The cost of a 32-entry LBR sample of which software removes half."""

from dataclasses import replace

from .. import guest, programs
from ..settings import Settings

TARGET = 0.9


def _measure(settings: Settings, *arguments: str) -> list[list[float]]:
    """For each argument, the instructions and the entries of one sample."""
    program = programs.build(settings, programs.GUEST / "bench/x86_lbr_sample.c")
    script = "set -e\n" + "".join(f"/lbr_sample {argument}\n" for argument in arguments)
    text = guest.run(settings, guest.Job("lbr-sample", script, {"/lbr_sample": program})).checked()
    return [[float(word) for word in line.split()] for line in text.splitlines()]


def run(settings: Settings) -> None:
    if "x86_64" not in settings.arches:
        print("Only x86-64 has an LBR.")
        return
    skylake = replace(settings.on("skylake"), icount=True)
    (stock,) = _measure(replace(skylake, stock=True), "")
    plain, summed = _measure(replace(skylake, stock=False), "", "sum")

    print(f"{'':22} {'entries':>7} {'instructions':>12} {'ratio':>6}")
    rows = {"stock": stock, "series": plain, "series, cycles summed": summed}
    for name, (instructions, entries) in rows.items():
        print(f"{name:22} {entries:7.1f} {instructions:12.0f} {instructions / stock[0]:6.3f}")
    verdict = "met" if summed[0] <= TARGET * stock[0] else "MISSED"
    print(f"target: at most {TARGET} with cycles summed: {verdict}")
