# SPDX-License-Identifier: GPL-2.0
"""A series as mail."""

import shutil
import textwrap
import time
from pathlib import Path

from ..base import git
from ..base.process import Failure
from ..base.target import ROOT, Target
from . import stack, tree
from .patches import MAX_PATCHES, Series


def _author() -> tuple[str, str]:
    """Whoever exports the series submits it."""
    name, email = (git.as_user(ROOT, "config", f"user.{key}").stdout.strip()
                   for key in ("name", "email"))
    return name or "Submitter", email or "submitter@localhost"


def _post(
    work: tree.Tree, layers: list[stack.Layer], count: int, letter: str, needs: str, out: Path
) -> list[Path]:
    """Write the last count layers to out, behind a cover letter, and return the patches."""
    if edited := work.edited():
        raise Failure(f"{work.path / edited[0]} has an edit that is in no patch: make refresh")
    name, email = _author()
    ref = "refs/workbench/export"
    stack.commit(work.path, work.source.commit, layers, ref,
                 f"{name} <{email}> {int(time.time())} +0000")
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    cover, *patches = map(Path, git.git(
        work.path, "format-patch", "--cover-letter", "--no-signature", "-o", out,
        f"--base={work.source.commit}", f"{ref}~{count}..{ref}",
        env={"GIT_COMMITTER_NAME": name, "GIT_COMMITTER_EMAIL": email},
    ).splitlines())
    subject, _, blurb = letter.partition("\n\n")
    footers = [path.read_text() for path in work.series.dir.glob("cover-footer")]
    base = textwrap.fill(f"The base is {work.source.title}{needs}.", 72)
    text = cover.read_text().replace("*** SUBJECT HERE ***", subject)
    text = text.replace(work.source.commit, work.source.revision or work.source.commit)
    # Without the .patch ending, `git am *.patch` takes only what it can apply.
    cover.with_suffix(".txt").write_text(
        text.replace("*** BLURB HERE ***", "\n".join([blurb, *footers, base]))
    )
    cover.unlink()
    return patches


def _letter(series: Series, topic: str) -> str:
    return (series.dir / topic / "cover-letter").read_text()


def postings(series: Series) -> list[str]:
    """The applied topics that have patches."""
    return [name for name in series.applied_topics() if name and series.topics()[name].patches]


def write(work: tree.Tree, out: Path) -> list[Path]:
    """Write all that the tree has as one posting."""
    if work.series.wanted:
        letters = [_letter(work.series, name) for name in postings(work.series)]
        letter = "\n".join([f"perf: {', '.join(work.series.wanted)}\n", *letters])
    else:
        letter = (work.series.dir / "cover-letter").read_text()
    layers = work.layers()
    return _post(work, layers, len(layers), letter, "", out)


def write_topic(work: tree.Tree, whole: list[stack.Layer], name: str, out: Path) -> list[Path]:
    """Write one topic, to go on top of those that it needs. whole has the layers of all."""
    series = work.series
    needs = series.topics()[name].needs
    before, names = series.patches_of(needs), series.patches_of([name])
    if len(names) - len(before) > MAX_PATCHES:
        raise Failure(f"topic {name} has more than {MAX_PATCHES} patches")
    layers = stack.only(whole, names, work.source)
    return _post(work, layers, sum(layer.patch.name not in before for layer in layers),
                 _letter(series, name),
                 f", with these postings on top: {', '.join(needs)}" if needs else " alone", out)


def directory(target: Target, work: tree.Tree) -> Path:
    return target.out / "series" / "-".join(filter(None, (work.series.name, work.series.variant)))


def topic_directory(target: Target, work: tree.Tree, name: str) -> Path:
    whole = directory(target, work)
    return whole.with_name(f"{whole.name}-topics") / name
