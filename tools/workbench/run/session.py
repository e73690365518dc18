# SPDX-License-Identifier: GPL-2.0
"""`make run`, `exec`, `shell` and `selfcheck`: a guest whose output is the result."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path

from .. import build, vm
from ..base.debian import system
from ..base.process import Failure, say
from ..build import perf, programs, qemu, selfcheck
from ..options import Options
from . import program

HERE = Path(__file__).parent


def _say_where(options: Options) -> str:
    where = "QEMU's models, not on silicon" if options.machine.is_model else "this CPU, under KVM"
    return f'echo; echo "Linux $(uname -r) on {where}."'


def _status(result: vm.Result) -> int:
    if result.problems:
        say("\n".join([*result.problems, f"the console's log is {result.log}"]))
    return 1 if result.status is None else result.status or int(bool(result.problems))


def _run(options: Options, job: vm.Job, with_perf: bool) -> int:
    """The job's script has PROG and ARGS, if there are any, as its parameters."""
    target, given = options.target, options.given
    share, args, path = given.path("SHARE"), given.words("ARGS"), given.path("PROG")
    if share and not share.is_dir():
        raise Failure(f"SHARE={share} is not a directory")
    packages = (*given.words("PACKAGES"), *perf.RUNTIME * with_perf)
    found = program.Program([], {}, packages)
    if path:
        found = program.find(program.Guest(target, packages, with_perf), given["PROG"], path)
    if found.packages:
        # An unknown package is reported before anything is built.
        system(target, found.packages)
    job = replace(
        job, script=f"set -- {shlex.join([*found.command, *args])}\n{job.script}", share=share,
        files={**(perf.files(target) if with_perf else {}), **job.files, **found.files},
    )
    return _status(vm.boot(build.image(target, found.packages), options.machine, job))


def _demo(options: Options) -> vm.Job:
    sources = programs.for_arch(options.target, list((HERE / "demo").glob("*.c")))
    # Those for both architectures come first.
    sources.sort(key=lambda source: source.name.startswith(("x86_", "arm64_")))
    files = {f"/demo/{source.stem}": programs.build(options.target, source) for source in sources}
    script = "set -e\n" + "".join(f"echo; {name}\n" for name in files)
    return vm.Job("run", script + _say_where(options), files, echo=vm.passthrough)


def run(options: Options) -> int:
    if "PROG" not in options.given:
        with qemu.meanwhile(options.target):
            return _run(options, _demo(options), with_perf=False)
    files = {f"/.workbench/{name}": HERE / name for name in ("profile.sh", "summary.py")}
    files["/.workbench/workbench/base/script.py"] = HERE.parent / "base/script.py"
    script = f'/.workbench/profile.sh "$@"\nstatus=$?\n{_say_where(options)}\nexit $status'
    return _run(options, vm.Job("run", script, files, silence=None, echo=vm.passthrough), True)


def execute(options: Options) -> int:
    if "PROG" not in options.given:
        raise Failure("name the program to run: make exec PROG=file [ARGS=...]")
    job = vm.Job("exec", 'exec "$@"', silence=None, echo=vm.passthrough)
    return _run(options, job, options.given.flag("PERF", "1"))


def self_check(options: Options) -> int:
    """Build the archive. Under KVM, run it too, and leave the report beside it."""
    archive, status = selfcheck.archive(options.target), 0
    if not options.machine.is_model:
        job = vm.Job("selfcheck", "/selfcheck/selfcheck", echo=vm.passthrough, share=archive.parent,
                     files={"/selfcheck": selfcheck.folder(options.target)})
        status = _status(vm.boot(build.image(options.target), options.machine, job))
        say(f"The report is in {archive.parent}.")
    print(archive)
    return status


def shell(options: Options) -> int:
    console = f"/dev/{options.target.arch.console}"
    script = (
        f'[ $# = 0 ] || echo "The program is: $*" >{console}\n'
        f"echo 'Leave with exit or Ctrl-D.' >{console}\n"
        f"setsid sh -c 'exec sh -i <{console} >{console} 2>&1'"
    )
    if not sys.stdin.isatty():
        raise Failure("make shell needs a terminal; to run a script, use make exec PROG=script")
    job = vm.Job("shell", script, silence=None, interactive=True)
    return _run(options, job, options.given.flag("PERF", "1"))
