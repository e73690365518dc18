# SPDX-License-Identifier: GPL-2.0
"""Guest instructions per sample, and per fork and context switch, against stock."""

from dataclasses import replace
from pathlib import Path

from .. import build, vm
from ..base.machines import Machine
from ..base.target import Target
from ..build import programs
from ..options import Options

# Title, our measure, the kernel and measure to compare it with, and the highest ratio wanted.
ROWS = (
    ("sample with IP", "ip", "stock", "ip", None),
    ("sample with IP|TID|TIME|CPU", "basic", "stock", "basic", 0.5),
    ("that plus TGID, on CLOCK_REALTIME", "tgid", "stock", "basic", 0.53),
    ("that, against a BPF program", "tgid", "ours", "bpf", 0.9),
    ("that plus TASK_ID and clock records", "all", "stock", "basic", 0.6),
    ("a tag of 28 bytes, against none", "tag", "ours", "basic", None),
    ("fork and exit, no event open", "fork", "stock", "fork", 1.001),
    ("context switch, no event open", "switch", "stock", "switch", 1.002),
    ("100 threads against 10", "threads-100", "ours", "threads-10", None),
    ("10 events against 1", "events-10", "ours", "tgid", None),
    ("32 nested namespaces against 3", "depth-32", "ours", "depth-3", None),
)


def measure(target: Target, machine: Machine) -> dict[str, float]:
    program = programs.build(target, Path(__file__).with_suffix(".c"))
    # Where the stack happens to lie decides how many page tables a fork copies.
    job = vm.Job("sample-cost", "/sample_cost", {"/sample_cost": program}, "norandmaps")
    text = vm.boot(build.image(target), replace(machine, icount=True), job).checked()
    return {name: float(value) for name, value in map(str.split, text.splitlines())}


def run(options: Options) -> None:
    for arch in options.arches:
        on, machine = options.on(arch)
        costs = {"stock": measure(on.stock(), machine), "ours": measure(on.patched(), machine)}
        print(f"{arch:36}{'ours':>10}{'against':>10}{'ratio':>8}  target")
        for title, name, kernel, other, target in ROWS:
            ours, against = costs["ours"][name], costs[kernel][other]
            ratio = ours / against
            verdict = f"{target:.3f} {'met' if ratio <= target else 'MISSED'}" if target else ""
            print(f"{title:36}{ours:10.0f}{against:10.0f}{ratio:8.3f}  {verdict}".rstrip())
