# SPDX-License-Identifier: GPL-2.0
"""A series as mail."""

import shutil
import time
from pathlib import Path

from ..base import git
from ..base.process import Failure
from ..base.target import ROOT, Target
from . import stack, tree


def _author() -> tuple[str, str]:
    """Whoever exports the series submits it."""
    name, email = (git.as_user(ROOT, "config", f"user.{key}").stdout.strip()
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


def directory(target: Target, work: tree.Tree) -> Path:
    return target.out / "series" / "-".join(filter(None, (work.series.name, work.series.variant)))
