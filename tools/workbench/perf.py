# SPDX-License-Identifier: GPL-2.0
"""Building the perf tool: static for the guests, and with Python for the host."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from . import archive, host, tree
from .process import digest, outdated, output, step
from .settings import JOBS, Settings, ccache_env

SOURCES = ("tools/perf", "tools/lib", "tools/include", "tools/arch", "tools/build")
NOT_SOURCES = (":!tools/perf/Documentation", ":!tools/perf/tests/shell")
# Debian 13's libelf.a (0.192) lacks eu_search_tree_init(), and links with nothing.
STATIC_SUITE = "bookworm"
WITHOUT = (
    "BABELTRACE2", "CAPSTONE", "DEMANGLE", "JEVENTS", "JVMTI", "LIBBPF", "LIBDEBUGINFOD", "LIBDW",
    "LIBLLVM", "LIBNUMA", "LIBPFM4", "LIBTRACEEVENT", "LZMA", "RUST", "SDT", "SHELLCHECK", "SLANG",
    "LIBAUDIT", "LIBBABELTRACE", "LIBCAP", "LIBCRYPTO", "LIBPERL", "LIBUNWIND",
)
LEAN = ("BUILD_BPF_SKEL=0", *(f"NO_{part}=1" for part in WITHOUT),
        # Unpatched, 6.12's jitdump.c uses strlcpy(), which Debian 12's glibc does not declare.
        "CFLAGS_jitdump.o=-include linux/string.h")
# These come after perf's own -O3, and halve the time of the build. At -O1, gcc
# sees uninitialized variables where there are none.
LENIENT = "-Wno-error=maybe-uninitialized"
QUICK = tuple(f"CFLAGS_{part}=-O1 {LENIENT}"
              for part in ("perf", "perf-util", "perf-ui", "perf-bench"))
# Files that only a build with more libraries has.
NEED_MORE = r"python|dlfilters/"


def _command(settings: Settings, top: Path, out: Path, *options: str) -> list[str]:
    cross = settings.arch.cross
    return [
        "make", "-C", f"{top}/tools/perf", "-f", "Makefile.perf", f"O={out}",
        f"ARCH={settings.arch.name}", f"CROSS_COMPILE={cross}", f"CC=ccache {cross}gcc",
        "HOSTCC=ccache gcc", *options,
    ]


def object_of(source: str) -> str:
    """Where a C file of the kernel tree has its object, below the directory of its build."""
    return source.removeprefix("tools/perf/").removesuffix(".c") + ".o"


def objects(
    settings: Settings, top: Path, out: Path, paths: Iterable[str], *options: str
) -> list[Path]:
    """Compile, of these files of the kernel tree top, those that are perf's."""
    host.require(*host.PERF)
    targets = [out / object_of(path) for path in paths
               if re.fullmatch(r"tools/perf/.*\.c", path) and not re.search(NEED_MORE, path)]
    # A single object does not wait for libsymbol to install its header.
    command = _command(settings, top, out, *LEAN, "NO_LIBPYTHON=1",
                       f"EXTRA_CFLAGS=-I{top}/tools/lib", *options)
    step(f"compiling {len(targets)} files of perf in {out.name}",
         [*command, JOBS, *(list(map(str, targets)) or ["prepare"])], out / "build.log",
         env=ccache_env(top.parent))
    return targets


def _make(settings: Settings, name: str, options: list[str]) -> Path:
    source = tree.linux(settings)
    out = settings.kernel_dir / f"perf-{name}"
    command = _command(settings, source.path, out, *options)
    inputs = digest(source.fingerprint(*SOURCES, *NOT_SOURCES), *command,
                    output([f"{settings.arch.cross}gcc", "--version"]))
    with outdated(out / "built", inputs) as due:
        if due:
            step(f"building {'stock ' if settings.stock else ''}perf for {name}",
                 [*command, JOBS], out / "build.log", env=ccache_env(settings.kernel_dir))
    return out / "perf"


def static_options(settings: Settings) -> list[str]:
    """The make variables of a perf that needs no library at run time."""
    # -fPIC is what the host's build needs, and lets ccache share objects with it.
    cflags = "-fPIC"
    # Unpatched, 6.12 would link its dlfilters statically too.
    ldflags = "$(if $(filter %.so,$@),,-static)"
    if settings.arch.cross or host.release() != STATIC_SUITE:
        root = archive.Suite(STATIC_SUITE, settings.arch.debian).unpacked(*host.PERF)
        triplet = f"{settings.arch.gnu}-linux-gnu"
        ldflags += f" -L{root}/usr/lib/{triplet} -L{root}/lib/{triplet}"
    if settings.arch.cross:
        cflags += f" -I{root}/usr/include"
    else:
        host.require(*host.PERF)
    return [*LEAN, "NO_LIBPYTHON=1", f"EXTRA_CFLAGS={cflags}", f"LDFLAGS={ldflags}"]


def build(settings: Settings) -> Path:
    """The static perf of the settings' architecture; the unpatched one under STOCK=1."""
    return _make(settings, settings.arch.name, [*static_options(settings), *QUICK])


def baseline(settings: Settings) -> Path:
    """The unpatched static perf with its own optimization, for benchmarks to compare with."""
    return _make(replace(settings, stock=True), f"{settings.arch.name}-O3",
                 static_options(settings))


def for_host(settings: Settings) -> Path:
    """A perf that runs Python scripts and dlfilters, with its Python module in python/."""
    host.require(*host.HOST_PERF)
    return _make(settings, "host",
                 [*LEAN, "PYTHON=/usr/bin/python3", "EXTRA_CFLAGS=-fPIC", *QUICK])


def files(settings: Settings) -> dict[str, Path | str]:
    """`perf` in the guest, matching its kernel."""
    return {"/bin/perf": build(settings)}


def stock_files(settings: Settings) -> dict[str, Path | str]:
    """`perf-stock` in the guest, whatever its kernel."""
    return {"/bin/perf-stock": build(replace(settings, stock=True))}


def series_files(settings: Settings) -> dict[str, Path | str]:
    """`perf-series` in the guest, whatever its kernel."""
    return {"/bin/perf-series": build(replace(settings, stock=False))}
