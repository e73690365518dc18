# SPDX-License-Identifier: GPL-2.0
"""What perf makes of the cycles in branch stacks, for a loop of eight instructions."""

import re

from .. import perf as builds
from ..process import output
from ..settings import Settings
from . import data, harness
from .harness import Perf, expect, expect_in, rows

SATURATED = 0xFFFF
# Two loops, each seven one-byte instructions and a jump.
PROGRAM = "".join(
    f".globl {name}\n.type {name}, @function\n.balign 16\n"
    f"{name}: .rept 7; nop; .endr; jmp {name}\n.size {name}, . - {name}\n"
    for name in ("_start", "other")
)
OTHER = data.TEXT + 16


def _load(perf: Perf, stacks: list[list[int]], kind: int = data.BRANCH_ANY,
          other: int = 0) -> None:
    """Stacks of these cycles in the first loop; and one of other cycles in the second."""
    (perf.work / "loop.s").write_text(PROGRAM)
    output(["gcc", "-nostdlib", "-static", "-o", "loop", "loop.s"], perf.work)
    made = data.Recording(data.BASIC | data.BRANCH_STACK, kind)
    made.comm("loop")
    made.mmap(str(perf.work / "loop"), offset=0x1000)
    for stack in stacks:
        made.sample(branches=[(data.TEXT + 7, data.TEXT, cycles) for cycles in stack])
    if other:
        made.sample(OTHER, branches=[(OTHER + 7, OTHER, other)] * 16)
    perf.load(made)


def _one_saturated() -> list[list[int]]:
    return [[4] * 16] * 99 + [[4] * 8 + [SATURATED] + [4] * 7]


def _report_ipc(perf: Perf) -> list[str]:
    return re.findall(r"_start +(?!0\.00)(\d+\.\d\d) ", perf("report --stdio --sort symbol"))


def _annotate_ipc(perf: Perf) -> list[str]:
    return re.findall(r"\d+\.\d\d +(\d+\.\d\d) +\d+ .*jmp", perf("annotate --stdio2 _start"))


def _blocks(perf: Perf) -> list[list[str]]:
    """Each block's share, total and average."""
    table = [row.split() for row in rows(perf("report --stdio --total-cycles"))]
    return [[row[0], row[1], row[3]] for row in table]


def stock_plain_ipc(perf: Perf) -> None:
    _load(perf, [[4] * 16] * 100)
    expect((_report_ipc(perf), _annotate_ipc(perf)), (["2.00"], ["2.00"]))


def whole_loop_is_covered(perf: Perf) -> None:
    _load(perf, [[4] * 16])
    expect_in("2.00 [100.0%]", rows(perf("report --stdio --sort symbol"))[0])


def saturated_entry_leaves_ipc_alone(perf: Perf) -> None:
    _load(perf, _one_saturated())
    expect((_report_ipc(perf), _annotate_ipc(perf)), (["2.00"], ["2.00"]))


def saturated_entry_leaves_totals_alone(perf: Perf) -> None:
    _load(perf, _one_saturated())
    expect(_blocks(perf), [["100.00%", "6.4K", "4"]])


def saturated_block_has_a_lower_bound(perf: Perf) -> None:
    _load(perf, [[SATURATED] * 16], other=SATURATED // 3)
    expect(_blocks(perf), [["75.00%", ">=1.0M", ">=65.5K"], ["25.00%", "349.5K", "21.8K"]])
    expect(_report_ipc(perf), [])


def saturated_entry_has_no_ipc_in_script(perf: Perf) -> None:
    _load(perf, [[4, SATURATED, 4]])
    lines = [row for row in rows(perf("script -F ip,brstackinsn")) if "cycles" in row]
    expect([row.partition("PRED ")[2] for row in lines],
           ["4 cycles [4]", ">=65535 cycles [65539]", "4 cycles [65543] 2.00 IPC"])


def large_counts_are_not_negative(perf: Perf) -> None:
    _load(perf, [[40000, 40000, 40000, SATURATED]])
    expect(rows(perf("report --stdio --sort cycles")), ["75.00% 40000", "25.00% >=65535"])


def newest_entry_may_be_unknown(perf: Perf) -> None:
    _load(perf, [[0] + [4] * 15] * 10)
    expect(_report_ipc(perf), ["2.00"])
    expect(_blocks(perf), [["100.00%", "600", "4"]])


def each_branch_has_its_own_weight(perf: Perf) -> None:
    _load(perf, [[4, 9, 9, 9]])
    expect(rows(perf("report --stdio --sort local_weight")), ["75.00% 9", "25.00% 4"])


def history_averages_measured_cycles(perf: Perf) -> None:
    _load(perf, [])
    made = data.Recording(data.BASIC | data.CALLCHAIN | data.BRANCH_STACK, data.BRANCH_ANY)
    made.mmap(str(perf.work / "loop"), offset=0x1000)
    for cycles in [40] * 8 + [0, SATURATED]:
        made.sample(branches=[(data.TEXT + 7, data.TEXT, cycles)])
    perf.load(made)
    expect(set(re.findall(r"cycles:(\d+)", perf("report --stdio --branch-history"))), {"40"})


def filtered_stacks_have_no_ipc(perf: Perf) -> None:
    for kind in (data.BRANCH_ANY_CALL, data.BRANCH_ANY_CALL | data.BRANCH_CYCLES_SUM):
        _load(perf, [[4] * 16] * 10, kind)
        expect((_report_ipc(perf), _annotate_ipc(perf)), ([], []))


def filtered_stacks_have_no_coverage(perf: Perf) -> None:
    for kind in (data.BRANCH_ANY, data.BRANCH_ANY_CALL):
        _load(perf, [[4] * 16] * 10, kind)
        expect_in("# +100.00%", perf("annotate --stdio _start"), present=kind == data.BRANCH_ANY)


def check(settings: Settings) -> str:
    return harness.run(builds.build(settings), [
        stock_plain_ipc, whole_loop_is_covered,
        saturated_entry_leaves_ipc_alone, saturated_entry_leaves_totals_alone,
        saturated_block_has_a_lower_bound, saturated_entry_has_no_ipc_in_script,
        large_counts_are_not_negative, newest_entry_may_be_unknown, each_branch_has_its_own_weight,
        history_averages_measured_cycles, filtered_stacks_have_no_ipc,
        filtered_stacks_have_no_coverage,
    ])
