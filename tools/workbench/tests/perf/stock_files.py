# SPDX-License-Identifier: GPL-2.0
"""Recordings that a stock kernel can make, and the stock commands that suit each."""

import struct
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ...base import data
from ...base.data import PID, SECOND, TEXT
from . import maze

_SOFTWARE, _SPE = 1, 42
_START = 10**9 * SECOND
_RICH = (data.BASIC | data.CPU | data.CALLCHAIN | data.WEIGHT | data.TRANSACTION | data.CGROUP
         | data.CODE_PAGE_SIZE)

_ANY = (
    "script", "script -D", "script --ns --show-task-events --show-mmap-events", "evlist -v",
    "report --stdio", "report --stdio -g none --header --sort pid,dso,time", "report --stats",
    "report --stdio --sort simd", "data convert -f --to-json out.json",
    "inject -b -i perf.data -o out.data",
)
_TIMES = ("script -F time,ip --reltime", "script -F time,ip --deltatime",
          "script -F time,ip --time 0%-100%", "report --tasks")
_CALLS = (
    "script -s show.py", "report --stdio -g folded --no-children", "annotate --stdio",
    "report --stdio --hierarchy", "report --stdio -g none --sort cpu,symoff",
    "report --stdio -g none --sort socket,cgroup,code_page_size,local_weight,transaction",
    "diff perf.data perf.data",
)
_BLOCKS = (
    "report --stdio", "report --stdio --sort symbol", "report --stdio --total-cycles",
    "annotate --stdio _start", "annotate --stdio2 _start", "diff -c cycles perf.data perf.data",
)
_BRANCHES = (
    *_BLOCKS, "script -F ip,brstacksym,brstackoff,dso", "report --stdio --sort local_weight",
    "script -F ip,brstackinsn --max-blocks 4", "report --stdio --total-cycles --percent-limit 1",
    "report --stdio --branch-history", "report --stdio --no-branch-stack",
)
_TRACE = ("script --itrace=i1i -F ip,comm", "report --stdio --itrace=i1i",
          "report --stdio --itrace=i1i --sort simd", "script -D", "evlist -v",
          "inject --itrace=i1i -i perf.data -o out.data")
SCRIPT = "def process_event(event):\n    print(event['comm'], sorted(event['sample'].items()))\n"


@dataclass(frozen=True)
class File:
    # From a directory for its program.
    make: Callable[[Path], data.Recording]
    commands: tuple[str, ...]
    is_pipe: bool = False


def _tasks(
    directory: Path, sample_type: int = data.BASIC, order: str = "<", start: int | None = None,
    step: int = 0,
) -> data.Recording:
    """Two tasks on two CPUs, in three rounds. Before the last, the clock moves by step."""
    made = data.Recording(sample_type, pmu=_SOFTWARE, order=order, start=start)
    program, time = maze.build(directory), start or SECOND
    made.index_ids()
    times = []
    for cpu in 0, 1:
        made.comm(f"task{cpu}", PID + cpu, time + cpu, cpu)
        made.mmap(str(program), 0x1000, PID + cpu, time + 2 + cpu, cpu)
    for turn in range(3):
        time += SECOND + step * (turn == 2)
        for cpu in 0, 1:
            for i in range(4 + cpu):
                times.append(time + (2 * i + cpu) * 1234567)
                made.sample(TEXT + i, times[-1], pid=PID + cpu, tid=PID + 9 if i == 4 else 0,
                            cpu=cpu, callers=[TEXT + 11, TEXT + 0x800, TEXT + 11])
        made.end_round()
    made.span = min(times), max(times)
    return made


def _short_sample(directory: Path) -> data.Recording:
    made = _tasks(directory, _RICH)
    made.sample(time=9 * SECOND, cut=8)
    return made


def _branches(
    directory: Path, stripped: bool = False, kind: int = data.BRANCH_ANY, **flaws: int
) -> data.Recording:
    return maze.recording(maze.build(directory, stripped), kind=kind,
                          sample_type=data.BASIC | data.CALLCHAIN, **flaws)


