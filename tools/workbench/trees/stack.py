# SPDX-License-Identifier: GPL-2.0
"""A series applied to its base, in memory: what each patch makes of each file."""

import contextlib
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..base import git
from ..base.process import Failure, say
from . import carry, entries
from .entries import KCONFIG, MAINTAINERS
from .history import History
from .patches import Hunk, Patch, Series, format_hunks
from .sources import Source


@dataclass
class File:
    data: bytes
    executable: bool = False


@dataclass
class Layer:
    """A patch, and the files that it changes or adds as they are after it."""

    patch: Patch
    files: dict[str, File]


@dataclass(frozen=True)
class Plan:
    """A series on one source, to which it may be carried from another."""

    series: Series
    patches: list[Patch]
    source: Source
    origin: "Plan | None" = None


# What a patch does to each file: the file before it, if there is one, and after it.
Changes = dict[str, tuple[File | None, File]]


def file_at(repo: Path, commit: str, path: str) -> File | None:
    entry = git.git(repo, "ls-tree", commit, "--", path).split()
    if not entry:
        return None
    return File(git.raw(repo, "cat-file", "blob", entry[2]), entry[0] == "100755")


def _apply(work: Path, hunks: list[Hunk], *options: str) -> None:
    if hunks:
        git.raw(work, "apply", "--whitespace=nowarn", *options,
                stdin=format_hunks(hunks).encode(),
                env={"GIT_CEILING_DIRECTORIES": str(work.parent)})


def _apply_what_fits(work: Path, patch: Patch) -> list[Hunk]:
    """Returns the others."""
    left = []
    for hunk in patch.hunks:
        done = subprocess.run(
            ["patch", "-p1", "--fuzz=2", "--force", "--reject-file=-", "--no-backup-if-mismatch"],
            cwd=work, input=format_hunks([hunk]).encode(), capture_output=True, check=False,
        )
        if done.returncode:
            say(f"LEFT OUT of {patch.name}: {hunk.path}\n{hunk.position}{hunk.body}")
            left.append(hunk)
        elif b"with fuzz" in done.stdout:
            say(f"FUZZ in {patch.name}: {hunk.path} {hunk.position.strip()}")
    return left


def carried(plan: Plan) -> dict[str, Changes]:
    """What each patch does where it comes from."""
    if not plan.origin:
        return {}
    source, found = plan.origin.source, {}
    now: dict[str, File] = {}
    for layer in build(plan.origin):
        found[layer.patch.name] = {
            path: (now.get(path) or file_at(source.repo, source.commit, path), file)
            for path, file in layer.files.items() if path not in entries.made_by(layer.patch)}
        now |= layer.files
    return found


def _as_first_added(plan: Plan, own: Path, path: str) -> File:
    """The checkout has one of our files as the last patch leaves it."""
    file = File(own.read_bytes(), os.access(own, os.X_OK))
    later = [(patch, hunks) for patch in plan.patches
             if (hunks := [hunk for hunk in patch.hunks if hunk.path == path])]
    if plan.origin or not later:
        return file
    with tempfile.TemporaryDirectory() as work:
        copy = Path(work) / path
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.data)
        for patch, hunks in reversed(later):
            try:
                _apply(Path(work), hunks, "--reverse")
            except Failure as error:
                raise Failure(f"{own} no longer has the lines of patch {patch.name}, or those "
                              "around them. Undo the edit, make it in the work tree, and run "
                              "`make refresh`") from error
        return File(copy.read_bytes(), file.executable)


def merged(plan: Plan, patch: Patch, path: str, current: File | None,
           change: tuple[File | None, File] | None) -> File | None:
    """A file after a patch, but for the hunks that the patch has for this source."""
    if path in patch.values("File"):
        own = plan.series.overlay / path
        if not own.is_file():
            raise Failure(f"patch {patch.name} has 'File: {path}', but there is no {own}")
        ours = change[1] if change else _as_first_added(plan, own, path)
        if current:
            raise Failure(f"patch {patch.name} has 'File: {path}', but the tree already has that")
        return ours
    if not change or not change[0] or not current or path in patch.values("Without"):
        return current
    return File(carry.merge(current.data, change[0].data, change[1].data), current.executable)


class _Scratch:
    """The files that the patches so far have touched, in a directory."""

    def __init__(self, work: Path, source: Source) -> None:
        self.work, self.source = work, source

    def read(self, path: str) -> File | None:
        if (self.work / path).exists():
            return File((self.work / path).read_bytes(), os.access(self.work / path, os.X_OK))
        return file_at(self.source.repo, self.source.commit, path)

    def write(self, path: str, file: File | None) -> None:
        if file:
            (self.work / path).parent.mkdir(parents=True, exist_ok=True)
            (self.work / path).write_bytes(file.data)
            (self.work / path).chmod(0o755 if file.executable else 0o644)


def _resolve_as_elsewhere(plan: Plan, name: str, path: str, scratch: _Scratch) -> None:
    """A resolution has its conflict in its hunks, and so fits no other."""
    for other in plan.series.resolutions(name):
        with contextlib.suppress(Failure):
            if hunks := [hunk for hunk in other.hunks if hunk.path == path]:
                _apply(scratch.work, hunks)
                return


