# SPDX-License-Identifier: GPL-2.0
"""What perf makes of the cycles in branch stacks, for a loop of eight instructions."""

import re

from ...base import data
from ...base.process import output
from . import maze
from .harness import PerfTest, rows

SATURATED = 0xFFFF
# Two loops, each seven one-byte instructions and a jump.
PROGRAM = "".join(
    f".globl {name}\n.type {name}, @function\n.balign 16\n"
    f"{name}: .rept 7; nop; .endr; jmp {name}\n.size {name}, . - {name}\n"
    for name in ("_start", "other")
)
OTHER = data.TEXT + 16


def _one_saturated() -> list[list[int]]:
    return [[4] * 16] * 99 + [[4] * 8 + [SATURATED] + [4] * 7]


class CyclesTest(PerfTest):
    def _load(self, stacks, kind=data.BRANCH_ANY, other=0):
        """Stacks of these cycles in the first loop; and one of other cycles in the second."""
        (self.perf.work / "loop.s").write_text(PROGRAM)
        output(["gcc", "-nostdlib", "-static", "-o", "loop", "loop.s"], self.perf.work)
        made = data.Recording(data.BASIC | data.BRANCH_STACK, kind)
        made.comm("loop")
        made.mmap(str(self.perf.work / "loop"), offset=0x1000)
        for stack in stacks:
            made.sample(branches=[(data.TEXT + 7, data.TEXT, cycles) for cycles in stack])
        if other:
            made.sample(OTHER, branches=[(OTHER + 7, OTHER, other)] * 16)
        self.perf.load(made)

    def _report_ipc(self):
        return re.findall(r"_start +(?!0\.00)(\d+\.\d\d) ",
                          self.perf("report --stdio --sort symbol"))

    def _annotate_ipc(self):
        return re.findall(r"\d+\.\d\d +(\d+\.\d\d) +\d+ .*jmp",
                          self.perf("annotate --stdio2 _start"))

    def _blocks(self):
        """Each block's share, total and average."""
        table = [row.split() for row in rows(self.perf("report --stdio --total-cycles"))]
        return [[row[0], row[1], row[3]] for row in table]

    def test_stock_plain_ipc(self):
        self._load([[4] * 16] * 100)
        self.assertEqual((self._report_ipc(), self._annotate_ipc()), (["2.00"], ["2.00"]))

    def test_whole_loop_is_covered(self):
        self._load([[4] * 16])
        self.assertIn("2.00 [100.0%]", rows(self.perf("report --stdio --sort symbol"))[0])

    def test_saturated_entry_leaves_ipc_alone(self):
        self._load(_one_saturated())
        self.assertEqual((self._report_ipc(), self._annotate_ipc()), (["2.00"], ["2.00"]))

    def test_saturated_entry_leaves_totals_alone(self):
        self._load(_one_saturated())
        self.assertEqual(self._blocks(), [["100.00%", "6.4K", "4"]])

    def test_saturated_block_has_a_lower_bound(self):
        self._load([[SATURATED] * 16], other=SATURATED // 3)
        self.assertEqual(self._blocks(),
                         [["75.00%", ">=1.0M", ">=65.5K"], ["25.00%", "349.5K", "21.8K"]])
        self.assertEqual(self._report_ipc(), [])

    def test_saturated_entry_has_no_ipc_in_script(self):
        self._load([[4, SATURATED, 4]])
        lines = [row for row in rows(self.perf("script -F ip,brstackinsn")) if "cycles" in row]
        self.assertEqual([row.partition("PRED ")[2] for row in lines],
                         ["4 cycles [4]", ">=65535 cycles [65539]", "4 cycles [65543] 2.00 IPC"])

    def test_large_counts_are_not_negative(self):
        self._load([[40000, 40000, 40000, SATURATED]])
        self.assertEqual(rows(self.perf("report --stdio --sort cycles")),
                         ["75.00% 40000", "25.00% >=65535"])

    def test_newest_entry_may_be_unknown(self):
        self._load([[0] + [4] * 15] * 10)
        self.assertEqual(self._report_ipc(), ["2.00"])
        self.assertEqual(self._blocks(), [["100.00%", "600", "4"]])

    def test_each_branch_has_its_own_weight(self):
        self._load([[4, 9, 9, 9]])
        self.assertEqual(rows(self.perf("report --stdio --sort local_weight")),
                         ["75.00% 9", "25.00% 4"])

    def test_history_averages_measured_cycles(self):
        self._load([])
        made = data.Recording(data.BASIC | data.CALLCHAIN | data.BRANCH_STACK, data.BRANCH_ANY)
        made.mmap(str(self.perf.work / "loop"), offset=0x1000)
        for cycles in [40] * 8 + [0, SATURATED]:
            made.sample(branches=[(data.TEXT + 7, data.TEXT, cycles)])
        self.perf.load(made)
        history = self.perf("report --stdio --branch-history")
        self.assertEqual(set(re.findall(r"cycles:(\d+)", history)), {"40"})

    def test_stock_loop_of_one_block_keeps_its_newest_entry(self):
        self._load([[20, 4, 4, 4]])
        self.assertEqual(self._blocks(), [["100.00%", "32", "8"]])

    def test_stock_stacks_from_a_trace_have_ipc(self):
        self._load([[4] * 16] * 10, kind=0)
        self.assertEqual(self._annotate_ipc(), ["2.00"])
        self.assertIn("# +100.00%", self.perf("annotate --stdio _start"))

    def test_filtered_stacks_have_no_ipc(self):
        for kind in (data.BRANCH_ANY_CALL, data.BRANCH_ANY_CALL | data.BRANCH_CYCLES_SUM):
            self._load([[4] * 16] * 10, kind)
            self.assertEqual((self._report_ipc(), self._annotate_ipc()), ([], []))

    def test_filtered_stacks_have_no_coverage(self):
        for kind in (data.BRANCH_ANY, data.BRANCH_ANY_CALL):
            self._load([[4] * 16] * 10, kind)
            self.assertEqual("# +100.00%" in self.perf("annotate --stdio _start"),
                             kind == data.BRANCH_ANY)


class RealStacksTest(PerfTest):
    """Stacks such as a real LBR gives, of a loop with overlapping blocks."""

    def _load(self, **flaws):
        self.perf.load(maze.recording(maze.build(self.perf.work), **flaws))

    def _ipc(self):
        return re.search(r"_start +(\S+) +\[ *(\S+)%\]",
                         self.perf("report --stdio --sort symbol")).groups()

    def _lines(self):
        """The IPC and cycles of each jump."""
        return re.findall(r"(\d+\.\d\d) +(\d\S*) +\W*(?:\w+: +)?\W*j(?:e|mp) ",
                          self.perf("annotate --stdio2 _start"))

    def _averages(self, options=""):
        table = rows(self.perf(f"report --stdio --total-cycles {options}"))
        return sorted(int(row.split()[3]) for row in table)

    def test_stock_each_block_has_its_own_ipc(self):
        self._load()
        self.assertEqual(self._lines(), maze.IPC_AND_CYCLES)

    def test_stock_inner_blocks_count_for_the_function(self):
        self._load()
        self.assertAlmostEqual(float(self._ipc()[0]), maze.IPC, delta=0.01)

    def test_overlapping_blocks_are_covered_once(self):
        self._load()
        self.assertEqual(self._ipc()[1], f"{100 * maze.COVERAGE:.1f}")

    def test_repeated_entry_is_no_block(self):
        for every in (4, 100):
            self._load(repeat_every=every)
            self.assertAlmostEqual(float(self._ipc()[0]), maze.IPC, delta=0.01)
            self.assertEqual(self._lines(), maze.IPC_AND_CYCLES)

    def test_repeated_entry_is_not_in_the_totals(self):
        self._load()
        whole = self.perf("report --stdio --total-cycles")
        self._load(repeat_every=4)
        self.assertEqual(rows(self.perf("report --stdio --total-cycles")), rows(whole))

    def test_repeated_entry_covers_nothing(self):
        def notes():
            return re.findall(r"# [-+].*", self.perf("annotate --stdio _start"))

        self._load()
        whole = notes()
        self.assertTrue(whole)
        self._load(repeat_every=4)
        self.assertEqual(notes(), whole)

    def test_returns_from_the_kernel_leave_ipc_alone(self):
        self._load(repeat_every=4, interrupt_every=7)
        self.assertAlmostEqual(float(self._ipc()[0]), maze.IPC, delta=0.02)

    def test_percent_limit_goes_by_the_share_shown(self):
        self._load(entered_every=100)
        self.assertEqual(self._averages("--percent-limit 1"),
                         sorted(cycles for _, _, cycles in maze.BLOCKS))

    def _rows(self):
        """Each block's start and end, as the last number in their names, and its average."""
        table = self.perf("report --stdio --total-cycles")
        place = r" *(?:_start\+|stripped\[)?(\w+)\]?"
        found = re.findall(rf"(\d+) +\[{place} ->{place}\]", table)
        return {(start, end): int(cycles) for cycles, start, end in found}

    def test_each_block_has_its_own_row(self):
        self._load()
        self.assertEqual(self._rows(), {(str(start), str(end)): cycles
                                        for start, end, cycles in maze.BLOCKS})

    def test_stripped_code_has_the_same_blocks(self):
        self.perf.load(maze.recording(maze.build(self.perf.work, stripped=True)))
        self.assertEqual(self._rows(), {(f"{0x1000 + start:x}", f"{0x1000 + end:x}"): cycles
                                        for start, end, cycles in maze.BLOCKS})

    def test_filtered_stacks_tell_no_start(self):
        self._load(kind=data.BRANCH_ANY_CALL)
        table = rows(self.perf("report --stdio --total-cycles"))
        self.assertEqual([re.findall(r"\[ *(\S+) ->", row) for row in table], [["?"]] * 5)
