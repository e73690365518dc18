# SPDX-License-Identifier: GPL-2.0
"""Building the perf tool: static for the guests, and with Python for the host."""

from dataclasses import replace
from pathlib import Path

from . import archive, host, tree
from .process import digest, outdated, output, step
from .settings import JOBS, Settings, ccache_env

SOURCES = ("tools/perf", "tools/lib", "tools/include", "tools/arch", "tools/build")
NOT_SOURCES = (":!tools/perf/Documentation", ":!tools/perf/tests/shell")
LIBRARIES = ("libelf-dev", "zlib1g-dev", "libzstd-dev")
WITHOUT = (
    "BABELTRACE2", "CAPSTONE", "DEMANGLE", "JEVENTS", "JVMTI", "LIBBPF", "LIBDEBUGINFOD", "LIBDW",
    "LIBLLVM", "LIBNUMA", "LIBPFM4", "LIBTRACEEVENT", "LZMA", "RUST", "SDT", "SHELLCHECK", "SLANG",
)
# These come after perf's own -O3, and halve the time of the build. At -O1, gcc
# sees uninitialized variables where there are none.
LENIENT = "-Wno-error=maybe-uninitialized"
QUICK = tuple(f"CFLAGS_{part}=-O1 {LENIENT}"
              for part in ("perf", "perf-util", "perf-ui", "perf-bench"))


def _make(settings: Settings, name: str, options: list[str], targets: tuple[str, ...] = ()) -> Path:
    source = tree.linux(settings)
    out = settings.kernel_dir / f"perf-{name}"
    cross = settings.arch.cross
    command: list[str | Path] = [
        "make", "-C", source.path / "tools/perf", "-f", "Makefile.perf", f"O={out}",
        f"ARCH={settings.arch.name}", f"CROSS_COMPILE={cross}", f"CC=ccache {cross}gcc",
        "HOSTCC=ccache gcc", "BUILD_BPF_SKEL=0", *(f"NO_{part}=1" for part in WITHOUT), *options,
        *targets,
    ]
    inputs = digest(source.fingerprint(*SOURCES, *NOT_SOURCES), *map(str, command),
                    output([f"{cross}gcc", "--version"]))
    with outdated(out / "built", inputs) as due:
        if due:
            step(f"building {'stock ' if settings.stock else ''}perf for {name}",
                 [*command, JOBS], out / "build.log",
                 env=ccache_env(settings.kernel_dir) | {"CCACHE_IGNOREOPTIONS": LENIENT})
    return out / "perf"


def build(settings: Settings) -> Path:
    """The static perf of the settings' architecture; the unpatched one under STOCK=1."""
    # -fPIC is what the host's build needs, and lets ccache share objects with it.
    cflags, ldflags = "-fPIC", "-static"
    if settings.arch.cross:
        root = archive.sysroot(settings.arch.debian, *LIBRARIES)
        triplet = f"{settings.arch.gnu}-linux-gnu"
        cflags += f" -I{root}/usr/include"
        ldflags += f" -L{root}/usr/lib/{triplet} -L{root}/lib/{triplet}"
    else:
        host.require(*LIBRARIES)
    # The cost of decoding SPE with stock perf is a benchmark's baseline: keep its flags.
    speed = () if settings.stock and settings.arch.name == "arm64" else QUICK
    return _make(settings, settings.arch.name,
                 ["NO_LIBPYTHON=1", f"EXTRA_CFLAGS={cflags}", f"LDFLAGS={ldflags}", *speed])


def for_host(settings: Settings) -> Path:
    """A perf that runs Python scripts and dlfilters, with its Python module in python/."""
    host.require(*LIBRARIES, "python3-dev")
    return _make(settings, "host", ["PYTHON=/usr/bin/python3", "EXTRA_CFLAGS=-fPIC", *QUICK])


def files(settings: Settings) -> dict[str, Path | str]:
    """`perf` in the guest, matching its kernel."""
    return {"/bin/perf": build(settings)}


def stock_files(settings: Settings) -> dict[str, Path | str]:
    """`perf-stock` in the guest, whatever its kernel."""
    return {"/bin/perf-stock": build(replace(settings, stock=True))}


def series_files(settings: Settings) -> dict[str, Path | str]:
    """`perf-series` in the guest, whatever its kernel."""
    return {"/bin/perf-series": build(replace(settings, stock=False))}
