# SPDX-License-Identifier: GPL-2.0
"""`make lint`: style and type checks of our own code, and of nothing else."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from . import compile_check, git, host, tree
from .process import Command, Failure, digest, outdated, step
from .settings import CACHE, ROOT, WORKBENCH, Settings

# The submitter signs off, and MAINTAINERS has patterns that cover our new files.
CHECKPATCH = ("--strict", "--no-signoff", "--ignore", "FILE_PATH_CHANGES", "--show-types")


def _complaints(cmd: Command, cwd: Path = ROOT, stdin: bytes = b"") -> str:
    """What a checker printed, if it failed."""
    done = subprocess.run(cmd, cwd=cwd, input=stdin, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, check=False)
    if not done.returncode:
        return ""
    return done.stdout.decode(errors="replace") or f"{cmd[0]}: exit status {done.returncode}"


def _ours(*patterns: str) -> list[Path]:
    found = (path for pattern in patterns for path in ROOT.glob(pattern))
    return sorted(path for path in found if path.is_file())


def _checkpatch(work: tree.Tree, flags: tuple[str, ...], keep: Callable[[str], bool]) -> str:
    """Check each commit that has changed since it last passed."""
    script = work.path / "scripts/checkpatch.pl"

    def check(commit: str) -> str:
        mail = git.raw(work.path, "format-patch", "--stdout", "--zero-commit", "-1", commit)
        passed = CACHE / "checkpatch" / digest(mail, script, *flags, Path(__file__))
        if passed.exists():
            return ""
        text = _complaints([script, "--quiet", *flags, "-"], work.path, mail)
        notes = [note for note in text.split("\n\n") if keep(note)]
        if notes:
            return "\n\n".join([f"== {work.git('log', '-1', '--format=%s', commit)}", *notes, ""])
        passed.parent.mkdir(exist_ok=True)
        passed.touch()
        return ""

    commits = work.git("rev-list", "--reverse", f"{work.source.commit}..{tree.SYNCED}").split()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return "".join(pool.map(check, commits))


def _is_finding(note: str) -> bool:
    return bool(note.strip()) and not re.match(r"\s*(total:|NOTE:|Your patch)", note)


def checkpatch(settings: Settings) -> str:
    host.require("python3-git", "python3-ply")
    work = tree.linux(settings)
    others = _ours("tools/workbench/**/*.[ch]", "tools/fuzz/**/*.[ch]")
    return _checkpatch(work, CHECKPATCH, _is_finding) + _complaints(
        # libFuzzer fixes the name of a harness's entry point.
        [work.path / "scripts/checkpatch.pl", "--quiet", *CHECKPATCH, "--ignore", "CAMELCASE",
         "--file", *others], work.path
    )


def qemu_checkpatch(settings: Settings) -> str:
    def keep(note: str) -> bool:
        return _is_finding(note) and "does MAINTAINERS need updating" not in note

    return _checkpatch(tree.qemu(settings), ("--no-signoff",), keep)


def shellcheck(_: Settings) -> str:
    host.require("shellcheck")
    return _complaints(["shellcheck", "-x", "--source-path=SCRIPTDIR",
                        *_ours("**/*.sh", ".ci/run")])


def _ruff() -> str | Path:
    """Debian has no ruff."""
    if found := shutil.which("ruff"):
        return found
    prefix = CACHE / "ruff"
    with outdated(CACHE / "ruff.done", "") as due:
        if due:
            if not shutil.which("micromamba"):
                raise Failure("ruff is missing: put it, or micromamba to fetch it, on the PATH")
            shutil.rmtree(prefix, ignore_errors=True)
            step("installing ruff",
                 ["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "--no-deps",
                  "ruff"], CACHE / "ruff.log")
    return prefix / "bin/ruff"


def ruff(_: Settings) -> str:
    return _complaints([_ruff(), "check", "--no-cache", "--output-format=concise",
                        "--config", WORKBENCH / "ruff.toml", *_ours("**/*.py")])


def mypy(settings: Settings) -> str:
    host.require("mypy")
    return _complaints(["mypy", "--strict", f"--cache-dir={settings.out}/mypy",
                        "--exclude=/tests/", "workbench"], WORKBENCH.parent)


def sparse(settings: Settings) -> str:
    return "".join(compile_check.sparse(settings.on(arch)) for arch in settings.arches)


CHECKS: dict[str, Callable[[Settings], str]] = {
    "shellcheck": shellcheck,
    "ruff": ruff,
    "mypy": mypy,
    "checkpatch": checkpatch,
    "qemu-checkpatch": qemu_checkpatch,
    "sparse": sparse,
}


def run_checks(settings: Settings, checks: dict[str, Callable[[Settings], str]]) -> int:
    """Run checks that return their complaints, and print TAP."""
    names = settings.selected(checks)
    failed = 0
    print(f"1..{len(names)}", flush=True)
    for number, name in enumerate(names, 1):
        text = checks[name](replace(settings, stock=False))
        failed += bool(text)
        print("".join(f"# {line}\n" for line in text.splitlines()), end="")
        print(f"{'not ' if text else ''}ok {number} {name}", flush=True)
    print(f"{len(names) - failed} passed, {failed} failed, 0 skipped")
    return int(bool(failed))


def run(settings: Settings) -> int:
    return run_checks(settings, CHECKS)
