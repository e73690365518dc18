# SPDX-License-Identifier: GPL-2.0
"""`make coverage`: which of the lines that the series adds to the kernels do the tests run?"""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..base.process import Failure, output
from ..base.target import Target
from ..build import kernel
from ..options import Options
from ..trees import tree
from . import plan, runner

WANTED = 95
# Files in debugfs have no size, so only cat reads them. The boot's number keeps them apart.
SAVE_COUNTS = """mount -t debugfs debugfs /sys/kernel/debug
to=/share/$(ls /share | wc -l)
cd /sys/kernel/debug/gcov && find . -name '*.gcda' | while read -r file; do
	mkdir -p "$to/${file%/*}" && cat "$file" >"$to/$file"
done
"""

Line = tuple[str, int]


def _added(target: Target) -> set[Line]:
    work = tree.linux(target)
    diff = work.git("diff", "-U0", work.source.commit, "--", "*.[ch]", ":!tools",
                    ":!Documentation", ":!*_test.c", ":!*_kunit.c")
    lines: set[Line] = set()
    for path, hunks in re.findall(r"^\+\+\+ b/(.*)\n((?:(?!diff ).*\n?)*)", diff, re.MULTILINE):
        for first, count in re.findall(r"^@@ \S+ \+(\d+)(?:,(\d+))?", hunks, re.MULTILINE):
            lines |= {(path, int(first) + n) for n in range(int(count or 1))}
    return lines


def _counts(target: Target, saved: Path) -> Iterator[tuple[Line, int]]:
    """How often each line that has code ran, for each boot and object."""
    built, source = kernel.build_dir(target), tree.linux(target).path
    for data in saved.rglob("*.gcda"):
        name = str(data).rpartition(f"/{built.name}/")[2]
        shutil.copy(built / Path(name).with_suffix(".gcno"), data.parent)
        report = output([f"{target.arch.cross}gcov", "--json-format", "--stdout", data], built)
        for file in json.loads(report)["files"]:
            path = (built / file["file"]).resolve()
            if path.is_relative_to(source):
                relative = str(path.relative_to(source))
                yield from (((relative, line["line_number"]), line["count"])
                            for line in file["lines"])


def _in_guest(test: plan.Test, target: Target) -> bool:
    """The tests of the kernel. Those of perf and the models take longer, and add nothing."""
    # The shared directory would not survive a suspend.
    return test.applies_to(target) and "suspend" not in test.args and \
        not (test.host or test.units or test.stock or test.all_packages)


def run(options: Options) -> int:
    if options.target.is_stock:
        raise Failure("STOCK=1: the stock kernel has none of the series' lines")
    tests = [test for test in plan.load() if _in_guest(test, options.target)]
    names = options.given.selected(test.name for test in tests)
    added = _added(options.target)
    ran: dict[Line, int] = defaultdict(int)
    for name in options.machines:
        target, machine = options.on(name)
        target = target.flavoured("coverage")
        saved = target.dir / "coverage" / name
        shutil.rmtree(saved, ignore_errors=True)
        saved.mkdir(parents=True)
        some = [test for test in tests if test.name in names and name in test.machines]
        for outcome in runner.on_machine(target, machine, some, runner.Extra(SAVE_COUNTS, saved)):
            if outcome.case.verdict == "fail":
                print(f"# FAIL {outcome}")
        for line, count in _counts(target, saved):
            if line in added:
                ran[line] += count

    source = tree.linux(options.target).path
    left = sorted(line for line, count in ran.items() if not count)
    for path, number in left:
        print(f"{path}:{number}: {(source / path).read_text().splitlines()[number - 1].strip()}")
    share = 100 * (len(ran) - len(left)) / max(len(ran), 1)
    print(f"The tests ran {len(ran) - len(left)} of the {len(ran)} lines of code that the series "
          f"adds: {share:.1f}%. The target is {WANTED}%.")
    return share < WANTED
