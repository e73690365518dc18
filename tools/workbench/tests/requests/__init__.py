# SPDX-License-Identifier: GPL-2.0
"""Requests and their waits: recordings of server.c, which the host then reads."""

from dataclasses import replace
from pathlib import Path

from ... import build, vm
from ...base.image import Files
from ...base.machines import Machine
from ...base.process import output
from ...base.target import Target
from ...build import perf

SUITE = Path(__file__).parent
# Each of its reads takes 200 us.
DISK = "null_blk.irqmode=2 null_blk.completion_nsec=200000"


def _programs(target: Target, out: Path) -> Files:
    """The server with the variable in it and without, and libraries for each way to reach it."""
    trad, desc = ("gnu", "gnu2") if target.arch.name == "x86_64" else ("trad", "desc")
    server, context = SUITE / "server.c", SUITE / "context.c"
    library: list[str | Path] = ["-shared", "-fPIC", context]
    made: dict[str, list[str | Path]] = {
        "/bin/server": ["-rdynamic", server, context],
        "/bin/bare": [server],
        "/bin/held": [SUITE / "held.c"],
        "/lib/context-traditional.so": [*library, f"-mtls-dialect={trad}"],
        "/lib/context-descriptor.so": [*library, f"-mtls-dialect={desc}", "-Wl,--hash-style=sysv"],
        "/lib/context-initial-exec.so": [*library, "-ftls-model=initial-exec"],
        "/lib/context-large.so": [*library, f"-mtls-dialect={desc}", "-DPADDING=4096"],
    }
    for name, words in made.items():
        output([f"{target.arch.cross}gcc", "-O2", "-g", "-Wall", "-Werror", "-D_GNU_SOURCE",
                "-fno-omit-frame-pointer", "-pthread", "-o", out / Path(name).name, *words])
    return {name: out / Path(name).name for name in made}


def record(target: Target, machine: Machine, out: Path) -> None:
    """Leave in out what record.sh has made, and in out/programs what it has run."""
    (out / "programs").mkdir()
    files: Files = {**perf.files(target), **_programs(target, out / "programs"),
                    "/record.sh": SUITE / "record.sh"}
    job = vm.Job("requests", "cd /tmp\n/record.sh && tar -cf /share/out.tar -C /out .", files,
                 DISK, share=out)
    # No counter is needed, so the machine has none.
    exact = replace(machine, icount=True, cpu=f"{machine.cpu},pmu=off" if machine.arch == "x86_64"
                    else machine.cpu)
    vm.boot(build.image(target, [*perf.RUNTIME, "crun"]), exact, job).checked()
    output(["tar", "--no-same-owner", "-xf", "out.tar"], out)
