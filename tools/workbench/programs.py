# SPDX-License-Identifier: GPL-2.0
"""Building static programs for the guest."""

import shutil
from dataclasses import replace
from pathlib import Path

from . import host, kernel, tree
from .process import digest, locked, outdated, output, step
from .settings import JOBS, ROOT, WORKBENCH, Settings, ccache_env

SELFTESTS = "tools/testing/selftests/perf_events"
CONSUMER = "Documentation/userspace-api/perf_samples/consumer.c"
GUEST = WORKBENCH / "guest"


def for_arch(settings: Settings, sources: list[Path]) -> list[Path]:
    """Leave out x86_* on arm64, and arm64_* on x86-64."""
    other = "arm64_" if settings.arch.name == "x86_64" else "x86_"
    return sorted(source for source in sources if not source.name.startswith(other))


def build(settings: Settings, source: Path, *flags: str) -> Path:
    """Compile one C file. It sees the series' UAPI and the selftests' headers."""
    patched = replace(settings, stock=False)
    include = kernel.headers(patched)
    program = patched.kernel_dir / f"programs-{settings.arch.name}" / source.stem
    headers = [
        *sorted(source.parent.glob("*.h")), *sorted((ROOT / SELFTESTS).glob("*.h")),
        include / "linux/perf_event.h",
    ]
    with outdated(program.with_suffix(".built"), digest(source, *headers, *flags)) as due:
        if due:
            output([
                f"{settings.arch.cross}gcc", "-static", "-pthread", "-O2", "-Wall", "-Werror",
                "-D_GNU_SOURCE=", "-isystem", include,
                "-I", tree.linux(patched).path / SELFTESTS, "-o", program, source, *flags, "-lm",
            ])
    return program


def make_selftests(top: Path, out: Path, include: Path, names: list[str], *args: str) -> None:
    """Run the kselftests' own Makefile in the tree top, against the UAPI headers in include."""
    step(f"building the kselftests in {out.name}",
         ["make", JOBS, "-C", top / SELFTESTS, f"OUTPUT={out}", f"KHDR_INCLUDES=-isystem {include}",
          *args, *(out / name for name in names)],
         out / "selftests.log", env=ccache_env(top.parent))


def selftests(settings: Settings, names: list[str], compat: bool = False) -> list[Path]:
    """Static kselftests; always the series', also for STOCK=1."""
    patched = replace(settings, stock=False)
    arch, cross = settings.arch.name, settings.arch.cross
    if compat:
        host.require(*host.I386)
        arch, cross = "i386", "i686-linux-gnu-"
    include = kernel.headers(patched)
    out = patched.kernel_dir / f"selftests-{arch}"
    if names:
        with locked(out):
            make_selftests(tree.linux(patched).path, out, include, names, f"ARCH={arch}",
                           f"CC={cross}gcc", "USERLDFLAGS=-static")
    return [out / name for name in names]


def module(settings: Settings, name: str) -> Path:
    """Build the kernel module in guest/NAME/ for the settings' kernel."""
    kernel.build(settings)
    out = settings.kernel_dir / f"module-{name}-{kernel.build_dir(settings).name}"
    with locked(out):
        shutil.copytree(GUEST / name, out, dirs_exist_ok=True)
        kernel.make(settings, f"building the module {name}", f"M={out}", "modules")
    return next(out.glob("*.ko"))


def aux_pmu(settings: Settings) -> dict[str, Path]:
    return {"/aux_pmu.ko": module(settings, "aux_pmu")}


def consumer(settings: Settings) -> dict[str, Path]:
    """The manual's example, as a file for the guest."""
    return {"/bin/consumer": build(settings, ROOT / CONSUMER)}
