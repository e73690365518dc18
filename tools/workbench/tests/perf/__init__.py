# SPDX-License-Identifier: GPL-2.0
"""Tests of the perf tool that are not `perf test` cases."""

import re
import textwrap
from pathlib import Path

from ...base.image import Files
from ...base.process import Failure
from ...base.target import ROOT, Target

MANUAL = ROOT / "Documentation/userspace-api/perf_samples"
RECIPES = ("container-log", "continuous", "guided-build", "slowest-block", "wasted-lanes")


def recipes(_: Target) -> Files:
    """The commands of each recipe in the manual: the first sh block after its label."""
    files = {}
    pages = "".join(map(Path.read_text, MANUAL.glob("*.rst")))
    for name in RECIPES:
        found = re.search(
            rf"^\.\. _perf-recipe-{name}:$.*?^\.\. code-block:: sh\n\n((?: [^\n]*\n)+)",
            pages, re.MULTILINE | re.DOTALL,
        )
        if not found:
            raise Failure(f"{MANUAL} has no recipe {name}")
        files[f"/recipes/{name}"] = textwrap.dedent(found[1])
    return files
