# SPDX-License-Identifier: GPL-2.0
"""How the search for the perf maps of containers grows with tasks and live processes."""

import os
import resource
import signal
import subprocess
import tempfile
from pathlib import Path

from ..base import data
from ..build import perf
from ..options import Options

SIZES = ((500, 1100), (5000, 11000))
REPEATS = 3


def _seconds(program: Path, recording: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([program, "script", "-F", "ip,sym", "-i", recording], check=True,
                   stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def run(options: Options) -> None:
    """On the host. Each task is a JIT in a container of its own, whose map is nowhere."""
    program = perf.on_host(options.target.on("x86_64"))
    live: list[int] = []
    print(f"{'tasks':>8}{'live processes':>16}{'CPU seconds':>13}{'per task, ms':>14}")
    try:
        for tasks, processes in SIZES:
            live += [os.posix_spawnp("sleep", ["sleep", "600"], os.environ)
                     for _ in range(processes - len(live))]
            made = data.Recording(data.BASIC | data.TGID)
            for n in range(tasks):
                made.mmap("//anon", pid=data.PID - n)
                made.sample(pid=data.PID - n, inner=(1 << 23, 1 << 23, 1000 + n))
            with tempfile.NamedTemporaryFile() as file:
                Path(file.name).write_bytes(made.as_file())
                best = min(_seconds(program, Path(file.name)) for _ in range(REPEATS))
            print(f"{tasks:8}{processes:16}{best:13.2f}{1000 * best / tasks:14.2f}")
    finally:
        for pid in live:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
