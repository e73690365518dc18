# SPDX-License-Identifier: GPL-2.0
"""The samples of perf.data, from the text of `perf script`. This also runs in a guest."""

import re
import subprocess
from typing import NamedTuple

_FIELDS = "comm,pid,tid,tgid,cpu,time,simd,ip,sym,symoff,dso,dsoff"
# A command's name can hold anything, so a sample is known by the ids that follow it.
_HEAD = re.compile(r"(.{0,16}) +(-?\d+)/(-?\d+) +(\d+)/(\d+)@(\d+) +\[(\d+)\] +(\d+)\.(\d+): +"
                   r"(\S+)([^\n]*\n(?:\t[^\n]*\n)*)\n?", re.DOTALL)
_FRAME = re.compile(r"^\s*([0-9a-f]+) (.*?)(?:\+0x([0-9a-f]+))? "
                    r"\(([/\[].*?)(?:\+0x([0-9a-f]+))?\)$", re.MULTILINE)


class Frame(NamedTuple):
    ip: int
    # Empty if it is not known.
    symbol: str
    in_symbol: int
    dso: str
    # None for code that is of no file.
    in_file: int | None


class Sample(NamedTuple):
    comm: str
    pid: int
    tid: int
    ns_tgid: int
    ns_tid: int
    pid_ns: int
    cpu: int
    time: int
    simd: str
    # The innermost first.
    frames: list[Frame]


def text(fields: str) -> str:
    return subprocess.check_output(
        ["perf", "script", "-i", "perf.data", "--ns", "--no-inline", "-F", fields],
        text=True, errors="replace")


def _frames(lines: str) -> list[Frame]:
    return [Frame(int(ip, 16), symbol.removeprefix("[unknown]"), int(in_symbol or "0", 16), dso,
                  int(in_file, 16) if in_file else None)
            for ip, symbol, in_symbol, dso, in_file in _FRAME.findall(lines)
            ] or [Frame(0, "", 0, "[unknown]", None)]


def samples() -> list[Sample]:
    """They were recorded with --sample-tgid, --sample-cpu and --sample-simd."""
    return [Sample(comm.strip(), int(pid), int(tid), int(ns_tgid), int(ns_tid), int(pid_ns),
                   int(cpu), int(seconds + fraction), simd, _frames(rest))
            for comm, pid, tid, ns_tgid, ns_tid, pid_ns, cpu, seconds, fraction, simd, rest
            in _HEAD.findall(text(_FIELDS))]
