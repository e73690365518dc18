# SPDX-License-Identifier: GPL-2.0
"""A script for `perf script -s`: who ran and when, its SIMD work and its basic blocks."""

import bisect
import functools
import os
import struct
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

ROWS = 10
ISA = {1: "SVE", 2: "SME", 3: "NEON", 16: "MMX", 17: "SSE", 18: "AVX", 19: "AVX-512", 20: "AMX"}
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


def _simd(word: int) -> str:
    isa, width = word & 0xFF, word >> 16 & 0xFFFF
    if not isa:
        return "no" if word else "?"
    return ISA.get(isa, "yes") + f"/{width}" * bool(width)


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


def _offset(event: dict[str, Any], address: int) -> int:
    return int(address - event["dso_map_start"] + event["map_pgoff"])


def _function(event: dict[str, Any], file: str) -> str:
    if "symbol" in event:
        return f"{event['symbol']} in {file}"
    if "dso_map_start" not in event:
        return "(in the kernel by the time of the sample)"
    starts = _function_starts(event["dso"])
    before = bisect.bisect(starts, _offset(event, event["sample"]["ip"]))
    return f"function at {file}+{starts[before - 1]:#x}" if before else f"somewhere in {file}"


def _note_blocks(event: dict[str, Any], file: str) -> None:
    """Samples come by time, so a block's share of them is its share of the cycles.

    That takes QEMU's LBR, whose newest entry leads to the ip. Silicon's stops some branches sooner.
    """
    sample, stack = event["sample"], event["brstack"]
    start, ip = stack[0]["to"], sample["ip"]
    if event.get("dso_map_start", ip + 1) <= start <= ip:
        hits[sample["pid"], start] += 1
        name = f"{file}+{_offset(event, start):#x}"
        if "symbol" in event and ip - start <= event["symoff"]:
            name = f"{event['symbol']}+{event['symoff'] - (ip - start):#x}"
        names[sample["pid"], start] = name
    # The newest entry is left out, since some CPUs record it twice.
    for newer, older in zip(stack[1:], stack[2:], strict=False):
        if newer["cycles"]:
            passes[sample["pid"], older["to"]].append(newer["cycles"])


def process_event(event: dict[str, Any]) -> None:
    sample = event["sample"]
    file = os.path.basename(event.get("dso", "[unknown]"))
    task = Task(sample["pid_ns"], f"{sample['ns_tgid']}/{sample['ns_tid']}",
                f"{sample['pid']}/{sample['tid']}", event["comm"])
    samples.append(Sample(sample["time"], sample["cpu"], task, _simd(sample["simd_flags"]),
                          _function(event, file)))
    if event.get("brstack"):
        _note_blocks(event, file)


def _table(title: str, head: str, rows: Iterable[str]) -> None:
    print(f"\n{title}", head, *rows, sep="\n")


def _share(count: int) -> str:
    return f"{count / len(samples):7.1%}"


def _cycles(each: list[int]) -> str:
    if not each:
        return "?"
    return f">={SATURATED}" if median(each) == SATURATED else f"{median(each):.0f}"


def trace_end() -> None:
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
