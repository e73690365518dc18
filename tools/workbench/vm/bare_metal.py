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
from dataclasses import dataclass, replace
from pathlib import Path

from ..base import tap
from ..base.process import Command
from .channel import Channel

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


def run(command: Command, state: Path) -> list[tap.Case]:
    """The cases of one run. A migration goes through the file state, which is left behind."""
    cases, log = [], ""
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
                case _ if result := tap.parse_line(line.rstrip()):
                    cases.append(replace(result, log=log))
                    log = ""
                case _:
                    log += line.removeprefix("# ")
    return [*cases, tap.judged("ran_to_its_end", bool(line), log)]


def refuses(name: str, message: str, command: Command) -> tap.Case:
    """The result of a test that QEMU exits with this message."""
    with _started(command) as guest:
        said = "".join(iter(guest.read, ""))
        return tap.judged(name, message in said and guest.process.wait() != 0)
