# SPDX-License-Identifier: GPL-2.0
"""Runs a perf on the host, over made-up recordings, and reports cases as TAP."""

import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .data import Recording

TIMEOUT_SECONDS = 300


class Mismatch(Exception):
    """Fails a case."""


def expect(actual: object, wanted: object) -> None:
    if actual != wanted:
        raise Mismatch(f"got {actual!r}\nnot {wanted!r}")


def expect_in(part: str, text: str, present: bool = True) -> None:
    if (part in text) != present:
        raise Mismatch(f"{part!r} is {'not ' if present else ''}in:\n{text[-2000:]}")


def rows(text: str) -> list[str]:
    """The lines that are no comments, with single spaces."""
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()[:1] not in "#"]


@dataclass(frozen=True)
class Perf:
    program: Path
    work: Path

    def attempt(self, command: str, stdin: bytes = b"",
                zone: str = "UTC") -> tuple[int, bytes, str]:
        """The status, output and errors of a command, whose words have no spaces."""
        # perf reads a standard input that is a pipe in place of perf.data.
        done = subprocess.run(
            [self.program, *command.split()], cwd=self.work, capture_output=True,
            input=stdin or None, stdin=None if stdin else subprocess.DEVNULL,
            env={"HOME": str(self.work), "PATH": "/usr/bin:/bin", "TZ": zone,
                 "PERF_CONFIG": "/dev/null"},
            timeout=TIMEOUT_SECONDS, check=False,
        )
        errors = done.stderr.decode(errors="replace")
        if done.returncode < 0:
            raise Mismatch(f"perf {command} died of signal {-done.returncode}\n{errors}")
        return done.returncode, done.stdout, errors

    def __call__(self, command: str, stdin: bytes = b"", zone: str = "UTC") -> str:
        status, out, errors = self.attempt(command, stdin, zone)
        if status:
            raise Mismatch(f"perf {command} ended with status {status}\n{errors}")
        return out.decode(errors="replace")

    def refusal(self, command: str, stdin: bytes = b"") -> str:
        status, _, errors = self.attempt(command, stdin)
        if not status:
            raise Mismatch(f"perf {command} succeeded")
        return errors

    def load(self, recording: Recording) -> None:
        (self.work / "perf.data").write_bytes(recording.as_file())


def run(program: Path, cases: Sequence[Callable[[Perf], None]]) -> str:
    lines = [f"1..{len(cases)}"]
    for number, case in enumerate(cases, 1):
        with tempfile.TemporaryDirectory(prefix="perf-test-") as work:
            try:
                case(Perf(program, Path(work)))
                lines.append(f"ok {number} {case.__name__}")
            except (Mismatch, subprocess.SubprocessError) as error:
                lines += [f"# {line}" for line in str(error).splitlines()]
                lines.append(f"not ok {number} {case.__name__}")
    return "\n".join(lines)
