# SPDX-License-Identifier: GPL-2.0
"""A flame graph, coloured by the share of each function's arithmetic that is packed.

    perf record --call-graph dwarf --sample-simd=op -- COMMAND
    python3 simd-flamegraph.py [OPTIONS OF PERF SCRIPT] > flame.svg

A perf with a Python interpreter also runs it, as "perf script -s simd-flamegraph.py".
The share is that of "perf report --vectorization", over the function and its callees.
"""

import colorsys
import os
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from xml.etree import ElementTree as ET

WIDTH, ROW, LETTER = 1000, 18, 7.3
KIND_FP, ACTIVE_UNKNOWN = 2, 0xFFFF
GREY = "#d0d0d0"
# With a smaller share of its samples in floating-point arithmetic, a frame is grey.
LEAST_FP = 0.02
# In perf script's text: the command, which can hold anything, the period, the operation, the stack.
SAMPLE = re.compile(r"(.{0,16}) +(\d+) +((?:unknown|none|fp|int|load|store|move|crypto|other)\S*)"
                    r"([^\n]*\n(?:\t[^\n]*\n)*)\n?", re.DOTALL)
FRAME = re.compile(r"^\s*[0-9a-f]+ (.*?) \((inlined|[/\[].*)\)$", re.MULTILINE)


class Op(NamedTuple):
    # 0 unless it is floating-point arithmetic.
    fp_lanes: int
    active: int
    fused: bool
    serial: bool


@dataclass
class Frame:
    period: int = 0
    fp_period: int = 0
    operations: int = 0
    packed: int = 0
    callees: dict[str, "Frame"] = field(default_factory=lambda: defaultdict(Frame))

    def add(self, period: int, op: Op) -> None:
        self.period += period
        if op.fp_lanes:
            operations = period * op.active * (1 + op.fused)
            self.fp_period += period
            self.operations += operations
            self.packed += operations * (op.fp_lanes > 1 and not op.serial)


root = Frame()


def _name(symbol: str | None, dso: str | None) -> str:
    name = symbol or f"[{os.path.basename(dso or 'unknown').strip('[]')}]"
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def _add(comm: str, stack: list[str], period: int, op: Op) -> None:
    frames, last = [root], ""
    for name in [_name(comm, None), *reversed(stack)]:
        # Recursion, and neighbours without a symbol in one file, share a frame.
        if name != last:
            frames.append(frames[-1].callees[name])
        last = name
    for frame in frames:
        frame.add(period or 1, op)


def process_event(event: dict[str, Any]) -> None:
    """perf script -s calls this."""
    if (word := event["sample"].get("simd_op")) is None:
        return
    stack = [_name(entry.get("sym", {}).get("name"), entry.get("dso"))
             for entry in event.get("callchain", [])]
    lanes, active = word >> 16 & 0xFFFF, word >> 32 & 0xFFFF
    _add(event["comm"], stack or [_name(event.get("symbol"), event.get("dso"))],
         event["sample"]["period"],
         Op(lanes * (word & 0xF == KIND_FP), lanes if active == ACTIVE_UNKNOWN else active,
            bool(word & 0x10), bool(word & 0x40)))


def _read(options: list[str]) -> None:
    done = subprocess.run(
        ["perf", "script", "--no-inline", *options, "-F", "comm,period,simd_op,ip,sym,dso"],
        stdout=subprocess.PIPE, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        sys.exit(done.returncode)
    for comm, period, op, lines in SAMPLE.findall(done.stdout):
        found = re.match(r"fp\D*(\d+)x\d+(?:/active=(\d+))?", op)
        lanes, active = found.groups() if found else ("0", "0")
        _add(comm.strip(),
             [_name(symbol.removeprefix("[unknown]"), dso) for symbol, dso in FRAME.findall(lines)],
             int(period), Op(int(lanes), int(active or lanes), "fused" in op, "serial" in op))


def _colour(packed: float) -> str:
    """From orange to blue, which the common kinds of colour blindness tell apart."""
    hue = 0.58 if packed >= 0.5 else 0.07
    parts = colorsys.hls_to_rgb(hue, 0.88 - 0.5 * abs(packed - 0.5), 0.9)
    return "#" + "".join(f"{round(255 * part):02x}" for part in parts)


def _box(svg: ET.Element, x: float, y: int, width: float, fill: str, text: str) -> ET.Element:
    group = ET.SubElement(svg, "g")
    ET.SubElement(group, "rect", x=f"{x:.1f}", y=str(y), width=f"{width:.1f}",
                  height=str(ROW - 1), fill=fill, stroke="white")
    if (letters := int((width - 4) / LETTER)) >= 3:
        ET.SubElement(group, "text", x=f"{x + 3:.1f}", y=str(y + ROW - 5)).text = text[:letters]
    return group


def _draw(svg: ET.Element, name: str, frame: Frame, x: float, depth: int) -> int:
    """Rows go up from 0. Returns the depth of the highest."""
    fill, verdict = GREY, "little floating-point arithmetic"
    if frame.operations and frame.fp_period >= LEAST_FP * frame.period:
        packed = frame.packed / frame.operations
        fill, verdict = _colour(packed), f"{packed:.0%} packed"
    share = frame.period / root.period
    box = _box(svg, x, -depth * ROW, WIDTH * share, fill, name)
    ET.SubElement(box, "title").text = f"{name}: {share:.1%} of the samples, {verdict}"
    highest = depth
    for callee_name, callee in sorted(frame.callees.items()):
        width = WIDTH * callee.period / root.period
        if width >= 1:
            highest = max(highest, _draw(svg, callee_name, callee, x, depth + 1))
        x += width
    return highest


def trace_end() -> None:
    if not root.period:
        sys.exit("simd-flamegraph: no sample has the operation; record with --sample-simd=op")
    svg = ET.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "monospace",
                             "font-size": "12"})
    depth = _draw(svg, "all", root, 0, 0)
    legend = {_colour(0): "scalar floating point", _colour(0.5): "half packed",
              _colour(1): "all packed (sampled estimates)", GREY: "little floating point"}
    for n, (fill, text) in enumerate(legend.items()):
        _box(svg, n * WIDTH / len(legend), 2 * ROW, WIDTH / len(legend), fill, text)
    svg.set("viewBox", f"0 {-depth * ROW} {WIDTH} {(depth + 3) * ROW}")
    print(ET.tostring(svg, encoding="us-ascii").decode())


if __name__ == "__main__" and "perf_trace_context" not in sys.builtin_module_names:
    _read(sys.argv[1:])
    trace_end()
