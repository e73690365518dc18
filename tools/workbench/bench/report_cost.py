# SPDX-License-Identifier: GPL-2.0
"""What `perf report` and `perf script` take on the host, against stock perf."""

import os
import random
import tempfile
from pathlib import Path

from ..base import data, packages
from ..base.process import Failure
from ..build import perf
from ..options import Options

SAMPLES = 10**6
ROUND = 10**4
NEW = data.TGID | data.TASK_ID | data.SIMD_FLAGS | data.SIMD_OP
COMMANDS = {"report": ["report", "--stdio"], "script": ["script"]}
REPEATS = 3


def _write(path: Path, fields: int, samples: int) -> None:
    """Twenty processes on two CPUs, with a thousand addresses each."""
    made, rng = data.Recording(data.BASIC | fields), random.Random(1)
    for n in range(20):
        made.comm(f"app{n}", data.PID - n)
        made.mmap("/app", pid=data.PID - n)
    for i in range(samples):
        n = rng.randrange(20)
        made.sample(data.TEXT + 4 * rng.randrange(1000), data.SECOND + i * 1000, pid=data.PID - n,
                    cpu=i & 1, inner=(n + 1, n + 1, 7), task=(n + 9, n + 9, 8), simd=0x802411,
                    op=0x400042002)
        if i % ROUND == 0:
            made.end_round()
    path.write_bytes(made.as_file())


def _cost(program: Path, command: list[str], path: Path) -> tuple[float, float]:
    """CPU seconds, and peak MiB."""
    quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in range(3)]
    peak = path.with_suffix(".peak")
    # A child starts with its parent's peak memory, so a small one has to come between.
    words = ["time", "-f%M", f"-o{peak}", str(program), *command, "-i", str(path)]
    pid = os.posix_spawnp("time", words, os.environ, file_actions=quiet)
    _, status, usage = os.wait4(pid, 0)
    if status:
        raise Failure(f"{program} {command[0]} failed")
    return usage.ru_utime + usage.ru_stime, int(peak.read_text()) / 1024


def _write_stacks(path: Path, samples: int) -> None:
    """Two thousand call chains of sixteen frames."""
    made, rng = data.Recording(data.BASIC | data.CALLCHAIN), random.Random(1)
    chains = [[data.TEXT + 4 * rng.randrange(1000) for _ in range(16)] for _ in range(2000)]
    made.comm("app")
    made.mmap("/app")
    for i in range(samples):
        ip, *callers = rng.choice(chains)
        made.sample(ip, data.SECOND + i * 1000, callers=callers)
        if i % ROUND == 0:
            made.end_round()
    path.write_bytes(made.as_file())


def export(options: Options) -> None:
    packages.require("time")
    target = options.target.on("x86_64").patched()
    ours = perf.on_host(target)
    with tempfile.TemporaryDirectory(dir=target.dir) as directory:
        path = Path(directory, "stacks")
        convert = ["data", "convert", "-f", "--to-pprof", f"{directory}/out"]
        print(" samples  pprof, s  script, s  ratio  peak MiB")
        for samples in (SAMPLES // 10, SAMPLES):
            _write_stacks(path, samples)
            seconds, peak = _cost(ours, convert, path)
            against = _cost(ours, ["script"], path)[0]
            print(f"{samples:8}{seconds:10.2f}{against:11.2f}{seconds / against:7.2f}{peak:10.0f}")


def run(options: Options) -> None:
    packages.require("time")
    target = options.target.on("x86_64")
    stock, ours = perf.on_host(target.stock()), perf.on_host(target.patched())
    with tempfile.TemporaryDirectory(dir=target.dir) as directory:
        plain, new, large = (Path(directory, name) for name in ("plain", "new", "large"))
        _write(plain, 0, SAMPLES)
        _write(new, NEW, SAMPLES)
        _write(large, NEW, 10 * SAMPLES)
        print(f"{'':38}{'seconds':>8}{'MiB':>7}{'time':>7}{'memory':>7}  target")
        for name, command in COMMANDS.items():
            # In turns, so that a busy spell of the host is not one program's alone.
            runs = [[_cost(program, command, path)
                     for program, path in ((stock, plain), (ours, plain), (ours, new))]
                    for _ in range(REPEATS)]
            base, same, more = (min(each) for each in zip(*runs, strict=True))
            for title, cost, against, most in (
                ("stock file / stock perf", same, base, (1.0, 1.0)),
                ("all new fields / none", more, same, (1.1, 1.25)),
                ("ten times as many / one", _cost(ours, command, large), more, (11, 11)),
            ):
                ratios = (cost[0] / against[0], cost[1] / against[1])
                met = ratios[0] <= most[0] and ratios[1] <= most[1]
                print(f"{name:8}{title:30}{cost[0]:8.2f}{cost[1]:7.0f}{ratios[0]:7.2f}"
                      f"{ratios[1]:7.2f}  {most[0]}, {most[1]} {'met' if met else 'MISSED'}")
