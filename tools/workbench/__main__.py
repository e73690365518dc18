# SPDX-License-Identifier: GPL-2.0
"""Usage: python3 -m workbench TARGET, with the make variables in the environment."""

import errno
import shutil
import signal
import sys
from collections.abc import Callable

from . import (
    bench,
    check_series,
    deb,
    export,
    fuzz,
    kernel,
    lint,
    oracle,
    portability,
    qemu,
    refresh,
    session,
    stress,
    testing,
    tree,
)
from .process import Failure, disk_full, say
from .settings import Settings, from_environment


def _kernel(settings: Settings) -> None:
    print(kernel.build(settings).image)


def _qemu(settings: Settings) -> None:
    for arch in settings.arches:
        print(qemu.build(settings.on(arch)))


def _all(settings: Settings) -> None:
    _qemu(settings)
    _kernel(settings)


def _tree(settings: Settings) -> None:
    print(tree.linux(settings).path, tree.qemu(settings).path, sep="\n")


def _clean(settings: Settings) -> None:
    """Remove what was built. Work trees stay, since they may hold edits."""
    for marker in settings.out.glob("*/*.synced"):
        for path in marker.parent.iterdir():
            if path.stem != marker.stem:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


TARGETS: dict[str, Callable[[Settings], int | None]] = {
    "all": _all,
    "apply": export.apply,
    "bench": bench.run,
    "check-builds": portability.run,
    "check-series": check_series.run,
    "clean": _clean,
    "deb": deb.run,
    "exec": session.execute,
    "fuzz": fuzz.run,
    "kernel": _kernel,
    "lint": lint.run,
    "oracle": oracle.run,
    "qemu": _qemu,
    "refresh": refresh.run,
    "run": session.demo,
    "series": export.series,
    "shell": session.shell,
    "stress": stress.run,
    "test": testing.run,
    "tree": _tree,
}


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if len(sys.argv) != 2 or sys.argv[1] not in TARGETS:
            raise Failure(f"name one of: {' '.join(TARGETS)}")
        return TARGETS[sys.argv[1]](from_environment()) or 0
    except Failure as error:
        say(f"error: {error}")
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        say(f"error: {disk_full(error.filename) if full else error}")
    except KeyboardInterrupt:
        say("interrupted; the same command resumes")
        return 130
    return 1


sys.exit(main())
