# SPDX-License-Identifier: GPL-2.0
"""Scratch git work trees: a pristine source with one commit per patch."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ..base import git, packages
from ..base.process import Failure, digest, outdated, say
from ..base.target import BASES, ROOT, Target
from . import sources, stack
from .patches import Patch, Series

# What the series last made of the tree. All that differs from it is the user's edit.
SYNCED = "refs/workbench/synced"
NEXT = "refs/workbench/next"


@dataclass(frozen=True)
class Tree:
    path: Path
    source: sources.Source
    series: Series
    patches: list[Patch]
    fuzz: bool
    origin: stack.Plan | None = None

    @property
    def plan(self) -> stack.Plan:
        return stack.Plan(self.series, self.patches, self.source, self.origin)

    def git(self, *args: str | Path) -> str:
        return git.git(self.path, *args)

    def fingerprint(self, *pathspecs: str) -> str:
        """Changes whenever one of these paths does, by the series or by an edit."""
        diff = git.raw(self.path, "diff", "--binary", "--full-index", self.source.commit, "--",
                       *pathspecs)
        return digest(self.source.commit, diff)

    def edited(self) -> list[str]:
        return self.git("diff", "--name-only", "--no-renames", SYNCED).splitlines()

    def layers(self) -> list[stack.Layer]:
        return stack.wanted(self.plan, self.fuzz)


def init(path: Path, source: sources.Source) -> None:
    """Make an empty repository that has the source's commit."""
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir(parents=True)
    git.git(path, "init", "--initial-branch=series")
    (path / ".git/objects/info/alternates").write_text(f"{source.repo}/objects\n")


def _create(tree: Tree) -> None:
    say(f"  checking out {tree.source.title} in {tree.path}")
    init(tree.path, tree.source)
    tree.git("reset", "--hard", tree.source.commit)
    tree.git("update-ref", SYNCED, tree.source.commit)


def _merged_edit(tree: Tree, path: str) -> bytes | None:
    """An edited file as it should be on top of the new series; None if it is to stay as it is."""
    old, new = (stack.file_at(tree.path, ref, path) for ref in (SYNCED, NEXT))
    if old == new:
        return None
    target = tree.path / path
    edited = stack.File(target.read_bytes()) if target.exists() else None
    if (edited and edited.data) == (new and new.data):
        return None
    if old and new and edited:
        with tempfile.TemporaryDirectory() as work:
            (Path(work) / "old").write_bytes(old.data)
            (Path(work) / "new").write_bytes(new.data)
            done = subprocess.run(["git", "merge-file", "-p", target, "old", "new"],
                                  cwd=work, capture_output=True, check=False)
        if done.returncode == 0:
            return done.stdout
    raise Failure(
        f"{target} has an edit that clashes with a change in the series. Save it "
        f"elsewhere, undo it with `git -C {tree.path} checkout {SYNCED} -- {path}`, and redo it"
    )


def _move(tree: Tree) -> None:
    """Bring the tree to NEXT, keeping edits, and the times of files that stay the same."""
    edits = {path: _merged_edit(tree, path) for path in tree.edited()}
    changes = tree.git("diff", "--name-status", "--no-renames", SYNCED, NEXT).splitlines()
    todo = [(line[0], line[2:]) for line in changes if line[2:] not in edits]
    tree.git("reset", "--quiet", "--no-refresh", NEXT)
    git.raw(tree.path, "checkout-index", "--force", "--index", "--stdin",
            stdin="".join(f"{path}\n" for how, path in todo if how != "D").encode())
    for how, path in todo:
        if how == "D":
            (tree.path / path).unlink()
    for path, data in edits.items():
        if data is not None:
            (tree.path / path).write_bytes(data)
    tree.git("update-ref", SYNCED, NEXT)


def sync(tree: Tree) -> Tree:
    files = [tree.series.overlay / path for p in tree.patches for path in p.values("File")]
    inputs = digest(
        tree.source.commit, repr((tree.patches, tree.origin)), str(tree.fuzz), ROOT / "Kconfig",
        *tree.series.patches_of(tree.series.wanted),
        ROOT / "MAINTAINERS", *(f"{digest(f)} {f.stat().st_mode}" for f in files if f.is_file()),
    )
    stamp = tree.path.with_suffix(".synced")
    if not tree.path.exists():
        stamp.unlink(missing_ok=True)
    with outdated(stamp, inputs) as due:
        if due:
            layers = tree.layers()
            (tree.path / ".git/index.lock").unlink(missing_ok=True)
            if not (tree.path / ".git/HEAD").exists() or not git.ref(tree.path, SYNCED):
                _create(tree)
            stack.commit(tree.path, tree.source.commit, layers, NEXT)
            _move(tree)
    return tree


_synced: dict[Path, Tree] = {}


def _open(target: Target, path: Path, make_plan: Callable[[], stack.Plan]) -> Tree:
    if path not in _synced:
        packages.require(*packages.BUILD)
        plan = make_plan()
        _synced[path] = sync(Tree(path, plan.source, plan.series, plan.patches, target.fuzz,
                                  plan.origin))
    return _synced[path]


def linux_series(target: Target) -> Series:
    return Series("linux", ROOT, target.base, wanted=() if target.is_stock else target.topics)


def linux_plan(target: Target, source: sources.Source) -> stack.Plan:
    """From the first base's pinned release to that of the target's base, and on to source."""
    series = linux_series(target)
    if target.is_stock:
        return stack.Plan(series, [], source)
    first = replace(series, base=next(iter(BASES)))
    plan = stack.Plan(first, first.load(), sources.pinned(first.base))
    for variant, to in ((target.base, sources.pinned(target.base)), (source.version, source)):
        if to != plan.source:
            there = replace(series, variant=variant)
            plan = stack.Plan(there, there.load(plan.patches), to, plan)
    return plan


def linux(target: Target) -> Tree:
    """The kernel work tree, up to date; without the series for a stock target."""
    # All that is built for an architecture starts from its tree.
    if target.arch.cross:
        packages.require(*packages.ARM64)
    return _open(target, target.dir / "linux", lambda: linux_plan(target, sources.linux(target)))


def qemu(target: Target, stock: bool = False) -> Tree:
    series = Series("qemu", ROOT / "tools/qemu")
    return _open(target, target.out / ("qemu-stock" if stock else "qemu") / "src",
                 lambda: stack.Plan(series, [] if stock else series.load(), sources.qemu()))
