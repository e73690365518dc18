# SPDX-License-Identifier: GPL-2.0
"""git, for repositories that the workbench owns: the user's settings stay out."""

import subprocess
from pathlib import Path

from .process import Env, capture

ENV = {
    "GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "workbench", "GIT_AUTHOR_EMAIL": "workbench@localhost",
    "GIT_COMMITTER_NAME": "workbench", "GIT_COMMITTER_EMAIL": "workbench@localhost",
}


def raw(cwd: Path, *args: str | Path, stdin: bytes = b"", env: Env | None = None) -> bytes:
    return capture(["git", *args], cwd, {**ENV, **(env or {})}, stdin)


def git(cwd: Path, *args: str | Path, env: Env | None = None) -> str:
    return raw(cwd, *args, env=env).decode(errors="replace").strip()


def ref(cwd: Path, name: str) -> str:
    """What a ref points to, or nothing if there is no such ref."""
    return git(cwd, "for-each-ref", "--format=%(objectname)", name)


def as_user(cwd: Path, *args: str | Path) -> subprocess.CompletedProcess[str]:
    """git with the user's own settings."""
    return subprocess.run(["git", *args], cwd=cwd, capture_output=True, text=True, check=False)
