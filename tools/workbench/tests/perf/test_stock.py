# SPDX-License-Identifier: GPL-2.0
"""A stock command on a stock kernel's file gives stock's output, unless that is wrong."""

import difflib
import re
from typing import NamedTuple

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


_ROW = r"^ +\d+\.\d\d%.*\n"
_COVERAGE = r"\t# [-+]\d.*"
_LOOPS = "branches(_repeated|_from_kernel|_into_loop)?|loop(_saturated)?"
INTENDED = [
    Difference("Children counts a sample once for each frame",
               "call_graphs", "--sort .*(time|socket)", r"^ *\d+\.\d\d%"),
    Difference("in a hierarchy, Children is the Self of a group's first member",
               "call_graphs", "--hierarchy", r"^[ \d.%|-].*\n"),
    Difference("an empty Simd column looks like scalar code",
               "plain|call_graphs|wall_clock", "--sort simd", r"^Warning:\nSIMD flags.*\n"),
    Difference("JSON lacks the period, without which samples cannot be weighed, and the date",
               "plain|call_graphs|wall_clock", "--to-json", r'^\t+"(period|date)": .*\n|\S+ MB'),
    Difference("a foreign pipe has pid and tid exchanged",
               "big_endian_pipe", "script|report", r"^.*(401004|:4190009|task1  ).*\n"),
    Difference("a short sample takes its end from the next record",
               "short_sample", "script", r"^( *9\.000000:|ERROR|Can't parse|0x|status).*\n"),

    Difference("a range in percent loses samples to rounding",
               "wall_clock|clock_set_forward", "--time 0%", r"^10+(1\.0+|\d*3\.011111):.*\n"),
    Difference("a step back of the clock is taken for a fault of the recording",
               "clock_set_back", "script|report", r"^Warning:\n\d+ out of order.*\n"),
    Difference("samples after a step back come before earlier ones",
               "clock_set_back", "script -F comm", r"^.*(999999003|1000000002)\..*\n"),
    Difference("a step back is a delay of 584 years",
               "clock_set_back", "--deltatime", r"^ *(18446743\d+|-?99\d|0)\.\d+: *\n"),

    Difference("an empty predicate is partial, and a scalar load is Advanced SIMD",
               "spe_misread", "--sort simd", r"^.*\[[.pe]\] (SVE|ASE) *\n"),
    Difference("an SPE trace begins with a sample at address 0",
               "spe.*", "--itrace",
               r"^.*( 0|0{16}|: +0 \[.*|%) *\n|^# (Samples|Event).*|\d+\.\d\d%"),
    Difference("inject drops the SIMD flags, which we keep as raw data",
               "spe.*", "inject", r"RAW\||, \{ bp_len, config2 \}: 0x444d4953"),

    Difference("coverage counts only the last instruction of a block",
               _LOOPS, "--sort symbol", r"\[ *[\d.]+%\]"),
    Difference("only the last instruction of a block has its IPC",
               _LOOPS + "|branches_from_trace", "--stdio2", r"(?<=^.{8}) *\d+\.\d\d(?= {8})"),
    Difference("every branch has the newest one's cycles for its weight",
               "branches(_repeated)?", "--sort local_weight", r"\d+\.\d\d%"),
    Difference("a repeated entry is a block, with an IPC and cycles",
               "branches_repeated", "--sort symbol|--stdio2",
               r"(?<=_start) +\d\.\d\d|\d+\.\d\d +\d+(?= .*j(e|mp) )"),
    Difference("a repeated entry is a block, with a row", "branches_repeated", "diff", _ROW),
    Difference("blocks that end at one branch share a row, and a lone jump has a wrong start",
               "branches.*", "--total-cycles", _ROW),
    Difference("the sum of the averages has a block once for each branch into its function",
               "loop(_saturated)?", "--total-cycles", r"\d+\.\d\d%(?= +[\d.]+K? +\[)"),
    Difference("a repeated entry is a block, with coverage",
               "branches_repeated", "annotate --stdio ", _COVERAGE),
    Difference("filtered stacks have coverage",
               "branches_filtered", "annotate --stdio ", _COVERAGE),
    Difference("filtered stacks have an IPC",
               "branches_filtered", "--stdio2", r"(?<=^.{8}) *\d\.\d\d(?= +\d+ .*j(e|mp) )"),
    Difference("filtered stacks have blocks with a start",
               "branches_filtered", "diff", r"^.* -> .*\n"),
    Difference("large counts are negative, and a saturated one looks exact",
               "loop_saturated", "^report --stdio$|brstackinsn",
               r"-25536|40000 *$|-1 *$|(>=)?65535( cycles.*)?"),
    Difference("a saturated count is averaged in",
               "loop_saturated", "--total-cycles|--branch-history|--stdio2",
               r"[\d.]+K|\(cycles:\d+|\d+(?= +- +- *$| +. jmp)"),
]
# Their annotations have a line with the function's figures.
ON_OLDER_BASES = [
    Difference("the faults of IPC and coverage above are in that line too",
               _LOOPS + "|branches_from_trace|branches_filtered", "--stdio2",
               r"\(Average IPC: .*"),
]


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
        text = re.sub(difference.text, "", text, flags=re.MULTILINE)
    # What differs may widen a column.
    return [re.sub(r"([ .])\1+", r"\1", line).strip() for line in text.splitlines()]


def _unexplained(differences, outputs):
    lines = [_without(differences, text) if differences else text.splitlines() for text in outputs]
    return list(difflib.unified_diff(*lines, "stock", "ours", n=0, lineterm=""))


class StockTest(PerfTest):
    def _compare(self, name):
        work, file = self.perf.work, FILES[name]
        stock = Perf(perf.on_host(self.target.stock()), work)
        ours = Perf(perf.on_host(self.target.patched()), work)
        made = file.make(work)
        ours.load(made)
        (work / "show.py").write_text(SCRIPT)
        stdin = made.as_pipe() if file.is_pipe else b""
        is_old = self.target.lacks("later-faults")
        listed = [each for each in INTENDED + ON_OLDER_BASES * is_old
                  if re.fullmatch(each.files, name)]
        seen, problems = set(), []
        # An older stock perf crashes on a file without a host name.
        for command in [each for each in file.commands if not (is_old and "json" in each)]:
            outputs = [_output(tool, stock, command, stdin) for tool in (stock, ours)]
            if "status: 0" not in outputs[0]:
                problems.append(f"stock's perf {command} failed:\n{outputs[0]}")
            allowed = [each for each in listed if re.search(each.commands, command)]
            seen.update(each for each in allowed
                        if _unexplained([other for other in allowed if other != each], outputs))
            if diff := _unexplained(allowed, outputs):
                problems.append("\n".join([f"perf {command}", *diff[:30]]))
        # An older base may lack a fault, along with the feature.
        if not is_old:
            problems += [f"no longer differs: {each.fault}" for each in listed if each not in seen]
        if problems:
            self.fail("\n".join(problems))


for _name in FILES:
    setattr(StockTest, f"test_{_name}", lambda self, name=_name: self._compare(name))
