# SPDX-License-Identifier: GPL-2.0
"""Which shared libraries a program needs, for any architecture: ldd knows only the host's."""

import re
from collections.abc import Sequence
from pathlib import Path
from string import Template

from ..base.process import Failure, output


def machine_of(path: Path) -> int | None:
    """An ELF file's e_machine; None for anything else."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(20)
    return int.from_bytes(head[18:], "little") if head.startswith(b"\x7fELF") else None


def interpreter(program: Path) -> str | None:
    found = re.search(r"interpreter: (.*)\]", output(["readelf", "--program-headers", program]))
    return found[1] if found else None


def needed(program: Path, places: Sequence[Path]) -> dict[str, Path]:
    """By name, what a program loads, directly or not: from its run path, or else from places."""
    found: dict[str, Path] = {}
    machine, todo = machine_of(program), [program.resolve()]
    while todo:
        user = todo.pop()
        dynamic = output(["readelf", "--dynamic", user])
        own = [Path(Template(entry).safe_substitute(ORIGIN=user.parent))
               for path in re.findall(r"r(?:un)?path: \[(.*)\]", dynamic)
               for entry in path.split(":")]
        for name in re.findall(r"Shared library: \[(.*)\]", dynamic):
            if name not in found:
                fits = [path for at in (*own, *places) if machine_of(path := at / name) == machine]
                if not fits:
                    raise Failure(f"{program} needs {name}, which neither the guest nor the host "
                                  "has: name its package in PACKAGES")
                found[name] = fits[0]
                todo.append(fits[0])
    return found
