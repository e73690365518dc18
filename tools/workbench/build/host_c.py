# SPDX-License-Identifier: GPL-2.0
"""Building sources of the kernel tree for the host."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from ..base import packages
from ..base.process import Failure, capture, output, write_if_changed
from ..base.target import Target
from ..trees import tree


@dataclass(frozen=True)
class Recipe:
    """A TOML file. Paths start at the top of the patched kernel tree."""

    sources: list[str] = field(default_factory=list)
    include: list[str] = field(default_factory=lambda: ["tools/include"])
    cflags: list[str] = field(default_factory=list)
    libs: list[str] = field(default_factory=list)
    # Files to put on the include path, each with the command that prints it.
    generate: dict[str, list[str]] = field(default_factory=dict)
    max_len: int = 4096


def recipe(path: Path) -> Recipe:
    try:
        return Recipe(**(tomllib.loads(path.read_text()) if path.exists() else {}))
    except (ValueError, TypeError) as error:
        raise Failure(f"{path}: {error}") from error


def build(target: Target, how: Recipe, out: Path, *args: str | Path) -> None:
    """Build a recipe's sources, with more arguments for clang."""
    packages.require(*packages.FUZZING)
    top = tree.linux(target.patched()).path
    generated = out.parent / "generated"
    generated.mkdir(parents=True, exist_ok=True)
    for name, command in how.generate.items():
        write_if_changed(generated / name, capture(command, top))
    paths = [f"-I{path}" for path in (generated, *how.include, ".")]
    output(["clang", "-g", "-O2", "-Wall", "-fno-strict-aliasing", *paths, *how.cflags,
            f"-DLINUX_{target.base.replace('.', '_')}", "-o", out, *args, *how.sources,
            *how.libs], top)
