# SPDX-License-Identifier: GPL-2.0
"""A stock command on a stock kernel's file gives stock's output, unless that is wrong."""

import difflib
import re
from typing import NamedTuple

from ...base.target import BASES
from ...build import perf
from .harness import Perf, PerfTest
from .stock_files import FILES, SCRIPT


class Difference(NamedTuple):
    """For these files and commands, what matches `text` may differ, and nothing else."""

    # What is wrong with stock's output. Other tests check that ours is right.
    fault: str
    files: str
    commands: str
    text: str


INTENDED = []


def _output(tool, reader, command, stdin):
    """All that a command prints and writes. reader shows what is in a recording."""
    status, out, errors = tool.attempt(command, stdin)
    text = f"{out.decode(errors='replace')}errors:\n{errors}status: {status}\n"
    if "out.json" in command:
        text += (tool.work / "out.json").read_text()
    if "out.data" in command:
        text += reader("evlist -v -i out.data") + reader("script -i out.data")
    return re.sub(r"(?m)^# \((Tip:|Cannot load tips).*\n", "", text)


def _without(differences, text):
    for difference in differences:
        text = re.sub(difference.text, " ", text, flags=re.MULTILINE)
    # What differs may widen a column.
    return re.sub(r"([ .])\1+", r"\1", re.sub(r"(?m)^ +| +$", "", text)) if differences else text


class StockTest(PerfTest):
    def _compare(self, name):
        work, file = self.perf.work, FILES[name]
        stock = Perf(perf.on_host(self.target.stock()), work)
        ours = Perf(perf.on_host(self.target.patched()), work)
        made = file.make(work)
        ours.load(made)
        (work / "show.py").write_text(SCRIPT)
        stdin = made.as_pipe() if file.is_pipe else b""
        listed = [each for each in INTENDED if re.fullmatch(each.files, name)]
        seen, problems = set(), []
        for command in file.commands:
            outputs = [_output(tool, stock, command, stdin) for tool in (stock, ours)]
            if "status: 0" not in outputs[0]:
                problems.append(f"stock's perf {command} failed:\n{outputs[0]}")
            allowed = [each for each in listed if re.search(each.commands, command)]
            seen.update(each for each in allowed if len(
                {tuple(m[0] for m in re.finditer(each.text, text, re.MULTILINE))
                 for text in outputs}) == 2)
            lines = [_without(allowed, text).splitlines() for text in outputs]
            if lines[0] != lines[1]:
                diff = difflib.unified_diff(*lines, "stock", "ours", n=0, lineterm="")
                problems.append("\n".join([f"perf {command}", *list(diff)[:30]]))
        # An older base may lack a fault, along with the feature.
        if self.target.base == BASES[0]:
            problems += [f"no longer differs: {each.fault}" for each in listed if each not in seen]
        if problems:
            self.fail("\n".join(problems))


for _name in FILES:
    setattr(StockTest, f"test_{_name}", lambda self, name=_name: self._compare(name))
