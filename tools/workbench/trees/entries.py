# SPDX-License-Identifier: GPL-2.0
"""Kconfig and MAINTAINERS in a tree: made of those of our entries that its patches name."""

import re

from ..base.process import Failure
from ..base.target import ROOT
from .patches import Patch

KCONFIG = "kernel/events/Kconfig"
MAINTAINERS = "MAINTAINERS"


def kconfig(symbols: list[str]) -> bytes:
    """The root Kconfig, with only the named entries; "-" names none."""
    head, *entries = re.split(r"^(?=config )", (ROOT / "Kconfig").read_text(), flags=re.MULTILINE)
    by_name = {entry.split()[1]: entry for entry in entries}
    for symbol in set(symbols) - {*by_name, "-"}:
        raise Failure(f"a patch has 'Config: {symbol}', but Kconfig has no such entry")
    kept = [entry.rstrip() for name, entry in by_name.items() if name in symbols]
    return ("\n\n".join([head.rstrip(), *kept]) + "\n").encode()


def maintainers(current: bytes, title: str) -> bytes:
    """The kernel's MAINTAINERS, with one of our entries in its sorted place."""
    ours = (ROOT / MAINTAINERS).read_bytes().strip().split(b"\n\n")
    entry = next((e for e in ours if e.startswith(title.encode() + b"\n")), None)
    if not entry:
        raise Failure(f"a patch has 'Maintainers: {title}', but MAINTAINERS has no such entry")
    blocks = current.split(b"\n\n")
    first = next(i for i, block in enumerate(blocks) if re.match(rb".*\nM:\t", block))
    place = max(i for i in range(first, len(blocks) - 1) if blocks[i].upper() < entry.upper())
    blocks.insert(place + 1, entry)
    return b"\n\n".join(blocks)


def made_by(patch: Patch) -> set[str]:
    """The files that are made from a patch's fields."""
    return {KCONFIG, *[MAINTAINERS] * bool(patch.values("Maintainers"))}
