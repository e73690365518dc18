# SPDX-License-Identifier: GPL-2.0
"""Running other programs, and telling the user when one fails."""

import contextlib
import fcntl
import hashlib
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from os import environ
from pathlib import Path

Command = Sequence[str | Path]
Env = Mapping[str, str]

PROGRESS_SECONDS = 15


class Failure(Exception):
    """Ends the command with one message and no traceback."""


def say(text: str) -> None:
    """Progress goes to stderr, since stdout belongs to the guest."""
    print(text, file=sys.stderr, flush=True)


def _failure(what: str, text: str, where: Path | None) -> Failure:
    if "No space left on device" in text or (
        where and shutil.disk_usage(where).free < 16 << 20
    ):
        return disk_full(where)
    lines = text.strip().splitlines()
    first = next((i for i, s in enumerate(lines) if re.search(r"\berror\b:", s)), None)
    shown = lines[-15:] if first is None else lines[first : first + 25]
    return Failure("\n  ".join([what, *shown]))


def disk_full(where: Path | str | None) -> Failure:
    return Failure(
        f"the disk is full{f' at {where}' if where else ''}: free some space, or "
        "move O= and XDG_CACHE_HOME, and run the command again"
    )


def capture(
    cmd: Command, cwd: Path | None = None, env: Env | None = None, stdin: bytes = b""
) -> bytes:
    """Run a short command and return its standard output."""
    done = subprocess.run(
        cmd, cwd=cwd, env={**environ, **(env or {})}, input=stdin,
        capture_output=True, check=False,
    )
    if done.returncode:
        text = (done.stdout[-2000:] + done.stderr).decode(errors="replace")
        raise _failure(f"{' '.join(map(str, cmd[:4]))} failed:", text, cwd)
    return done.stdout


def output(cmd: Command, cwd: Path | None = None, env: Env | None = None) -> str:
    return capture(cmd, cwd, env).decode(errors="replace").strip()


def step(
    what: str, cmd: Command, log: Path, cwd: Path | None = None, env: Env | None = None
) -> str:
    """Run a long command, showing progress; keep its output in log and return it."""
    say(f"  {what}")
    log.parent.mkdir(parents=True, exist_ok=True)
    start = time.monotonic()
    # The Makefiles of the kernel's tools use $PWD unquoted, and the checkout's may have a space.
    cwd = cwd or log.parent
    with log.open("wb") as out, subprocess.Popen(
        cmd, cwd=cwd, env={**environ, "PWD": str(cwd), **(env or {})},
        stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.STDOUT,
    ) as child:
        while child.poll() is None:
            try:
                child.wait(PROGRESS_SECONDS)
            except KeyboardInterrupt:
                child.terminate()
                child.wait()
                raise
            except subprocess.TimeoutExpired:
                last = log.read_text(errors="replace").rstrip().rpartition("\n")[2]
                say(f"    {time.monotonic() - start:4.0f} s  {last.strip()[:68]}")
    text = log.read_text(errors="replace")
    if child.returncode:
        raise _failure(f"{what} failed; the whole log is {log}", text, log.parent)
    return text


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs of the workbench away from path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(path.name + ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"  waiting for another command that uses {path}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def digest(*parts: str | bytes | Path) -> str:
    """A hash of strings, and of the contents of paths."""
    total = hashlib.sha256()
    for part in parts:
        data = part.read_bytes() if isinstance(part, Path) else part
        total.update(hashlib.sha256(data.encode() if isinstance(data, str) else data).digest())
    return total.hexdigest()


@contextlib.contextmanager
def outdated(stamp: Path, inputs: str) -> Iterator[bool]:
    """Yield whether work is due. An interrupted body leaves it due."""
    with locked(stamp):
        due = not stamp.exists() or stamp.read_text() != inputs
        if due:
            stamp.unlink(missing_ok=True)
        yield due
        if due:
            stamp.write_text(inputs)


def write_if_changed(path: Path, data: bytes) -> None:
    """Replace a file whole or not at all, and keep its time if it is the same."""
    if not path.exists() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        new = path.with_name(path.name + ".new")
        new.write_bytes(data)
        if path.exists():
            shutil.copymode(path, new)
        new.replace(path)
