# SPDX-License-Identifier: GPL-2.0
"""Building our pages of Documentation/ with the kernel's Sphinx set-up."""

import os
import re
import shutil
from pathlib import Path

from ..base import packages
from ..base.process import step

PAGES = "userspace-api/perf_samples"


def build(top: Path, out: Path) -> str:
    """Build the pages of the kernel tree top, and return the warnings."""
    packages.require("python3-sphinx", "python3-yaml")
    shutil.rmtree(out, ignore_errors=True)
    log = step("building the manual with Sphinx",
               ["make", "-C", top, f"O={out}", f"SPHINXDIRS={PAGES}", "htmldocs"],
               out / "build.log", env={"PATH": f"/usr/bin:{os.environ['PATH']}"})
    unbuilt = [
        f"Sphinx made no page of {page.name}\n"
        for page in (top / "Documentation" / PAGES).glob("*.rst")
        if not (out / "Documentation/output" / PAGES / f"{page.stem}.html").exists()
    ]
    ours = r"perf_samples|devices-(branch-cycles|ref-cycles|spe_sample)"
    return "".join(unbuilt + [line for line in re.findall(r".*(?:WARNING|ERROR|CRITICAL).*\n", log)
                              if re.search(ours, line)])
