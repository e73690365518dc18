# SPDX-License-Identifier: GPL-2.0
"""Compiling just the kernel files that the series touches, to hear what the compiler says."""

import re
from dataclasses import replace
from pathlib import Path

from . import host, kernel, tree
from .process import Failure
from .settings import Settings

# Debian's sparse predates __typeof_unqual__, without which Kbuild turns it away.
SPARSE = "sparse -D__typeof_unqual__=__typeof__"


def our_lines(work: tree.Tree) -> dict[str, set[int]]:
    """For each file of the kernel proper, the lines that the series wrote."""
    lines: dict[str, set[int]] = {}
    diff = work.git("diff", "-U0", work.source.commit, "--", "*.[ch]", ":!tools", ":!samples")
    for section in diff.split("\n+++ b/")[1:]:
        ranges = re.findall(r"^@@ \S+ \+(\d+)(?:,(\d+))? @@", section, re.MULTILINE)
        lines[section.split()[0]] = {
            line for start, count in ranges
            for line in range(int(start), int(start) + int(count or 1))
        }
    return lines


def about_ours(work: tree.Tree, log: str) -> str:
    """The diagnostics in a build log that are about our lines."""
    ours = our_lines(work)
    found = re.finditer(r"(?m)^(?:Warning: )?(?:\S*?/linux/)?([\w/.-]+):(\d+)[: ].*$", log)
    return "".join(dict.fromkeys(
        f"{match[0]}\n" for match in found
        if int(match[2]) in ours.get(match[1], ())
        and re.search(r"(?i)\b(warning|error): ", match[0])
    ))


def objects(settings: Settings, paths: list[str]) -> list[str]:
    """Of these sources, the objects that the guest's kernel is built from."""
    kernel.build(settings)
    names = [str(Path(path).with_suffix(".o")) for path in paths if path.endswith(".c")]
    return [name for name in names if (kernel.build_dir(settings) / name).exists()]


def sparse(settings: Settings) -> str:
    """sparse and W=1, in a build directory of their own."""
    host.require("sparse")
    work = tree.linux(settings)
    targets = objects(settings, list(our_lines(work)))
    checked = replace(settings, flavour="lint")
    kernel.configure(checked)
    # Only an object that is compiled anew gives its warnings.
    for name in targets:
        (kernel.build_dir(checked) / name).unlink(missing_ok=True)
    log = kernel.make(checked, f"sparse and W=1 for {settings.arch.name}", "W=1", "C=1",
                      f"CHECK={SPARSE}", *targets)
    if missed := [name for name in targets if not re.search(rf"CHECK .*{name[:-1]}c", log)]:
        raise Failure(f"sparse did not run on {missed[0]}")
    return about_ours(work, log)