def _patch(plan: Plan, patch: Patch, change: Changes, scratch: _Scratch,
           fuzz: bool) -> dict[str, File]:
    """Apply one patch, and return the files that it has changed."""
    paths = [*patch.values("File"), *change, *(hunk.path for hunk in patch.hunks)]
    before = {path: scratch.read(path) for path in paths if path not in patch.values("Without")}
    for path, current in before.items():
        scratch.write(path, merged(plan, patch, path, current, change.get(path)))

    problems = []
    if fuzz or plan.source.stands_in:
        problems += [f"a hunk does not fit {hunk.path}"
                     for hunk in _apply_what_fits(scratch.work, patch)]
    else:
        try:
            _apply(scratch.work, patch.hunks)
        except Failure as error:
            problems.append(str(error).partition("failed:")[2].strip())

    def has_conflict(path: str) -> bool:
        old, new = before[path], scratch.read(path)
        return bool(old and new and carry.conflicts(new.data) > carry.conflicts(old.data))

    for path in [path for path in change if path in before]:
        if has_conflict(path):
            _resolve_as_elsewhere(plan, patch.name, path, scratch)
        if has_conflict(path) or not scratch.read(path):
            problems.append(f"conflict in {path}" if before[path] else f"there is no {path}")
            if fuzz:
                say(f"CONFLICT of {patch.name}: {path}")
    if problems and not fuzz:
        raise Failure(f"patch {patch.name} does not apply to {plan.source.title}: "
                      + "; ".join(problems) + "\n`make tree FUZZ=1` applies what fits and marks "
                      "conflicts; finish in the work tree, then `make refresh FUZZ=1`")
    return {path: file for path, old in before.items()
            if (file := scratch.read(path)) and file != old}


def build(plan: Plan, fuzz: bool = False) -> list[Layer]:
    """The layers of all topics, without the patches that the source already has."""
    layers: list[Layer] = []
    symbols: list[str] = []
    theirs = carried(plan)
    with tempfile.TemporaryDirectory() as directory:
        scratch = _Scratch(Path(directory), plan.source)
        for patch in plan.patches:
            if plan.origin and patch.name not in theirs and any(
                    patch.name == other.name for other in plan.origin.patches):
                continue
            files = _patch(plan, patch, theirs.get(patch.name, {}), scratch, fuzz)
            for title in patch.values("Maintainers"):
                current = scratch.read(MAINTAINERS) or File(b"")
                files[MAINTAINERS] = File(entries.maintainers(current.data, title))
                scratch.write(MAINTAINERS, files[MAINTAINERS])
            if patch.values("Config"):
                symbols += patch.values("Config")
                files[KCONFIG] = File(entries.kconfig(symbols))
            if files or not theirs.get(patch.name):
                layers.append(Layer(patch, files))
            else:
                say(f"  {plan.source.title} already has {patch.name}")
    return layers


def versions(layers: list[Layer], path: str) -> dict[int, bytes]:
    return {i: layer.files[path].data for i, layer in enumerate(layers) if path in layer.files}


def only(layers: list[Layer], names: list[str], source: Source) -> list[Layer]:
    """The layers of the named patches, in that order, as if the series had no others."""
    numbers = {layer.patch.name: i for i, layer in enumerate(layers)}
    names = [name for name in names if name in numbers]
    if names == list(numbers):
        return layers
    histories: dict[str, History] = {}
    kept: list[int] = []
    result = []
    for name in names:
        kept.append(numbers[name])
        patch, files = layers[kept[-1]].patch, dict(layers[kept[-1]].files)
        for path in files.keys() - {KCONFIG, *patch.values("File")}:
            if path not in histories:
                base = file_at(source.repo, source.commit, path)
                histories[path] = History(base.data if base else b"", versions(layers, path))
            for other in histories[path].rewritten_by(kept[-1]).difference(kept):
                raise Failure(f"patch {name} changes lines that {layers[other].patch.name} adds "
                              f"to {path}, so its topic needs that one's")
            files[path] = File(histories[path].with_only(kept), files[path].executable)
        if KCONFIG in files:
            files[KCONFIG] = File(entries.kconfig([symbol for i in kept
                                                   for symbol in layers[i].patch.values("Config")]))
        result.append(Layer(patch, files))
    return result


def wanted(plan: Plan, fuzz: bool = False) -> list[Layer]:
    """The layers of the topics that the series wants."""
    layers, series = build(plan, fuzz), plan.series
    return only(layers, series.patches_of(series.wanted), plan.source) if series.wanted else layers


def commit(repo: Path, base: str, layers: list[Layer], ref: str, author: str = "") -> list[str]:
    """Make one commit per layer, without touching a work tree; ref names the last."""
    who = author or "workbench <workbench@localhost> 0 +0000"
    stream = bytearray(f"reset {ref}\nfrom {base}\n".encode())
    for layer in layers:
        message = layer.patch.message.encode()
        stream += f"commit {ref}\ncommitter {who}\ndata {len(message)}\n".encode() + message
        for path, file in layer.files.items():
            mode = "100755" if file.executable else "100644"
            stream += f"M {mode} inline {path}\ndata {len(file.data)}\n".encode() + file.data
    git.raw(repo, "-c", "core.compression=1", "fast-import", "--quiet", "--force",
            stdin=bytes(stream))
    return git.git(repo, "rev-list", "--reverse", f"{base}..{ref}").split()
