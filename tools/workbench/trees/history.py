# SPDX-License-Identifier: GPL-2.0
"""One file through a series: each line has the patch that adds it and the one that removes it."""

import re
import subprocess
import tempfile
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

BASE = -1
NEVER = 1 << 30


@dataclass
class Line:
    text: bytes
    added: int
    removed: int = NEVER


@dataclass
class Change:
    """Replaces count lines from start."""

    start: int
    count: int
    lines: list[bytes]


def changes_between(old: bytes, new: bytes) -> list[Change]:
    with tempfile.TemporaryDirectory() as work:
        (Path(work) / "old").write_bytes(old)
        (Path(work) / "new").write_bytes(new)
        diff = subprocess.run(["git", "diff", "--no-index", "--text", "-U0", "old", "new"],
                              cwd=work, capture_output=True, check=False).stdout
    lines = split(new)
    changes = []
    for found in re.findall(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", diff, re.MULTILINE):
        start, count, to, length = (int(number or 1) for number in found)
        changes.append(Change(start - bool(count), count, lines[to - 1 : to - 1 + length]))
    return changes


def split(data: bytes) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", data)


class History:
    """One file through the whole series."""

    def __init__(self, base: bytes, versions: dict[int, bytes]) -> None:
        """versions has the file after each patch that touches it, by the patch's number."""
        self.lines = [Line(text, BASE) for text in split(base)]
        # The patch that adds the file, if the base lacks it.
        self.first = BASE if base else min(versions, default=BASE)
        for patch, data in versions.items():
            self.apply([(change, patch) for change in changes_between(self.at(patch), data)])

    def at(self, patch: int) -> bytes:
        return b"".join(ln.text for ln in self.lines if ln.added <= patch < ln.removed)

    def with_only(self, patches: Container[int]) -> bytes:
        return b"".join(ln.text for ln in self.lines
                        if (ln.added == BASE or ln.added in patches) and ln.removed not in patches)

    def rewritten_by(self, patch: int) -> set[int]:
        """The patches whose file or lines this one changes."""
        return {self.first, *(line.added for line in self.lines if line.removed == patch)} - {BASE}

    def _alive(self) -> list[int]:
        return [i for i, line in enumerate(self.lines) if line.removed == NEVER]

    def owners(self, change: Change) -> set[int]:
        """The patches that wrote the changed lines or, failing that, the lines around."""
        alive = self._alive()
        for margin in (0, 1):
            near = alive[max(change.start - margin, 0) : change.start + change.count + margin]
            if found := {self.lines[i].added for i in near} - {BASE}:
                return found
        return set()

    def apply(self, changes: list[tuple[Change, int]]) -> None:
        alive = [*self._alive(), len(self.lines)]
        for change, patch in reversed(changes):
            end = change.start + change.count
            for i in alive[change.start : end]:
                self.lines[i].removed = max(patch, self.lines[i].added)
            place = alive[end - 1] + 1 if end else 0
            self.lines[place:place] = [Line(text, patch) for text in change.lines]
