# SPDX-License-Identifier: GPL-2.0
"""One patch's change to one file, carried to another source by git's three-way merge."""

import re
import subprocess
import tempfile
from pathlib import Path

from ..base import git
from ..base.process import Failure
from .history import Change, changes_between, split

_START = re.compile(rb"^<{7} base$", re.MULTILINE)
_THREE_SIDES = re.compile(rb"^<{7} base\n(.*?)^\|{7} before\n(.*?)^={7}\n(.*?)^>{7} patch\n",
                          re.MULTILINE | re.DOTALL)
# Lines whose order among their like means nothing.
_LIST_ITEM = re.compile(rb"#include .*\n|struct \w+;\n|[\w$()-]+\s*\+= .*[^\\]\n")

# A backport repeats its conflict, so one with more lines than these beside the patch's is cut.
_LONG = 10


def _merge_file(current: bytes, before: bytes, after: bytes, *options: str) -> bytes:
    with tempfile.TemporaryDirectory() as work:
        for name, data in (("base", current), ("before", before), ("patch", after)):
            (Path(work) / name).write_bytes(data)
        done = subprocess.run(["git", "merge-file", "-p", *options, "base", "before", "patch"],
                              cwd=work, env=git.ENV, capture_output=True, check=False)
    # Up to 127, the status is the number of conflicts.
    if done.returncode > 127:
        raise Failure(f"git merge-file failed: {done.stderr.decode(errors='replace')}")
    return done.stdout


def _collide(theirs: Change, ours: Change) -> bool:
    if not ours.count and all(map(_LIST_ITEM.fullmatch, ours.lines)):
        return False
    if not theirs.count and not ours.count:
        return theirs.start == ours.start
    return theirs.start < ours.start + ours.count and ours.start < theirs.start + theirs.count


def _marked(current: bytes, before: list[bytes], ours: list[Change]) -> bytes:
    """A conflict with only the patch's own lines and their neighbours on the patch's side."""
    parts = [b"".join([*before[max(change.start - 2, 0):change.start], *change.lines,
                       *before[change.start + change.count:][:2]]) for change in ours]
    return b"<<<<<<< base\n%s=======\n%s>>>>>>> patch\n" % (current, b"...\n".join(parts))


def _settle(conflict: re.Match[bytes]) -> bytes:
    """git also gives up where two changes only touch. Make both of those."""
    current, before, after = conflict.groups()
    theirs, ours = changes_between(before, current), changes_between(before, after)
    if any(_collide(one, other) for one in theirs for other in ours):
        plain = _merge_file(current, before, after)
        brief = _marked(current, split(before), ours)
        return brief if len(split(brief)) + _LONG < len(split(plain)) else plain
    lines, result, done = split(before), [], 0
    for change in sorted([*theirs, *ours], key=lambda change: (change.start, change.count)):
        added = [line for line in change.lines
                 if change in theirs or not _LIST_ITEM.fullmatch(line)
                 or line not in split(current)]
        result += [*lines[done:change.start], *added]
        done = max(done, change.start + change.count)
    return b"".join([*result, *lines[done:]])


def merge(current: bytes, before: bytes, after: bytes) -> bytes:
    """current, changed as from before to after. Conflicts are left between git's markers."""
    if current == before:
        return after
    return _THREE_SIDES.sub(_settle, _merge_file(current, before, after, "--diff3"))


def conflicts(data: bytes) -> int:
    return len(_START.findall(data))
