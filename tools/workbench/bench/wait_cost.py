# SPDX-License-Identifier: GPL-2.0
"""Guest instructions per context switch that the ways to profile waits add."""

from dataclasses import replace
from pathlib import Path

from .. import build, vm
from ..base.image import Files
from ..base.machines import Machine
from ..base.target import Target
from ..build import perf, programs
from ..options import Options

# With this much work in a turn there are 20,000 switches a second.
BUSY = "wait_cost 48000"
# perf runs above the workload, so that its reading is in the count.
RECORD = "wait_cost above perf record -q -B -N --no-bpf-event -o /dev/null -g"
OURS = {"idle": "wait_cost dummy", "wait": "wait_cost wait", "busy": BUSY,
        "wall": f"{RECORD} --wall {BUSY}"}
STOCK = {"busy": BUSY, "switches": f"{RECORD} -e context-switches -c 1 {BUSY}",
         "stacks": f"{BUSY} stacks"}


def _measure(target: Target, machine: Machine, commands: dict[str, str]) -> dict[str, float]:
    files: Files = {"/bin/wait_cost": programs.build(target, Path(__file__).with_suffix(".c")),
                    **perf.alone(target, "perf", perf.build(target.patched()))}
    job = vm.Job("wait-cost", "\n".join(["set -e", "echo -1 >/proc/sys/kernel/sched_rt_runtime_us",
                                         *commands.values()]), files)
    text = vm.boot(build.image(target, perf.RUNTIME), replace(machine, icount=True), job).checked()
    return dict(zip(commands, map(float, text.split()), strict=True))


def run(options: Options) -> None:
    for arch in options.arches:
        on, machine = options.on(arch)
        ours, stock = _measure(on.patched(), machine, OURS), _measure(on.stock(), machine, STOCK)
        wall = ours["wall"] - ours["busy"]
        print(f"{arch:44}{'ours':>8}{'against':>9}{'ratio':>7}")
        print(f"{'a switch that gives no wait sample':44}{ours['wait'] - ours['idle']:8.0f}")
        for title, name in (("--wall -g, against each switch with -g", "switches"),
                            ("the same, against two stacks in BPF", "stacks")):
            against = stock[name] - stock["busy"]
            print(f"{title:44}{wall:8.0f}{against:9.0f}{wall / against:7.3f}")
