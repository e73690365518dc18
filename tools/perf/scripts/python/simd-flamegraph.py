# SPDX-License-Identifier: GPL-2.0
"""A flame graph, coloured by the share of each function's arithmetic that is packed.

    perf record --call-graph dwarf --sample-simd=op -- COMMAND
    perf script -s simd-flamegraph.py > flame.svg

The share is that of "perf report --vectorization", over the function and its callees.
"""

import colorsys
import os
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree as ET

WIDTH, ROW, LETTER = 1000, 18, 7.3
KIND_FP, ACTIVE_UNKNOWN = 2, 0xFFFF
GREY = "#d0d0d0"
# With a smaller share of its samples in floating-point arithmetic, a frame is grey.
LEAST_FP = 0.02


@dataclass
class Frame:
    period: int = 0
    fp_period: int = 0
    operations: int = 0
    packed: int = 0
    callees: dict[str, "Frame"] = field(default_factory=lambda: defaultdict(Frame))

    def add(self, period: int, op: int) -> None:
        self.period += period
        fused, lanes, active = op >> 4 & 1, op >> 16 & 0xFFFF, op >> 32 & 0xFFFF
        serial = op >> 6 & 1
        if op & 0xF == KIND_FP and lanes:
            operations = period * (lanes if active == ACTIVE_UNKNOWN else active) * (1 + fused)
            self.fp_period += period
            self.operations += operations
            self.packed += operations * (lanes > 1 and not serial)


root = Frame()


def _name(symbol: str | None, dso: str | None) -> str:
    name = symbol or f"[{os.path.basename(dso or 'unknown').strip('[]')}]"
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def process_event(event: dict[str, Any]) -> None:
    sample = event["sample"]
    if "simd_op" not in sample:
        return
    chain = [_name(entry.get("sym", {}).get("name"), entry.get("dso"))
             for entry in reversed(event.get("callchain", []))]
    frames, last = [root], ""
    for name in [_name(event["comm"], None),
                 *(chain or [_name(event.get("symbol"), event.get("dso"))])]:
        # Recursion, and neighbours without a symbol in one file, share a frame.
        if name != last:
            frames.append(frames[-1].callees[name])
        last = name
    for frame in frames:
        frame.add(sample["period"] or 1, sample["simd_op"])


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
