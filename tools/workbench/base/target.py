# SPDX-License-Identifier: GPL-2.0
"""What to build, and where."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from .machines import ARCHES, Arch
from .process import Failure

WORKBENCH = Path(__file__).resolve().parents[1]
ROOT = WORKBENCH.parents[1]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "perf-series"
JOBS = f"-j{len(os.sched_getaffinity(0))}"

# The first is the default, and the one that tools/series/linux/*.patch fits.
BASES = ("7.3", "6.12")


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

    @property
    def dir(self) -> Path:
        """Holds one kernel work tree and all that is built from it."""
        kind = "stock" if self.is_stock else "+".join(self.topics)
        return self.out / "-".join(filter(None, (self.base, kind)))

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
