# SPDX-License-Identifier: GPL-2.0
"""What the Python scripts that run in the guest share."""

import os
import subprocess
import sys


def sh(command: str) -> str:
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True,
                          env={**os.environ, "TZ": "UTC"}).stdout


def check(good: object, what: str) -> None:
    if not good:
        sys.exit(f"failed: {what}")
    print(what)


def is_within(date: float, log: list[float], slack: float = 0) -> bool:
    """If the clock jumped between two lines of a log, a date is near one or the other."""
    began, mono_began, ended, mono_ended = log
    length = mono_ended - mono_began
    return any(start - slack <= date <= start + length + slack for start in (began, ended - length))
