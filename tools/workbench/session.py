# SPDX-License-Identifier: GPL-2.0
"""`make run`, `make exec` and `make shell`: a guest whose output is the result."""

import shlex
import sys
from pathlib import Path

from . import guest, perf, programs
from .process import Failure, output, say
from .settings import Settings

ELF_MACHINES = {"x86_64": (3, 62), "arm64": (40, 183)}
MAX_PROG_BYTES = 256 << 20


def _run(settings: Settings, job: guest.Job) -> int:
    result = guest.run(settings, job)
    if result.problems:
        say("\n".join([*result.problems, f"the console's log is {result.log}"]))
    return 1 if result.status is None else result.status or int(bool(result.problems))


def demo(settings: Settings) -> int:
    sources = programs.for_arch(settings, list((programs.GUEST / "demo").glob("*.c")))
    # Those for both architectures come first.
    sources.sort(key=lambda source: source.name.startswith(("x86_", "arm64_")))
    files = {f"/demo/{source.stem}": programs.build(settings, source) for source in sources}
    script = "set -e\n" + "".join(f"echo; {name}\n" for name in files)
    script += "echo; echo \"Linux $(uname -r) on QEMU's models, not on silicon.\""
    return _run(settings, guest.Job("run", script, files, echo=guest.passthrough))


def _program(settings: Settings) -> Path:
    if "PROG" not in settings.variables:
        raise Failure("name the program to run: make exec PROG=file [ARGS=...]")
    program = Path(settings.variables["PROG"]).expanduser().absolute()
    if not program.is_file():
        raise Failure(f"PROG={program} is not a file")
    if program.stat().st_size > MAX_PROG_BYTES:
        raise Failure(f"PROG={program} is over the limit of {MAX_PROG_BYTES >> 20} MiB")
    with program.open("rb") as file:
        head = file.read(20)
    if head.startswith(b"#!"):
        return program
    if not head.startswith(b"\x7fELF"):
        raise Failure(f"PROG={program} is neither an ELF program nor a #! script")
    if int.from_bytes(head[18:], "little") not in ELF_MACHINES[settings.arch.name]:
        raise Failure(f"PROG={program} is not built for ARCH={settings.arch.name}")
    if "INTERP" in output(["readelf", "--program-headers", program]):
        raise Failure(f"PROG={program} is linked dynamically; link it with -static")
    return program


def _tools(settings: Settings) -> dict[str, Path | str]:
    return perf.files(settings) if settings.number("PERF", 1, 0, 1) else {}


def execute(settings: Settings) -> int:
    program = _program(settings)
    try:
        args = shlex.split(settings.variables.get("ARGS", ""))
    except ValueError as error:
        raise Failure(f"ARGS: {str(error).lower()}") from error
    path = f"/prog/{program.name}"
    job = guest.Job("exec", f"exec {shlex.join([path, *args])}", _tools(settings) | {path: program},
                    silence=None, echo=guest.passthrough)
    return _run(settings, job)


def shell(settings: Settings) -> int:
    console = f"/dev/{settings.arch.console}"
    script = (
        f"echo 'Leave with exit or Ctrl-D.' >{console}\n"
        f"setsid sh -c 'exec sh -i <{console} >{console} 2>&1'"
    )
    if not sys.stdin.isatty():
        raise Failure("make shell needs a terminal; to run a script, use make exec PROG=script")
    job = guest.Job("shell", script, _tools(settings), silence=None, interactive=True)
    return _run(settings, job)
