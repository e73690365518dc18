# SPDX-License-Identifier: GPL-2.0
"""Compiling just the files that the series touches, to hear what the compiler says."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path

from ..base.process import Failure, output
from ..base.target import Target
from ..trees import tree
from . import kernel, perf

SRCARCH = {"x86_64": "x86", "i386": "x86"}


def our_lines(work: tree.Tree) -> dict[str, set[int]]:
    """For each C file, the lines that the series wrote."""
    lines: dict[str, set[int]] = {}
    diff = work.git("diff", "-U0", work.source.commit, "--", "*.[ch]")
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


def of_kernel(top: Path, out: Path, arch: str, paths: Iterable[str]) -> list[str]:
    """Of these sources in the tree top, the objects that the kernel configured in out has."""
    @functools.cache
    def listed(directory: Path) -> list[Path]:
        names = output(["make", "-s", "-f", Path(__file__).with_suffix(".mk"), "listed",
                        f"config={out}/.config", f"srctree={top}", f"src={top / directory}",
                        f"SRCARCH={SRCARCH.get(arch, arch)}"])
        return [directory / name for name in names.split()]

    def is_built(path: Path, directory: Path = Path()) -> bool:
        return any(name == path or (name in path.parents and is_built(path, name))
                   for name in listed(directory))

    wanted = [Path(path).with_suffix(".o") for path in paths if path.endswith(".c")]
    return [str(path) for path in wanted if is_built(path)]


def kernel_files(target: Target, out: Path, arch: str, what: str, *args: str) -> str:
    """Compile our files anew, with W=1, for the kernel that is configured in out."""
    work = tree.linux(target)
    targets = of_kernel(work.path, out, arch, our_lines(work))
    # Only an object that is compiled anew gives its warnings.
    for name in targets:
        (out / name).unlink(missing_ok=True)
    log = kernel.make(target, what, "W=1", "-k", *args, *targets, out=out)
    tool = "CHECK" if "C=1" in args else "CC"
    if missed := [name for name in targets if not re.search(rf"{tool} .*{name[:-1]}[co]", log)]:
        raise Failure(f"{what} left out {missed[0]}")
    return about_ours(work, log)


def perf_files(target: Target, name: str, *options: str) -> None:
    """Compile our files of the perf tool, which makes an error of every warning."""
    work = tree.linux(target)
    perf.objects(target, work.path, target.dir / f"perf-check-{name}",
                 our_lines(work), *options)
