# SPDX-License-Identifier: GPL-2.0
"""What the perf tests in the guest need, besides perf."""

import re
import textwrap
from pathlib import Path

from ..process import Failure
from ..settings import ROOT, WORKBENCH, Settings

MANUAL = ROOT / "Documentation/userspace-api/perf_samples/perf_tool.rst"
RECIPES = ("container-log", "slowest-block", "wasted-lanes")


def tap(_: Settings) -> dict[str, Path | str]:
    return {"/lib/tap.sh": WORKBENCH / "guest/perf/tap.sh"}


def shell_tests(_: Settings) -> dict[str, Path | str]:
    """The series' shell cases of `perf test`, where a perf in /bin looks for them."""
    return {"/bin/tests/shell": ROOT / "tools/perf/tests/shell"}


def recipes(_: Settings) -> dict[str, Path | str]:
    """The commands of each recipe in the manual: the first sh block after its label."""
    files: dict[str, Path | str] = {}
    for name in RECIPES:
        found = re.search(
            rf"^\.\. _perf-recipe-{name}:$.*?^\.\. code-block:: sh\n\n((?: [^\n]*\n)+)",
            MANUAL.read_text(), re.MULTILINE | re.DOTALL,
        )
        if not found:
            raise Failure(f"{MANUAL} has no recipe {name}")
        files[f"/recipes/{name}"] = textwrap.dedent(found[1])
    return files
