# SPDX-License-Identifier: GPL-2.0
"""Runs a perf on the host, over made-up recordings."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ...base.data import Recording
from ...build import perf
from ..units import Unit

TIMEOUT_SECONDS = 300


def rows(text: str) -> list[str]:
    """The lines that are no comments, with single spaces."""
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()[:1] not in "#"]


@dataclass(frozen=True)
class Perf:
    program: Path
    work: Path

    def attempt(self, command: str | list[str], stdin: bytes = b"",
                zone: str = "UTC") -> tuple[int, bytes, str]:
        """The status, output and errors of a command."""
        # perf reads a standard input that is a pipe in place of perf.data.
        words = command.split() if isinstance(command, str) else command
        done = subprocess.run(
            [self.program, *words], cwd=self.work, capture_output=True,
            input=stdin or None, stdin=None if stdin else subprocess.DEVNULL,
            env={"HOME": str(self.work), "PATH": "/usr/bin:/bin", "TZ": zone,
                 "PERF_CONFIG": "/dev/null"},
            timeout=TIMEOUT_SECONDS, check=False,
        )
        errors = done.stderr.decode(errors="replace")
        if done.returncode < 0:
            raise AssertionError(f"perf {command} died of signal {-done.returncode}\n{errors}")
        return done.returncode, done.stdout, errors

    def __call__(self, command: str, stdin: bytes = b"", zone: str = "UTC") -> str:
        status, out, errors = self.attempt(command, stdin, zone)
        if status:
            raise AssertionError(f"perf {command} ended with status {status}\n{errors}")
        return out.decode(errors="replace")

    def refusal(self, command: str, stdin: bytes = b"") -> str:
        status, _, errors = self.attempt(command, stdin)
        if not status:
            raise AssertionError(f"perf {command} succeeded")
        return errors

    def load(self, recording: Recording) -> None:
        (self.work / "perf.data").write_bytes(recording.as_file())


class PerfTest(Unit):
    """self.perf is the target's, in a directory of its own."""

    def setUp(self) -> None:
        work = self.enterContext(tempfile.TemporaryDirectory(prefix="perf-test-"))
        self.perf = Perf(perf.on_host(self.target), Path(work))
