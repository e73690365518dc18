# SPDX-License-Identifier: GPL-2.0
"""A series applied to its base, in memory: what each patch makes of each file."""

import itertools
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..base import git
from ..base.process import Failure, say
from ..base.target import ROOT
from .history import History
from .patches import Hunk, Patch, Series, format_hunks
from .sources import Source

KCONFIG = "kernel/events/Kconfig"
MAINTAINERS = "MAINTAINERS"


@dataclass
class File:
    data: bytes
    executable: bool = False


@dataclass
class Layer:
    """A patch, and the files that it changes or adds as they are after it."""

    patch: Patch
    files: dict[str, File]


def file_at(repo: Path, commit: str, path: str) -> File | None:
    entry = git.git(repo, "ls-tree", commit, "--", path).split()
    if not entry:
        return None
    return File(git.raw(repo, "cat-file", "blob", entry[2]), entry[0] == "100755")


def _kconfig(symbols: list[str]) -> bytes:
    """The root Kconfig, with only the named entries; "-" names none."""
    head, *entries = re.split(r"^(?=config )", (ROOT / "Kconfig").read_text(), flags=re.MULTILINE)
    by_name = {entry.split()[1]: entry for entry in entries}
    for symbol in set(symbols) - {*by_name, "-"}:
        raise Failure(f"a patch has 'Config: {symbol}', but Kconfig has no such entry")
    kept = [entry.rstrip() for name, entry in by_name.items() if name in symbols]
    return ("\n\n".join([head.rstrip(), *kept]) + "\n").encode()


def _maintainers(current: bytes, title: str) -> bytes:
    """The kernel's MAINTAINERS, with one of our entries in its sorted place."""
    ours = (ROOT / MAINTAINERS).read_bytes().strip().split(b"\n\n")
    entry = next((e for e in ours if e.startswith(title.encode() + b"\n")), None)
    if not entry:
        raise Failure(f"a patch has 'Maintainers: {title}', but MAINTAINERS has no such entry")
    blocks = current.split(b"\n\n")
    first = next(i for i, block in enumerate(blocks) if re.match(rb".*\nM:\t", block))
    place = max(i for i in range(first, len(blocks) - 1) if blocks[i].upper() < entry.upper())
    blocks.insert(place + 1, entry)
    return b"\n\n".join(blocks)


def _apply(work: Path, hunks: list[Hunk]) -> None:
    # The order of a file's hunks only holds within one stored file, so go run by run.
    for _, run in itertools.groupby(hunks, lambda hunk: hunk.path):
        git.raw(work, "apply", "--whitespace=nowarn", stdin=format_hunks(list(run)).encode(),
                env={"GIT_CEILING_DIRECTORIES": str(work.parent)})


def _apply_what_fits(work: Path, patch: Patch) -> None:
    for hunk in patch.hunks:
        done = subprocess.run(
            ["patch", "-p1", "--fuzz=2", "--force", "--reject-file=-", "--no-backup-if-mismatch"],
            cwd=work, input=format_hunks([hunk]).encode(), capture_output=True, check=False,
        )
        if done.returncode:
            say(f"LEFT OUT of {patch.name}: {hunk.path}\n{hunk.position}{hunk.body}")
        elif b"with fuzz" in done.stdout:
            say(f"FUZZ in {patch.name}: {hunk.path} {hunk.position.strip()}")


def _new_file(series: Series, patch: Patch, path: str, target: Path) -> Path:
    source = series.overlay / path
    if not source.is_file():
        raise Failure(f"patch {patch.name} has 'File: {path}', but there is no {source}")
    if target.exists():
        raise Failure(f"patch {patch.name} has 'File: {path}', but the tree already has that")
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
    return target


def build(series: Series, patches: list[Patch], source: Source, fuzz: bool) -> list[Layer]:
    layers: list[Layer] = []
    symbols: list[str] = []
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)

        def fetch(path: str) -> Path:
            target = work / path
            if not target.exists() and (file := file_at(source.repo, source.commit, path)):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(file.data)
                target.chmod(0o755 if file.executable else 0o644)
            return target

        for patch in patches:
            touched = {path: _new_file(series, patch, path, fetch(path))
                       for path in patch.values("File")}
            touched |= {hunk.path: fetch(hunk.path) for hunk in patch.hunks}
            try:
                if fuzz:
                    _apply_what_fits(work, patch)
                else:
                    _apply(work, patch.hunks)
            except Failure as error:
                raise Failure(
                    f"patch {patch.name} does not apply to {source.title}:"
                    + str(error).partition("failed:")[2]
                    + "\n`make tree FUZZ=1` applies what fits; finish in the work tree, "
                    "then `make refresh FUZZ=1`"
                ) from error
            for title in patch.values("Maintainers"):
                target = touched[MAINTAINERS] = fetch(MAINTAINERS)
                target.write_bytes(_maintainers(target.read_bytes(), title))
            files = {
                path: File(target.read_bytes(), os.access(target, os.X_OK))
                for path, target in touched.items() if target.exists()
            }
            if patch.values("Config"):
                symbols += patch.values("Config")
                files[KCONFIG] = File(_kconfig(symbols))
            layers.append(Layer(patch, files))
    return layers


def versions(layers: list[Layer], path: str) -> dict[int, bytes]:
    return {i: layer.files[path].data for i, layer in enumerate(layers) if path in layer.files}


def only(layers: list[Layer], names: list[str], source: Source) -> list[Layer]:
    """The layers of the named patches, in that order, as if the series had no others."""
    numbers = {layer.patch.name: i for i, layer in enumerate(layers)}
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
            files[KCONFIG] = File(_kconfig([symbol for i in kept
                                            for symbol in layers[i].patch.values("Config")]))
        result.append(Layer(patch, files))
    return result


def wanted(series: Series, patches: list[Patch], source: Source, fuzz: bool) -> list[Layer]:
    """The layers of the topics that the series wants."""
    layers = build(series, patches, source, fuzz)
    return only(layers, series.patches_of(series.wanted), source) if series.wanted else layers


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
