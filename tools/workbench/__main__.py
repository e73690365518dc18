# SPDX-License-Identifier: GPL-2.0
"""Usage: python3 -m workbench TARGET, with the make variables in the environment."""

import errno
import shutil
import signal
import sys
from collections.abc import Callable

from . import bench, vm
from .base.process import Failure, disk_full, say
from .build import kernel, libperf, perf, qemu
from .checks import builds, lint, series
from .options import Options, from_environment
from .run import session
from .ship import deb, export
from .tests import coverage, distro, fuzz, runner
from .tests.simd import oracle
from .tests.simd.oracle import arm64_rules
from .tests.stress import storms
from .trees import refresh, tree


def _kernel(options: Options) -> None:
    print(kernel.build(options.target).image)


def _qemu(options: Options) -> None:
    for arch in options.arches:
        print(qemu.build(options.target.on(arch)))


def _libperf(options: Options) -> None:
    print(f"export PKG_CONFIG_PATH={libperf.install(options.target)}/lib/pkgconfig")


def _all(options: Options) -> None:
    _qemu(options)
    _kernel(options)


def _tree(options: Options) -> None:
    print(tree.linux(options.target).path, tree.qemu(options.target).path, sep="\n")


def _refresh(options: Options) -> None:
    refresh.run(options.target, options.given.get("PATCH", "").removesuffix(".patch") or None)


def _clean(options: Options) -> None:
    """Remove what was built. Work trees stay, since they may hold edits."""
    for marker in options.target.out.glob("*/*.synced"):
        for path in marker.parent.iterdir():
            if path.stem != marker.stem:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


TARGETS: dict[str, Callable[[Options], int | None]] = {
    "all": _all,
    "apply": lambda options: export.apply(options.target),
    "bench": bench.run,
    "check-builds": builds.run,
    "check-series": series.run,
    "clean": _clean,
    "coverage": coverage.run,
    "deb": deb.run,
    "exec": session.execute,
    "fuzz": fuzz.run,
    "kernel": _kernel,
    "libperf": _libperf,
    "lint": lint.run,
    "oracle": oracle.run,
    "perf": lambda options: print(perf.on_host(options.target)),
    "qemu": _qemu,
    "refresh": _refresh,
    "run": session.run,
    "selfcheck": session.self_check,
    "series": lambda options: export.series(options.target),
    "shell": session.shell,
    "simd-rules": lambda options: arm64_rules.write(options.target),
    "stress": storms.run,
    "test": runner.run,
    "test-all": lambda options: runner.run(options, everywhere=True),
    "test-distro": distro.run,
    "tree": _tree,
}
# What ACCEL=kvm applies to. The tests and benchmarks have the models' answers.
ON_HOST = ("run", "exec", "shell", "selfcheck")


def _check_host(target: str) -> None:
    if target not in ON_HOST:
        raise Failure(f"ACCEL=kvm is for these targets: {', '.join(ON_HOST)}")
    vm.kvm.require()
    if why := vm.kvm.why_no_pmu():
        if target == "run":
            raise Failure(f"make run samples cycles, but the guest would have no PMU: {why}")
        say(f"The guest has no PMU, and so only software events: {why}.")


def main() -> int:
    # An exception ends the emulator too. Under nohup, SIGHUP stays ignored.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        if len(sys.argv) != 2 or sys.argv[1] not in TARGETS:
            raise Failure(f"name one of: {' '.join(TARGETS)}")
        options = from_environment()
        if not options.machine.is_model:
            _check_host(sys.argv[1])
        # An unknown topic is refused before anything is fetched.
        if options.target.topics:
            tree.linux_series(options.target.patched()).applied_topics()
        return TARGETS[sys.argv[1]](options) or 0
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
