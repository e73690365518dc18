# SPDX-License-Identifier: GPL-2.0
"""Testing QEMU's x86 PMU models with the small kernel in guest/x86_pmu.

That kernel prints unnumbered results. It also prints "host: frequency HZ" or
"host: migrate", and gets a "y" once that is done.
"""

import contextlib
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import programs, qemu
from .channel import Channel
from .process import digest, outdated, output
from .settings import Settings

SOURCES = programs.GUEST / "x86_pmu"
TIMEOUT_SECONDS = 300
ICOUNT = ("-icount", "shift=0,sleep=off")


@dataclass
class Guest:
    process: subprocess.Popen[str]
    monitor: Channel

    def read(self) -> str:
        """The next line of the serial port or of QEMU's errors; empty at the end."""
        assert self.process.stdout
        return self.process.stdout.readline()

    def acknowledge(self) -> None:
        print("y", end="", file=self.process.stdin, flush=True)

    def save(self, path: Path) -> None:
        self.monitor.qmp("migrate", uri=f"file:{path}")
        while self.monitor.qmp("query-migrate")["status"] not in ("completed", "failed"):
            time.sleep(0.05)
        self.process.kill()


def _kernel(settings: Settings) -> Path:
    image = settings.out / "x86-pmu" / "kernel"
    files = sorted(SOURCES.iterdir())
    with outdated(image.with_suffix(".built"), digest(*files)) as due:
        if due:
            output([
                f"{settings.arch.cross}gcc", "-m32", "-O1", "-Wall", "-Werror", "-ffreestanding",
                "-mgeneral-regs-only", "-fno-pie", "-fno-stack-protector", "-nostdlib", "-static",
                "-Wl,--build-id=none", "-T", SOURCES / "link.ld", "-o", image,
                *(file for file in files if file.suffix in (".c", ".S")),
            ])
    return image


@contextlib.contextmanager
def _started(settings: Settings, cpu: str, words: str, *options: str) -> Iterator[Guest]:
    command: list[str | Path] = [
        qemu.build(settings), *settings.arch.board, "-accel", "tcg", "-nic", "none",
        "-nodefaults", "-display", "none", "-L", qemu.firmware(settings), "-m", "64M",
        "-cpu", cpu, "-device", "isa-debug-exit", "-serial", "stdio",
        "-kernel", _kernel(settings), "-append", f"{settings.machine.name} {words}", *options,
    ]
    with tempfile.TemporaryDirectory() as work, \
            contextlib.closing(Channel(Path(work))) as monitor, subprocess.Popen(
        [*command, *monitor.options], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT, text=True, pass_fds=[monitor.qemu_socket.fileno()],
    ) as process:
        monitor.qemu_socket.close()
        timeout = threading.Timer(TIMEOUT_SECONDS, process.kill)
        timeout.start()
        try:
            yield Guest(process, monitor)
        finally:
            timeout.cancel()
            process.kill()


def _verdict(good: bool, name: str) -> str:
    return f"{'ok' if good else 'not ok'} {name}"


def _run(settings: Settings, state: Path, cpu: str, words: str, *options: str) -> list[str]:
    """The lines of one run of the kernel. A migration goes through the file state."""
    lines = []
    with contextlib.ExitStack() as guests:
        guest = guests.enter_context(_started(settings, cpu, words, *options))
        while line := guest.read():
            match line.split():
                case ["host:", "frequency", hz]:
                    guest.monitor.set_frequency(hz.encode())
                    guest.acknowledge()
                case ["host:", "migrate"]:
                    guest.save(state)
                    guest = guests.enter_context(
                        _started(settings, cpu, words, *options, "-incoming", f"file:{state}"))
                    # Loading resets the serial port, so a byte sent sooner would be lost.
                    while not guest.monitor.qmp("query-status")["running"]:
                        time.sleep(0.05)
                    guest.acknowledge()
                case _:
                    lines.append(line.rstrip())
    lines.append(_verdict("done" in lines, "ran_to_its_end"))
    return [f"{line} ({words})" if line.startswith(("ok", "not ok")) else line
            for line in lines if line != "done"]


def _refuses(settings: Settings, name: str, message: str, cpu: str, *options: str) -> str:
    with _started(settings, cpu, "no-pmu", *options) as guest:
        said = "".join(iter(guest.read, ""))
        return _verdict(message in said and guest.process.wait() != 0, name)


def check(settings: Settings) -> str:
    cpu = settings.machine.cpu
    with tempfile.TemporaryDirectory() as work:
        state = Path(work) / "state"
        lines = [
            *_run(settings, state, cpu, "icount", *ICOUNT),
            *_run(settings, state, cpu, "real-time"),
            *_run(settings, state, f"{cpu},pmu=off", "no-pmu"),
            _refuses(settings, "migration_needs_a_pmu", "this CPU has none", f"{cpu},pmu=off",
                     "-incoming", f"file:{state}"),
            _refuses(settings, "frequency_has_limits", "must be from", f"{cpu},core-frequency=0"),
        ]
    if settings.machine.name == "skylake":
        lines.append(_refuses(settings, "one_lbr_format", "must be 5", f"{cpu},lbr-fmt=4"))

    tap, count = [], 0
    for line in lines:
        verdict, ok, name = line.partition("ok ")
        if ok and verdict in ("", "not "):
            count += 1
            tap.append(f"{verdict}ok {count} {name}")
        else:
            tap.append(f"# {line.removeprefix('# ')}")
    return "\n".join([f"1..{count}", *tap])
