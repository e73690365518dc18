# SPDX-License-Identifier: GPL-2.0
"""The columns of the table: each reader, on the host, and the samples that it shows."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from .features import Phase, Sample

SERVERS = "ruby,blue"


class Refused(Exception):
    """perf has failed, with this message."""


@dataclass(frozen=True)
class Reading:
    """One file, with a home of its own."""

    data: Path
    home: Path
    # The commands of the perf under test and of Debian's, and the objdump for the guest.
    perf: list[str]
    debians: list[str]
    objdump: str
    # Those of Sample that were recorded.
    fields: set[str]
    log: list[Phase]
    is_pipe: bool

    def run(self, *args: str | Path, perf: list[str] | None = None) -> str:
        """A recording that went to a pipe comes from one."""
        source = ["-i", "-" if self.is_pipe else str(self.data)]
        done = subprocess.run(
            [*(perf or self.perf), *map(str, args), *source], cwd=self.home,
            input=self.data.read_bytes() if self.is_pipe else b"", capture_output=True,
            env={**os.environ, "HOME": str(self.home), "TZ": "UTC"}, check=False)
        if done.returncode:
            raise Refused(done.stderr.decode(errors="replace"))
        return done.stdout.decode(errors="replace")

    def injected(self, *options: str) -> "Reading":
        self.run("inject", "-f", *options, "-o", self.home / "injected")
        return replace(self, data=self.home / "injected", is_pipe=False)


def _date(text: str) -> int:
    seconds, _, fraction = text.partition(".")
    return int(datetime.fromisoformat(seconds + "Z").timestamp()) * 10**9 + int(fraction)


def _text(date: int) -> str:
    return f"{datetime.fromtimestamp(date // 10**9, UTC):%FT%T}.{date % 10**9:09}"


def script(reading: Reading, perf: list[str] | None = None) -> list[Sample]:
    own = {"pid": "tgid", "date": "time", "simd": "simd_op", "cycles": "brstack"}
    fields = ",".join(["comm,ip,sym,dso", *(own[name] for name in sorted(reading.fields))])
    text = reading.run("script", "-f", "--ns", "--comms", SERVERS, "-F", fields,
                       *["--dates"] * ("date" in reading.fields), perf=perf)
    samples = []
    for line in text.splitlines():
        place = re.search(r" [0-9a-f]+ (\S+) \(([^)]*)\)", line)
        ids = re.search(r" (\d+)/\d+@(\d+) ", line)
        date = re.search(r" (\d+-\d+-\d+T[\d:.]+): ", line)
        simd = re.search(r" (none|[a-z]+/\S+) ", line)
        if place:
            samples.append(Sample(
                line.split()[0], place[1], Path(place[2]).name,
                int(ids[1]) if ids else None, int(ids[2]) if ids else None,
                _date(date[1]) if date else None, simd[1] if simd else None,
                list(map(int, re.findall(r"/[X-]/[A-]/(\d+)", line)))
                if "cycles" in reading.fields else None))
    return samples


def _table(reading: Reading, keys: list[str], *options: str) -> list[dict[str, str]]:
    """A row for each sample."""
    text = reading.run("report", "-f", "--stdio", "-t", "|", "--comms", SERVERS, *options,
                       "-F", ",".join(["sample", *keys]))
    rows = [[cell.strip().removeprefix("[.] ") for cell in line.split("|")]
            for line in text.splitlines() if "|" in line and not line.startswith("#")]
    return [dict(zip(keys, cells, strict=True)) for count, *cells in rows
            for _ in range(int(count))]


def report(reading: Reading) -> list[Sample]:
    keys = ["comm", "dso", "sym", *["ns_tgid", "pid_ns"] * ("pid" in reading.fields),
            *["simd_op"] * ("simd" in reading.fields)]
    calls = _table(reading, ["comm", "symbol_to", "cycles"], "-b") \
        if "cycles" in reading.fields else []
    samples = []
    # With dates, a sample has that of the range which selects it.
    phases: list[Phase | None] = [*reading.log] if "date" in reading.fields else [None]
    for phase in phases:
        selection = ["--time", f"{_text(phase.start)},{_text(phase.end)}"] if phase else []
        samples += [
            Sample(row["comm"], row["sym"], row["dso"],
                   int(row["ns_tgid"].partition(":")[0]) if "ns_tgid" in row else None,
                   int(row["pid_ns"]) if "pid_ns" in row else None, phase.start if phase else None,
                   row.get("simd_op"),
                   [int(call["cycles"]) for call in calls
                    if call["symbol_to"] == row["sym"] and call["cycles"].isdigit()]
                   if "cycles" in reading.fields else None)
            for row in _table(reading, keys, "--no-branch-stack", *selection)
            if not phase or row["comm"] == phase.name]
    return samples


def annotate(reading: Reading) -> list[Sample]:
    text = reading.run("annotate", "-f", "--stdio", "-n", "--dsos", "server",
                       f"--objdump={reading.objdump}")
    samples = []
    for name, body in re.findall(r"<((?:run_)?(?:ruby|blue)_\w+)>:\n(.*?)(?=Source code &|\Z)",
                                 text, re.DOTALL):
        lines = re.findall(r"(?m)^ +(\d+) +: +[0-9a-f]+: +(\S+)", body)
        if name.startswith("run_") or any("add" in instruction for _, instruction in lines):
            comm = name.removeprefix("run_")[:4]
            samples += [Sample(comm, name)] * sum(int(count) for count, _ in lines)
    return samples


def inject(reading: Reading) -> list[Sample]:
    return script(reading.injected("-b"))


def inject_stock(reading: Reading) -> list[Sample]:
    return script(replace(reading.injected("--stock"), fields=reading.fields & {"cycles"}),
                  reading.debians)


def archive(reading: Reading) -> list[Sample]:
    data = reading.home / "perf.data"
    data.symlink_to(reading.data)
    done = subprocess.run(
        [*reading.perf, "archive", data], cwd=reading.home, capture_output=True, text=True,
        env={**os.environ, "HOME": str(reading.home)}, check=False)
    if done.returncode:
        raise Refused(done.stdout + done.stderr)
    shutil.rmtree(reading.home / ".debug")
    shutil.unpack_archive(f"{data}.tar.bz2", reading.home / ".debug")
    return script(reading)


def _simd(sample: dict[str, str]) -> str | None:
    if sample.get("simd_kind") in (None, "none"):
        return sample.get("simd_kind")
    return f"{sample['simd_kind']}/{sample['simd_lanes']}x{sample['simd_element']}"


def convert(reading: Reading) -> list[Sample]:
    reading.run("data", "convert", "-f", "--to-json", reading.home / "json")
    return [Sample(each["comm"], each["callchain"][0].get("symbol", ""),
                   each["callchain"][0].get("dso"), each.get("ns_tgid"), each.get("pid_ns"),
                   simd=_simd(each))
            for each in json.loads((reading.home / "json").read_text())["samples"]
            if each.get("comm") in SERVERS.split(",")]


@dataclass(frozen=True)
class Reader:
    read: Callable[[Reading], list[Sample]]
    # The fields of a Sample that it has a place for.
    shows: tuple[str, ...]


ALL = ("pid", "date", "simd", "cycles")
READERS = {
    "script": Reader(script, ALL),
    "report": Reader(report, ALL),
    "annotate": Reader(annotate, ()),
    "inject": Reader(inject, ALL),
    "inject-downgraded": Reader(inject_stock, ("cycles",)),
    "archive": Reader(archive, ALL),
    "convert": Reader(convert, ("pid", "simd")),
}
