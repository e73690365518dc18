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
from . import entries, stack, tree
from .history import History, changes_between
from .patches import Hunk, parse_hunks


def _absorb(work: tree.Tree, layers: list[stack.Layer], path: str, chosen: int | None) -> None:
    base = stack.file_at(work.path, work.source.commit, path)
    touching = stack.versions(layers, path)
    if not (base or touching) or not (work.path / path).exists():
        raise Failure(f"{path}: a hunk cannot add or remove a file; see File: in development.md")
    executable = (base or layers[min(touching)].files[path]).executable
    history = History(base.data if base else b"", touching)
    if chosen is not None:
        chosen = max(chosen, history.first)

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
            layer.files[path] = stack.File(history.at(i), executable)


def _hunks(work: tree.Tree, path: str, old: bytes, new: bytes) -> list[Hunk]:
    if old == new:
        return []
    blobs = [git.raw(work.path, "hash-object", "-w", "--stdin", stdin=data).decode().strip()
             for data in (old, new)]
    return [replace(hunk, path=path)
            for hunk in parse_hunks(git.raw(work.path, "diff", *blobs).decode())]


def store(work: tree.Tree, layers: list[stack.Layer]) -> None:
    """Write each patch, or its backport, so that the series gives these layers."""
    theirs = stack.carried(work.plan)
    now: dict[str, stack.File] = {}
    for layer in layers:
        patch, hunks, without = layer.patch, [], []
        change = theirs.get(patch.name, {})
        paths = {*change, *layer.files} - entries.made_by(patch) - set(patch.values("Without"))
        for path in sorted(paths):
            current = now.get(path) or stack.file_at(work.source.repo, work.source.commit, path)
            file = layer.files.get(path, current)
            made = stack.merged(work.plan, patch, path, current, change.get(path))
            if not file or not made:
                without.append(path)
            elif current or work.series.variant:
                hunks += _hunks(work, path, made.data, file.data)
        now |= layer.files
        if work.series.store(patch.name, hunks, without):
            say(f"  refreshed {work.series.name}/{patch.name}")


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
        if path in (entries.KCONFIG, entries.MAINTAINERS):
            raise Failure(f"{path} is generated: edit the checkout's {Path(path).name} instead")
        _absorb(work, layers, path, names.index(name) if name in names else None)

    store(work, layers)
    for path in () if work.series.variant else ours.intersection(edited):
        write_if_changed(work.series.overlay / path, (work.path / path).read_bytes())
        say(f"  copied back {path}")
    patches = work.series.load(work.origin.patches if work.origin else ())
    # Other conflicts may be waiting for their turn.
    tree.sync(replace(work, patches=patches, fuzz=work.fuzz and bool(work.origin)))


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