def _loop(directory: Path, cycles: tuple[int, ...]) -> data.Recording:
    """Stacks of one block, which take turns in beginning with each of these cycles."""
    made = data.Recording(data.BASIC | data.CALLCHAIN | data.BRANCH_STACK, data.BRANCH_ANY)
    made.comm("maze")
    made.mmap(str(maze.build(directory)), 0x1000)
    for i in range(len(cycles)):
        made.sample(branches=[(TEXT + 28, TEXT + 2, each) for each in cycles[i:] + cycles[:i]])
    return made


def _spe(_: Path, *operations: tuple[int, int, int]) -> data.Recording:
    """Each is the header and payload of an operation packet, and the events."""
    made = data.Recording(data.IDENTIFIER | data.IP | data.TID, pmu=_SPE)
    made.comm("app")
    # As on Neoverse: two bytes of events, where those are enough, and padding before the end.
    made.spe_trace(b"".join(
        struct.pack("<BQBB", 0xB0, TEXT + 4 * i, header, payload)
        + (struct.pack("<BI", 0x62, events) if events >> 16 else struct.pack("<BH", 0x52, events))
        + b"\0\0\0\x01"
        for i, (header, payload, events) in enumerate(operations)
    ))
    made.exit()
    return made


def _spe_file(*operations: tuple[int, int, int]) -> File:
    return File(lambda directory: _spe(directory, *operations), _TRACE)


_PLAIN = File(_tasks, _ANY + _TIMES)
_PIPED = replace(_PLAIN, commands=("script -i -", "report --stdio -i -"), is_pipe=True)
FILES = {
    "plain": _PLAIN,
    "call_graphs": File(partial(_tasks, sample_type=_RICH), _ANY + _CALLS),
    "big_endian": File(partial(_tasks, sample_type=_RICH, order=">"), _ANY[:5]),
    "pipe": _PIPED,
    "big_endian_pipe": replace(_PIPED, make=partial(_tasks, order=">")),
    "short_sample": File(_short_sample, ("script -F time",)),
    "wall_clock": File(partial(_tasks, start=_START), (*_ANY, *_TIMES, "script -F +tod")),
    "wall_clock_pipe": replace(_PIPED, make=partial(_tasks, start=_START)),
    "clock_set_forward": File(partial(_tasks, start=_START, step=1000 * SECOND),
                              ("script", *_TIMES)),
    "clock_set_back": File(partial(_tasks, start=_START, step=-1000 * SECOND),
                           ("script -F comm,time,ip,sym", "script -F time --deltatime",
                            "report --stdio", "report --stats")),
    "branches": File(_branches, _BRANCHES),
    "branches_stripped": File(partial(_branches, stripped=True), _BLOCKS[:3]),
    "branches_repeated": File(partial(_branches, repeat_every=4), _BRANCHES),
    "branches_from_kernel": File(partial(_branches, interrupt_every=7), _BLOCKS),
    "branches_into_loop": File(partial(_branches, entered_every=100),
                               (*_BLOCKS, "report --stdio --total-cycles --percent-limit 1")),
    "branches_from_trace": File(partial(_branches, kind=0), _BLOCKS),
    "branches_filtered": File(partial(_branches, kind=data.BRANCH_ANY_CALL), _BLOCKS),
    "loop": File(partial(_loop, cycles=(1, 1, 1, 2, 1, 4, 1, 35)), _BRANCHES),
    "loop_without_cycles": File(partial(_loop, cycles=(0,) * 8), _BRANCHES),
    "loop_saturated": File(partial(_loop, cycles=(4, 4, 4, 40000, 4, 4, 4, 0xFFFF)), _BRANCHES),
    # A load, a store, a branch, and an addition.
    "spe": _spe_file((0x49, 0, 0x16), (0x49, 1, 2), (0x4A, 1, 0x42), (0x48, 0, 2)),
    # Full, partial and no predicate.
    "spe_sve": _spe_file((0x48, 0x3C, 2), (0x48, 0x3C, 2 | 1 << 17), (0x48, 0x28, 2)),
    # An empty predicate, and a load of a floating-point register.
    "spe_misread": _spe_file((0x48, 0x3C, 2 | 3 << 17), (0x49, 4, 2)),
}
