# SPDX-License-Identifier: GPL-2.0
"""`make refresh`: write a work tree's edits back into the series.

An edit only adds lines to a file's history or shortens their lives, so it never
conflicts with the patches that come after the one it joins.
"""

from dataclasses import replace
from pathlib import Path

from ..base import git
from ..base.process import Failure, say, write_if_changed
from ..base.target import Target
from . import stack, tree
from .history import History, changes_between
from .patches import Hunk, Patch, parse_hunks


def _absorb(work: tree.Tree, layers: list[stack.Layer], path: str, chosen: int | None) -> None:
    base = stack.file_at(work.path, work.source.commit, path)
    if not base or not (work.path / path).exists():
        raise Failure(f"{path}: a hunk cannot add or remove a file; see File: in development.md")
    touching = stack.versions(layers, path)
    history = History(base.data, touching)

    placed = []
    for change in changes_between(history.at(len(layers)), (work.path / path).read_bytes()):
        owners = {chosen} if chosen is not None else history.owners(change) or set(touching)
        if len(owners) != 1:
            names = ", ".join(layers[i].patch.name for i in sorted(owners))
            raise Failure(
                f"{path}:{change.start + 1}: say which patch gets this edit, with PATCH=name"
                + (f" ({names})" if names else "") + "; nothing was written"
            )
        placed.append((change, owners.pop()))
    history.apply(placed)

    for i, layer in enumerate(layers):
        layer.files.pop(path, None)
        if history.at(i) != history.at(i - 1):
            layer.files[path] = stack.File(history.at(i), base.executable)


def _adaptations(work: tree.Tree, patch: Patch, commit: str) -> list[Hunk]:
    """How the patch's new files differ, in its commit, from those of the checkout."""
    hunks = []
    for path in patch.values("File"):
        shared = work.git("hash-object", "-w", "--no-filters", work.series.overlay / path)
        diff = git.raw(work.path, "diff", shared, f"{commit}:{path}").decode()
        hunks += [replace(hunk, path=path) for hunk in parse_hunks(diff)]
    return hunks


def write_back(work: tree.Tree, name: str | None) -> None:
    """Store a tree's edits: in the named patch, or else each in the one that it belongs to."""
    if stray := work.git("ls-files", "--others", "--exclude-standard").split():
        raise Failure(
            f"{work.path / stray[0]} is in no patch: move it under {work.series.overlay} "
            "and name it in a File: line"
        )
    edited = work.edited()
    if not edited and not work.fuzz:
        return
    layers = work.layers()
    names = [layer.patch.name for layer in layers]
    ours = {path for patch in work.patches for path in patch.values("File")}
    for path in edited:
        if path in (stack.KCONFIG, stack.MAINTAINERS):
            raise Failure(f"{path} is generated: edit the checkout's {Path(path).name} instead")
        if path not in ours:
            _absorb(work, layers, path, names.index(name) if name in names else None)
        elif not (work.path / path).exists():
            raise Failure(f"{path} was removed: remove its File: line instead")
        elif work.series.variant:
            file = next(layer.files[path] for layer in layers if path in layer.files)
            file.data = (work.path / path).read_bytes()

    commits = stack.commit(work.path, work.source.commit, layers, tree.NEXT)
    for layer, commit in zip(layers, commits, strict=True):
        diff = git.raw(work.path, "diff", "--diff-filter=M", f"{commit}^", commit, "--", ".",
                       f":!{stack.KCONFIG}",
                       *([":!MAINTAINERS"] if layer.patch.values("Maintainers") else []))
        hunks = parse_hunks(diff.decode())
        if work.series.variant:
            hunks += _adaptations(work, layer.patch, commit)
        if sorted(h.name for h in hunks) != sorted(h.name for h in layer.patch.hunks):
            work.series.store(layer.patch.name, hunks)
            say(f"  refreshed {work.series.name}/{layer.patch.name}")
    for path in () if work.series.variant else ours.intersection(edited):
        write_if_changed(work.series.overlay / path, (work.path / path).read_bytes())
        say(f"  copied back {path}")
    tree.sync(replace(work, patches=work.series.load(), fuzz=False))


def run(target: Target, name: str | None) -> None:
    if target.is_stock:
        raise Failure("STOCK=1 has no series to refresh")
    if target.topics:
        raise Failure("a tree with TOPICS cannot be refreshed: edit that of the whole series")
    trees = [tree.linux(target), tree.qemu(target)]
    if name:
        trees = [work for work in trees if any(patch.name == name for patch in work.patches)]
        if not trees:
            raise Failure(f"PATCH={name} is in neither tools/series/*/series")
    for work in trees:
        write_back(work, name)
