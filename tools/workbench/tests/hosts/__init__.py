# SPDX-License-Identifier: GPL-2.0
"""The series where real machines differ from the models: under KVM, on PREEMPT_RT, and so on."""

from collections.abc import Iterator
from pathlib import Path

from ... import build, vm
from ...base import tap
from ...base.image import Files
from ...base.machines import Machine
from ...base.target import ROOT, WORKBENCH, Target
from ...build import libraries, programs, selfcheck


def files(target: Target) -> Files:
    """What a guest needs to boot one of its own, with the workbench's code."""
    image = build.image(target)
    needed = libraries.needed(image.qemu, [Path("/usr/lib") / target.arch.triplet])
    demos = programs.for_arch(target, sorted(WORKBENCH.glob("run/demo/*.c")))
    return {
        "/nested.py": Path(__file__).with_name("guest_nested.py"),
        **{f"/checkout/{name}": ROOT / name
           for name in ("VERSION", "tools/series/sources.toml", "tools/workbench")},
        "/image/qemu": image.qemu, "/image/firmware": image.firmware, "/image/kernel": image.kernel,
        **{f"/image/lib/{name}": path for name, path in needed.items()},
        **{f"/image/files{name}": content for name, content in image.files.items()},
        **{f"/image/demo/{source.stem}": programs.build(target, source) for source in demos},
        "/image/selfcheck": selfcheck.folder(target),
    }


def selfcheck_on_stock(target: Target, machine: Machine) -> Iterator[tap.Case]:
    job = vm.Job("selfcheck", "/selfcheck/selfcheck", {"/selfcheck": selfcheck.folder(target)})
    result = vm.boot(build.image(target.stock()), machine, job)
    said = result.stdout.endswith("This kernel lacks the series.\n")
    yield tap.judged("exits_with_2", result.status == 2 and said, result.stdout)
