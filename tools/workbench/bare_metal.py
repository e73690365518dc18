# SPDX-License-Identifier: GPL-2.0
"""Running a test program on an emulated machine that has no kernel.

The program prints unnumbered results, and "done" at its end. It may print "host: reset"; or
"host: migrate" or "host: frequency HZ", and gets a "y" once that has happened.
"""

import contextlib
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .channel import Channel
from .process import Command

TIMEOUT_SECONDS = 300
ICOUNT = ("-icount", "shift=0,sleep=off")
COMMON = ("-accel", "tcg", "-nic", "none", "-nodefaults", "-display", "none", "-m", "64M",
          "-serial", "stdio")


@dataclass
class _Guest:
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


@contextlib.contextmanager
def _started(command: Command) -> Iterator[_Guest]:
    with tempfile.TemporaryDirectory() as work, \
            contextlib.closing(Channel(Path(work))) as monitor, subprocess.Popen(
        [*command, *COMMON, *monitor.options], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT, text=True, pass_fds=[monitor.qemu_socket.fileno()],
    ) as process:
        monitor.qemu_socket.close()
        timeout = threading.Timer(TIMEOUT_SECONDS, process.kill)
        timeout.start()
        try:
            yield _Guest(process, monitor)
        finally:
            timeout.cancel()
            process.kill()


def _verdict(good: bool, name: str) -> str:
    return f"{'ok' if good else 'not ok'} {name}"


def run(command: Command, state: Path) -> list[str]:
    """The lines of one run. A migration goes through the file state, which is left behind."""
    lines = []
    with contextlib.ExitStack() as guests:
        guest = guests.enter_context(_started(command))
        while (line := guest.read()) not in ("", "done\n"):
            match line.split():
                case ["host:", "frequency", hz]:
                    guest.monitor.set_frequency(hz.encode())
                    guest.acknowledge()
                case ["host:", "reset"]:
                    guest.monitor.qmp("system_reset")
                case ["host:", "migrate"]:
                    guest.save(state)
                    guest = guests.enter_context(_started([*command, "-incoming", f"file:{state}"]))
                    # Loading resets the serial port, so a byte sent sooner would be lost.
                    while not guest.monitor.qmp("query-status")["running"]:
                        time.sleep(0.05)
                    guest.acknowledge()
                case _:
                    lines.append(line.rstrip())
    return [*lines, _verdict(bool(line), "ran_to_its_end")]


def refuses(name: str, message: str, command: Command) -> str:
    """The result of a test that QEMU exits with this message."""
    with _started(command) as guest:
        said = "".join(iter(guest.read, ""))
        return _verdict(message in said and guest.process.wait() != 0, name)


def as_tap(lines: list[str]) -> str:
    tap, count = [], 0
    for line in lines:
        verdict, ok, name = line.partition("ok ")
        if ok and verdict in ("", "not "):
            count += 1
            tap.append(f"{verdict}ok {count} {name}")
        else:
            tap.append(f"# {line.removeprefix('# ')}")
    return "\n".join([f"1..{count}", *tap])
