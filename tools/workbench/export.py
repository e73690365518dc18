# SPDX-License-Identifier: GPL-2.0
"""`make series` and `make apply`: the series as mail and as commits."""

import shutil
import subprocess
import time
from dataclasses import replace
from pathlib import Path

from . import git, stack, tree
from .process import Failure, say
from .settings import ROOT, Settings
from .sources import Source


def user_git(cwd: Path, *args: str | Path) -> subprocess.CompletedProcess[str]:
    """git with the user's own settings."""
    return subprocess.run(["git", *args], cwd=cwd, capture_output=True, text=True, check=False)


def _author() -> tuple[str, str]:
    """Whoever exports the series submits it."""
    name, email = (user_git(ROOT, "config", f"user.{key}").stdout.strip()
                   for key in ("name", "email"))
    return name or "Submitter", email or "submitter@localhost"


def write(work: tree.Tree, out: Path) -> list[Path]:
    """Write the cover letter and the patches to out, and return the patches."""
    if edited := work.edited():
        raise Failure(f"{work.path / edited[0]} has an edit that is in no patch: make refresh")
    name, email = _author()
    ref = "refs/workbench/export"
    stack.commit(work.path, work.source.commit, work.layers(), ref,
                 f"{name} <{email}> {int(time.time())} +0000")
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    cover, *patches = map(Path, git.git(
        work.path, "format-patch", "--cover-letter", "--no-signature", "-o", out,
        f"{work.source.commit}..{ref}",
        env={"GIT_COMMITTER_NAME": name, "GIT_COMMITTER_EMAIL": email},
    ).splitlines())
    subject, _, blurb = (work.series.dir / "cover-letter").read_text().partition("\n\n")
    text = cover.read_text().replace("*** SUBJECT HERE ***", subject)
    # Without the .patch ending, `git am *.patch` takes only what it can apply.
    cover.with_suffix(".txt").write_text(
        text.replace("*** BLURB HERE ***", f"{blurb}\nThe base is {work.source.title}.")
    )
    cover.unlink()
    return patches


def series_dir(settings: Settings, work: tree.Tree) -> Path:
    return settings.out / "series" / "-".join(filter(None, (work.series.name, work.series.variant)))


def series(settings: Settings) -> None:
    settings = replace(settings, stock=False)
    for work in (tree.linux(settings), tree.qemu(settings)):
        out = series_dir(settings, work)
        say(f"{len(write(work, out))} patches and a cover letter for {work.source.title}:")
        print(out, flush=True)


def apply(settings: Settings) -> None:
    """Commit the series to a new branch of the user's tree, or leave that as it was."""
    if not settings.ksrc:
        raise Failure("name your kernel's git tree: make apply KSRC=dir")
    repo, branch = settings.ksrc, "perf-samples"

    def must(why: str, *args: str | Path) -> str:
        done = user_git(repo, *args)
        if done.returncode:
            raise Failure(f"KSRC={repo} {why}\n  {done.stderr.strip()}".rstrip())
        return done.stdout.strip()

    if Path(must("is not a git tree", "rev-parse", "--show-toplevel")) != repo:
        raise Failure(f"KSRC={repo} is not the top of a git tree")
    head = must("has no commit", "rev-parse", "--verify", "HEAD")
    if dirty := must("cannot be read", "status", "--porcelain", "--untracked-files=no"):
        raise Failure(f"KSRC={repo} has uncommitted changes; commit or stash them:\n{dirty}")
    if must("cannot be read", "branch", "--list", branch):
        raise Failure(f"KSRC={repo} already has a branch {branch}")
    who = must("has no user.name and user.email to commit with", "var", "GIT_COMMITTER_IDENT")

    # All patches are applied in memory first, so a conflict changes nothing.
    patches = tree.linux_series(settings)
    layers = stack.build(patches, patches.load(), Source(f"KSRC={repo}", head, repo), False)
    stack.commit(repo, head, layers, f"refs/heads/{branch}", who)
    try:
        must("has files in the way", "switch", "--no-overwrite-ignore", branch)
    except Failure:
        user_git(repo, "branch", "-D", branch)
        raise
    print(f"{repo} is on the new branch {branch}, {len(layers)} commits ahead")
