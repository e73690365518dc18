# SPDX-License-Identifier: GPL-2.0
"""The stored form of a series: an ordered list, and one file per patch."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..base.process import Failure, write_if_changed
from ..base.target import ROOT

SERIES = ROOT / "tools/series"
# What the kernel's guide to submitting patches allows.
MAX_PATCHES = 15


@dataclass(frozen=True)
class Hunk:
    path: str
    # The @@ line, which moves with every edit above it and so is no part of the identity.
    position: str = field(compare=False)
    body: str


@dataclass
class Patch:
    name: str
    message: str
    # The "Key: value" lines between the message and the hunks.
    fields: list[tuple[str, str]]
    hunks: list[Hunk]

    def values(self, key: str) -> list[str]:
        return [value for name, value in self.fields if name == key]


@dataclass(frozen=True)
class Topic:
    needs: list[str]
    patches: list[str]


def parse_hunks(diff: str) -> list[Hunk]:
    hunks = []
    for section in re.split(r"^diff --git ", diff, flags=re.MULTILINE)[1:]:
        path = section.split()[0].removeprefix("a/")
        parts = re.split(r"^(@@ .*\n)", section, flags=re.MULTILINE)
        hunks += [Hunk(path, *pair) for pair in zip(parts[1::2], parts[2::2], strict=True)]
    return hunks


def format_hunks(hunks: list[Hunk]) -> str:
    text, path = "", ""
    for hunk in hunks:
        if hunk.path != path:
            path = hunk.path
            text += f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n"
        text += hunk.position + hunk.body
    return text


def _text(path: Path) -> str:
    """A file's text, whatever line ends and byte order mark an editor gave it."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise Failure(f"{path} is not UTF-8 text") from error
    return text if text.endswith("\n") else text + "\n"


def read_patch(path: Path) -> Patch:
    parts = re.split(r"^---[ \t]*\n", _text(path), maxsplit=1, flags=re.MULTILINE)
    if len(parts) != 2:
        raise Failure(f"{path} has no '---' line after its message")
    message, rest = parts
    head, marker, diff = rest.partition("diff --git ")
    fields = []
    for line in filter(str.strip, head.splitlines()):
        match = re.fullmatch(r"\s*(File|Config|Maintainers|Without):\s*(\S.*?)\s*", line)
        if not match:
            raise Failure(f"{path}: '{line}' is not a File:, Config:, Maintainers: or "
                          "Without: line")
        fields.append((match[1], match[2]))
    return Patch(path.stem, message.lstrip(), fields, parse_hunks(marker + diff))


def _write_patch(path: Path, patch: Patch) -> None:
    head = "".join(f"{key}: {value}\n" for key, value in patch.fields)
    gap = "\n" if head and patch.hunks else ""
    write_if_changed(path, f"{patch.message}---\n{head}{gap}{format_hunks(patch.hunks)}".encode())


@dataclass(frozen=True)
class Series:
    """A series for one base.

    It is written against one source, and carried to any other. That one's backports are in
    the folder that variant names: each is what to change after git has merged its patch.
    """

    name: str
    # Where the new files are, at the paths that they get in the tree.
    overlay: Path
    base: str = ""
    variant: str = ""
    # The topics to apply, with what they need. With none, all are.
    wanted: tuple[str, ...] = ()

    @property
    def dir(self) -> Path:
        return SERIES / self.name

    def topics(self) -> dict[str, Topic]:
        """In order. The patches before the first topic are in one without a name."""
        topic = Topic([], [])
        topics = {"": topic}
        for line in _text(self.dir / "series").splitlines():
            first, *rest = line.partition("#")[0].split() or [""]
            if first.startswith("["):
                name = first.strip("[]")
                if not re.fullmatch(r"\[[\w-]+\]", first) or name in topics:
                    raise Failure(f"{self.dir}/series: '{line}' does not start a new [topic]")
                for need in set(rest) - set(topics):
                    raise Failure(f"{self.dir}/series: {name} needs {need}, no earlier topic")
                topic = topics[name] = Topic(rest, [])
            elif first and (not rest or self.base in rest):
                topic.patches.append(first.removesuffix(".patch"))
        return topics

    def closure(self, wanted: Iterable[str]) -> list[str]:
        """These topics and all that they need, in order."""
        topics, found = self.topics(), set(wanted)
        for name in found - set(topics):
            raise Failure(f"TOPICS={name} is not one of: {', '.join(filter(None, topics))}")
        for name in reversed(topics):
            found.update(topics[name].needs if name in found else ())
        return [name for name in topics if name in found]

    def patches_of(self, wanted: Iterable[str]) -> list[str]:
        topics = self.topics()
        return list(dict.fromkeys(patch for name in self.closure(wanted)
                                  for patch in topics[name].patches))

    def applied_topics(self) -> list[str]:
        return self.closure(self.wanted or self.topics())

    def _path(self, name: str) -> Path:
        if self.variant:
            return self.dir / "backports" / self.variant / f"{name}.patch"
        found = [*self.dir.glob(f"{name}.patch"), *self.dir.glob(f"*/{name}.patch")]
        if len(found) != 1:
            raise Failure(f"{self.dir}/series lists {name}, and {len(found)} folders there "
                          f"have a {name}.patch")
        return found[0]

    def _own(self, name: str) -> Patch:
        """A backport that has no file is empty."""
        path = self._path(name)
        return read_patch(path) if path.exists() else Patch(name, "", [], [])

    def load(self, carried: Sequence[Patch] = ()) -> list[Patch]:
        """The patches of all topics. One that is carried here has only its backport's hunks."""
        patches = [self._own(name) for name in self.patches_of(self.topics())]
        originals = {patch.name: patch for patch in carried}
        for patch in patches:
            if original := originals.get(patch.name):
                patch.message = patch.message or original.message
                patch.fields += [(key, value) for key, value in original.fields
                                 if key != "Without" and value not in patch.values("Without")]
            elif not patch.message:
                raise Failure(f"{self.dir}/series lists {patch.name}, but {self._path(patch.name)} "
                              "is missing or has no message")
        return patches

    def resolutions(self, name: str) -> list[Patch]:
        """A patch's backports for the point releases of this base."""
        return [read_patch(path)
                for path in sorted(self.dir.glob(f"backports/{self.base}.*/{name}.patch"))]

    def store(self, name: str, hunks: list[Hunk], without: Iterable[str] = ()) -> bool:
        """Make these the hunks of a patch or of its backport. Returns whether that is a change."""
        old = self._own(name)
        fields = [*old.fields, *(("Without", path) for path in without)]
        if (fields, hunks) == (old.fields, old.hunks):
            return False
        if old.message or fields or hunks:
            _write_patch(self._path(name), Patch(name, old.message, fields, hunks))
        else:
            self._path(name).unlink()
        return True
