# SPDX-License-Identifier: GPL-2.0
"""What to build, and where."""

import os
import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .machines import ARCHES, Arch
from .process import Failure

WORKBENCH = Path(__file__).resolve().parents[1]
ROOT = WORKBENCH.parents[1]
VERSION = (ROOT / "VERSION").read_text().strip()
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "perf-series"
JOBS = f"-j{len(os.sched_getaffinity(0))}"


@dataclass(frozen=True)
class Pin:
    """A table of sources.toml."""

    version: str
    archives: tuple[tuple[str, str], ...]
    lacks: frozenset[str]


def _pin(table: dict[str, Any]) -> Pin:
    return Pin(table["version"], tuple((suite, package) for suite, package in table["archives"]),
               frozenset(table.get("lacks", ())))


_SOURCES = tomllib.loads((ROOT / "tools/series/sources.toml").read_text(encoding="utf-8-sig"))
# The first is the default, and the one that the patches are written against.
BASES = {base: _pin(table) for base, table in _SOURCES["linux"].items()}
# What some base lacks.
FEATURES = {feature for pin in BASES.values() for feature in pin.lacks}
QEMU = _pin(_SOURCES["qemu"])


@dataclass(frozen=True)
class Target:
    base: str
    arch: Arch
    out: Path
    ksrc: Path | None = None
    is_stock: bool = False
    # Each names one more config fragment; together, the kernel that is built with them.
    flavours: tuple[str, ...] = ()
    # Apply what fits of the series.
    fuzz: bool = False
    # Only these topics of the kernel series, and what they need.
    topics: tuple[str, ...] = ()
    # A point release, or "newest", in place of the pinned one.
    release: str = ""

    @property
    def dir(self) -> Path:
        """Holds one kernel work tree and all that is built from it."""
        kind = "stock" if self.is_stock else "+".join(self.topics)
        return self.out / "-".join(filter(None, (self.base, self.release, kind)))

    def lacks(self, feature: str) -> bool:
        if feature not in FEATURES:
            raise Failure(f"no base of sources.toml lacks '{feature}'")
        return feature in BASES[self.base].lacks

    def stock(self) -> "Target":
        return replace(self, is_stock=True)

    def patched(self) -> "Target":
        return replace(self, is_stock=False)

    def on(self, arch: str) -> "Target":
        return replace(self, arch=ARCHES[arch])

    def flavoured(self, name: str) -> "Target":
        return replace(self, flavours=(*self.flavours, name))


def kernel_version(tree: Path) -> str:
    """The version of the kernel source in tree, such as 7.3.8."""
    makefile = tree / "Makefile"
    if makefile.is_file() and (tree / "kernel/events/core.c").is_file():
        text = makefile.read_text(errors="replace")
        parts = re.findall(r"^(?:VERSION|PATCHLEVEL|SUBLEVEL) = (\d+)$", text, re.MULTILINE)
        if len(parts) == 3:
            return ".".join(parts)
    raise Failure(f"KSRC={tree} is not a Linux source tree")


def ccache_env(top: Path) -> dict[str, str]:
    """Builds with the same layout below their top share objects."""
    return {
        "CCACHE_DIR": str(CACHE / "ccache"),
        "CCACHE_BASEDIR": str(top),
        # Otherwise a miss runs the preprocessor twice, a quarter of a cold build.
        "CCACHE_DEPEND": "1",
        "CCACHE_NOHASHDIR": "1",
        "CCACHE_MAXSIZE": "10G",
    }
