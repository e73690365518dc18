# SPDX-License-Identifier: GPL-2.0
"""`make check-translator`: with our models off, QEMU translates as it does without the series."""

import itertools
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .. import build, vm
from ..base import tap
from ..base.machines import Machine
from ..base.target import Target
from ..build import qemu
from ..options import Options

PLAIN_CPUS = {"x86_64": "Skylake-Client,check=off", "arm64": "max,pauth-impdef=on"}
WORK = "seq 3000 | sort -r | gzip | sha256sum; awk 'BEGIN { print 1.5 / 7 }'"
LEAST_BLOCKS = 30_000
# What differs between any two builds: where the CPU's state and QEMU's own data lie.
STATE_OFFSET = re.compile(r"(?<=env,\$)0x[0-9a-f]+")
HOST_ADDRESS = re.compile(r"\$0x(?:5[5-9a-f]|6[0-4]|7[0-9a-f])[0-9a-f]{10}\b")


def _normal(ops: str) -> str:
    places: dict[str, int] = defaultdict(itertools.count().__next__)
    return HOST_ADDRESS.sub("host", STATE_OFFSET.sub(lambda found: f"@{places[found[0]]}", ops))


def _blocks(log: Path) -> Iterator[tuple[str, str]]:
    """The address and bytes of each block in the log of `-d in_asm,op`, and its operations."""
    with log.open() as lines:
        for is_rule, block in itertools.groupby(lines, lambda line: line.startswith("-----")):
            if not is_rule:
                code, _, ops = "".join(block).partition("OP:")
                yield code, _normal(ops)


def _translations(target: Target, machine: Machine, stock: bool) -> dict[str, set[str]]:
    """A block has one translation for each state of the CPU that it was met in."""
    image = replace(build.image(target), qemu=qemu.build(target, stock))
    found = defaultdict(set)
    with tempfile.NamedTemporaryFile(dir=target.dir) as log:
        plain = replace(machine, cpu=PLAIN_CPUS[machine.arch], smp=1, accel="tcg",
                        args=("-d", "in_asm,op", "-D", log.name))
        vm.boot(image, plain, vm.Job("translator", WORK, cmdline="norandmaps")).checked()
        for code, ops in _blocks(Path(log.name)):
            found[code].add(ops)
    return found


def _compare(target: Target, machine: Machine) -> tap.Case:
    stock, ours = (_translations(target, machine, stock) for stock in (True, False))
    shared = stock.keys() & ours.keys()
    differ = sorted(code for code in shared if stock[code].isdisjoint(ours[code]))
    log = f"{len(shared):,} blocks that both translated; {len(differ)} differ\n"
    for code in differ[:1]:
        log += f"{code}stock:{min(stock[code])}ours:{min(ours[code])}"
    return tap.judged(machine.arch, len(shared) >= LEAST_BLOCKS and not differ, log)


def run(options: Options) -> int:
    return tap.total(tap.show(_compare(*options.on(arch)) for arch in options.arches))
