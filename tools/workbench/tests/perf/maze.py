# SPDX-License-Identifier: GPL-2.0
"""A loop with two paths through it, and branch stacks of it with a real LBR's flaws."""

from pathlib import Path

from ...base import data
from ...base.process import output

# A nop has one byte, and a jump two.
_PROGRAM = """
.globl _start
.type _start, @function
_start: nop; nop
.Ltop:  nop; nop; nop; jz .Lskip
        nop; nop; nop; nop; jmp .Ljoin
.Lskip: nop; nop
.Ljoin: nop; nop; nop; jmp .Lhop
        nop
.Lhop:  jmp .Ltail
.Ltail: nop; nop; nop; nop; nop; jmp .Ltop
.size _start, . - _start
"""

# Each taken branch's source and target as offsets, and the cycles that lead up to it. Two
# blocks begin at the top, two end after the join, and one is a lone jump.
_END = [(21, 23, 1), (28, 2, 1)]
_SHORT_PATH = [(5, 13, 16), (18, 21, 3), *_END]
_LONG_PATH = [(11, 15, 3), (18, 21, 1), *_END]
_ROUND = _SHORT_PATH + _LONG_PATH

# The start, end and cycles of each.
BLOCKS = [(2, 5, 16), (2, 11, 3), (13, 18, 3), (15, 18, 1), (21, 21, 1), (23, 28, 1)]

# For each jump, in the order of the program.
IPC_AND_CYCLES = [("0.25", "16"), ("3.00", "3"), ("2.00", "2"), ("6.00", "1")]
# perf takes the longest block that ends at a jump, and none of one instruction.
IPC = (4 + 6 + 6 + 9 + 6) / (16 + 3 + 1 + 3 + 1)
COVERAGE = 21 / 25

_KERNEL = 0xFFFFFFFF81E00100
_DEPTH = 32
_STACKS = 200


def build(directory: Path, stripped: bool = False) -> Path:
    name = "stripped" if stripped else "maze"
    (directory / "maze.s").write_text(_PROGRAM)
    output(["gcc", "-nostdlib", "-static", *["-s"] * stripped, "-o", name, "maze.s"], directory)
    return directory / name


def recording(
    program: Path, *, kind: int = data.BRANCH_ANY, sample_type: int = data.BASIC,
    repeat_every: int = 0, interrupt_every: int = 0, entered_every: int = 0,
) -> data.Recording:
    """Each NAME_every says which of the stacks have that flaw, or a call of the function."""
    made = data.Recording(sample_type | data.BRANCH_STACK, kind)
    made.comm(program.name)
    made.mmap(str(program), offset=0x1000)
    # The first sample comes before the first branch.
    made.sample()
    steps = [(data.TEXT + source, data.TEXT + to, cycles) for source, to, cycles in _ROUND]
    for n in range(1, _STACKS + 1):
        newest = n // 4
        stack = [steps[(newest - i) % len(steps)] for i in range(_DEPTH)]
        # The branch that the LBR missed; the sample lands beyond it.
        _, ip, cycles = steps[(newest + 1) % len(steps)]
        if entered_every and n % entered_every == 0:
            stack[stack.index(steps[0]) + 1 :] = [(data.TEXT + 0x100, data.TEXT, 1)]
        if interrupt_every and n % interrupt_every == 0:
            # Most returns from the kernel have no cycles, and some the whole interrupt's.
            at = n % 3
            stack.insert(at, (_KERNEL, stack[at][1], 0 if n % 5 else 9000))
        if repeat_every and n % repeat_every == 0:
            stack.insert(0, (stack[0][0], stack[0][1], cycles))
        made.sample(ip, data.SECOND + n, branches=stack)
    return made
