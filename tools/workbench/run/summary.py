# SPDX-License-Identifier: GPL-2.0
"""In the guest: who ran in perf.data and when, its SIMD work and its basic blocks."""

import bisect
import functools
import os
import struct
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from typing import NamedTuple

from workbench.base import script

ROWS = 10
SHORT = {"none": "no", "unknown": "?", "ASE": "NEON"}
SATURATED = 0xFFFF
PT_GNU_EH_FRAME = 0x6474E550
# Version 1, and the encodings that linkers use for a table of 32-bit offsets.
EH_FRAME_HEADER = b"\x01\x1b\x03\x3b"


class Task(NamedTuple):
    pid_ns: int
    own: str
    outside: str
    name: str


class Sample(NamedTuple):
    time: int
    cpu: int
    task: Task
    simd: str
    function: str


samples: list[Sample] = []
# By process and first address: the samples that fell into a block, its name, and its passes.
hits: Counter[tuple[int, int]] = Counter()
names: dict[tuple[int, int], str] = {}
passes: dict[tuple[int, int], list[int]] = defaultdict(list)


def _simd(word: str) -> str:
    isa, *details = word.split("/")
    return "/".join([SHORT.get(isa, isa), *filter(str.isdigit, details)])


@functools.cache
def _function_starts(path: str) -> list[int]:
    """File offsets, from the unwinder's index, which a stripped file keeps."""
    elf = Path(path).read_bytes() if os.path.isfile(path) else b""
    if not elf.startswith(b"\x7fELF\x02"):
        return []
    table, size, count = struct.unpack_from("<Q14xHH", elf, 32)
    for kind, at in (struct.unpack_from("<I4xQ", elf, table + i * size) for i in range(count)):
        if kind == PT_GNU_EH_FRAME and elf.startswith(EH_FRAME_HEADER, at):
            (entries,) = struct.unpack_from("<I", elf, at + 8)
            pairs = struct.unpack_from(f"<{2 * entries}i", elf, at + 12)
            return [at + start for start in pairs[::2]]
    return []


def _function(at: script.Frame) -> str:
    file = os.path.basename(at.dso)
    if at.symbol:
        return f"{at.symbol} in {file}"
    if at.dso == "[unknown]":
        return "(in the kernel by the time of the sample)"
    starts = _function_starts(at.dso)
    before = bisect.bisect(starts, at.in_file or 0)
    return f"function at {file}+{starts[before - 1]:#x}" if before else f"somewhere in {file}"


def _note_blocks(pid: int, at: script.Frame, line: str) -> None:
    """Samples come by time, so a block's share of them is its share of the cycles.

    That takes QEMU's LBR, whose newest entry leads to the ip. Silicon's stops some branches sooner.
    """
    stack = [(int(entry[1], 16), int(entry[5]))
             for entry in (word.split("/") for word in line.split())]
    if stack and 0 <= (length := at.ip - stack[0][0]) <= (at.in_file or at.in_symbol):
        block = pid, stack[0][0]
        hits[block] += 1
        names[block] = f"{os.path.basename(at.dso)}+{(at.in_file or length) - length:#x}"
        if at.symbol and length <= at.in_symbol:
            names[block] = f"{at.symbol}+{at.in_symbol - length:#x}"
    # The newest entry is left out, since some CPUs record it twice.
    for (_, cycles), (start, _) in zip(stack[1:], stack[2:], strict=False):
        if cycles:
            passes[pid, start].append(cycles)


def _read() -> None:
    """The argument is there if the samples have branch stacks."""
    found = script.samples()
    stacks = script.text("brstack").splitlines() if sys.argv[1:] else [""] * len(found)
    for each, stack in zip(found, stacks, strict=True):
        task = Task(each.pid_ns, f"{each.ns_tgid}/{each.ns_tid}", f"{each.pid}/{each.tid}",
                    each.comm)
        samples.append(Sample(each.time, each.cpu, task, _simd(each.simd),
                              _function(each.frames[0])))
        _note_blocks(each.pid, each.frames[0], stack)


def _table(title: str, head: str, rows: Iterable[str]) -> None:
    print(f"\n{title}", head, *rows, sep="\n")


def _share(count: int) -> str:
    return f"{count / len(samples):7.1%}"


def _cycles(each: list[int]) -> str:
    if not each:
        return "?"
    return f">={SATURATED}" if median(each) == SATURATED else f"{median(each):.0f}"


def main() -> None:
    _read()
    if not samples:
        print("\nThe program ended before its first sample.")
        return
    _table(f"Who: {len(samples)} samples of user-mode cycles",
           "  share  pid_ns      tgid/tid    pid/tid   command",
           (f"{_share(n)}  {task.pid_ns}  {task.own:>8}  {task.outside:>9}   {task.name}"
            for task, n in Counter(s.task for s in samples).most_common(ROWS)))
    spread = samples[len(samples) // (2 * ROWS) :: -(-len(samples) // ROWS)]
    _table("When", f"{'time (UTC)':26}  cpu  tgid/tid  function",
           (f"{datetime.fromtimestamp(s.time / 1e9, UTC):%F %T.%f}  {s.cpu:3}  {s.task.own:>8}  "
            f"{s.function}" for s in spread))
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for s in samples:
        kinds[s.function][s.simd] += 1
    _table("SIMD", f"  share  {'function':44}  its instructions",
           (f"{_share(n)}  {name:44}  "
            + ", ".join(f"{kind} {k / n:.0%}" for kind, k in kinds[name].most_common())
            for name, n in Counter(s.function for s in samples).most_common(ROWS)))
    if not hits:
        print("\nNo basic blocks: the core PMU has no caps/branch_cycles.")
        return
    _table("Basic blocks", "  share  cycles/run  starts at",
           (f"{_share(n)}  {_cycles(passes[block]):>10}  {names[block]}"
            for block, n in hits.most_common(ROWS)))


if __name__ == "__main__":
    main()
