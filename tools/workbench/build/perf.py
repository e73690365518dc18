# SPDX-License-Identifier: GPL-2.0
"""Building the perf tool with what Debian's has, against Debian's libraries for the guest."""

import functools
import re
import shlex
import shutil
from collections.abc import Iterable
from pathlib import Path

from ..base import debian, packages
from ..base.image import Files
from ..base.process import Failure, digest, outdated, output, step, write_if_changed
from ..base.target import JOBS, Target, ccache_env
from ..trees import tree
from . import libraries

SOURCES = ("tools/perf", "tools/lib", "tools/include", "tools/arch", "tools/build")
LIBRARIES = (
    "libbabeltrace-dev", "libbabeltrace2-dev", "libc6-dev", "libcap-dev", "libdebuginfod-dev",
    "libdw-dev", "liblzma-dev", "libnuma-dev", "libopencsd-dev", "libperl-dev", "libpfm4-dev",
    "libpython3-dev", "libslang2-dev", "libssl-dev", "libtraceevent-dev", "libunwind-dev",
    "libzstd-dev", "systemtap-sdt-dev",
)
# What perf runs or reads in a guest: its scripts' shell, objdump and addr2line, man, terminals
# and Python's library.
RUNTIME = ("bash", "binutils", "mandoc", "ncurses-base", "python3")
# perf's build goes on without a library that it cannot use, but ours must not.
FEATURES = ("CXX_DEMANGLE", "LIBBPF", "LIBDW|DWARF", "LIBOPENCSD", "LIBPERL", "LIBPFM4",
            "LIBPYTHON", "LIBTRACEEVENT", "LZMA", "NUMA", "PERF_BPF_SKEL", "SLANG", "ZSTD")
# Debian's perf has none of these either. libcrypto's licence does not go with perf's.
WITHOUT = ("CAPSTONE", "JVMTI", "LIBAUDIT", "LIBCRYPTO", "LIBLLVM", "RUST", "SHELLCHECK")
# Unpatched, 6.12's jitdump.c uses strlcpy(), which Debian 12's glibc does not declare.
COMMON = (*(f"NO_{part}=1" for part in WITHOUT), "CFLAGS_jitdump.o=-include linux/string.h")
# perf's own options for asciidoctor include two that only asciidoc has.
MAN_PAGES = ("USE_ASCIIDOCTOR=1", "ASCIIDOC_EXTRA=-a compat-mode -I. -rasciidoctor-extensions "
             "-a mansource=perf -a manmanual=perf -a HAVE_LIBPFM=1")
# For compilers that have no libraries beside them.
LEAN = ("BUILD_BPF_SKEL=0", *(f"NO_{part}=1" for part in (
    "BABELTRACE2", "DEMANGLE", "JEVENTS", "LIBBABELTRACE", "LIBBPF", "LIBCAP", "LIBDEBUGINFOD",
    "LIBDW", "LIBNUMA", "LIBPERL", "LIBPFM4", "LIBPYTHON", "LIBTRACEEVENT", "LIBUNWIND", "LZMA",
    "SDT", "SLANG",
)))
NOT_LEAN = r"python|dlfilters/|bpf|libdw|trace-event|builtin-trace|/ui/(browsers|tui)/|pmu-events/"
# These come after perf's own -O3, and halve the time of the build. At -O1, gcc
# sees uninitialized variables where there are none. Some tests' workloads need their -O0.
QUICK = tuple(f"CFLAGS_{part}=$(if $(filter -O0,$(CFLAGS_$(basetarget).o)),,-O1) "
              "-Wno-error=maybe-uninitialized"
              for part in ("perf", "perf-util", "perf-ui", "perf-bench", "perf-test"))


def _command(target: Target, top: Path, out: Path, *options: str) -> list[str]:
    cross = target.arch.cross
    return [
        "make", "-C", f"{top}/tools/perf", "-f", "Makefile.perf", f"O={out}",
        f"ARCH={target.arch.name}", f"CROSS_COMPILE={cross}", f"CC=ccache {cross}gcc",
        "HOSTCC=ccache gcc", *options,
    ]


def object_of(source: str) -> str:
    """Where a C file of the kernel tree has its object, below the directory of its build."""
    return source.removeprefix("tools/perf/").removesuffix(".c") + ".o"


def objects(
    target: Target, top: Path, out: Path, paths: Iterable[str], *options: str
) -> list[Path]:
    """Compile, of these files of the kernel tree top, perf's that need no optional library."""
    packages.require("libzstd-dev")
    left_out = NOT_LEAN + "|symbol-elf" * ("NO_LIBELF=1" in options)
    wanted = [out / object_of(path) for path in paths
              if re.fullmatch(r"tools/perf/.*\.c", path) and not re.search(left_out, path)]
    # A single object does not wait for libsymbol to install its header.
    command = _command(target, top, out, *COMMON, *LEAN, f"EXTRA_CFLAGS=-I{top}/tools/lib",
                       *options)
    step(f"compiling {len(wanted)} files of perf in {out.name}",
         [*command, JOBS, *(list(map(str, wanted)) or ["prepare"])], out / "build.log",
         env=ccache_env(top.parent))
    return wanted


def library_dir(target: Target) -> Path:
    """Where the libraries that perf links with are, three levels below their root."""
    return debian.for_guests(target.arch.debian).root(*LIBRARIES) / "usr/lib" / target.arch.triplet


def full_options(target: Target) -> list[str]:
    """The make variables of a perf with every feature of Debian's, at Debian's paths."""
    packages.require(*packages.PERF)
    libs, cross = library_dir(target), target.arch.cross
    root = libs.parents[2]
    python = next(root.glob("usr/include/python3*"))
    flags = f"--sysroot={root} -isystem {python}"
    return [
        *COMMON, "CORESIGHT=1", "LIBPERL=1", "prefix=/usr", "perfexecdir=lib/perf-core",
        "tipdir=share/doc/linux-perf",
        f"CC=ccache {cross}gcc {flags}", f"CXX=ccache {cross}g++ {flags}",
        f"LDFLAGS=-Wl,-rpath-link={libs}", "PKG_CONFIG=pkg-config",
        f"PKG_CONFIG_LIBDIR={libs}/pkgconfig:{root}/usr/share/pkgconfig",
        f"PKG_CONFIG_SYSROOT_DIR={root}",
        # The host's interpreters would describe the host's libraries.
        "PYTHON=/usr/bin/python3", f"PYTHON_CONFIG={root}/usr/bin/{libs.name}-python3-config",
        f"PYTHON_EMBED_CCOPTS=-I{python}", f"PYTHON_EMBED_LDOPTS=-l{python.name}",
        "PYTHON_EXTENSION_SUFFIX=.so", "SETUPTOOLS_EXT_SUFFIX=.so",
        f"PERL_EMBED_CCOPTS=-D_REENTRANT -isystem {max(libs.glob('perl/*/CORE'))}",
        "PERL_EMBED_LDOPTS=-Wl,-E -lperl",
    ]


def _make(target: Target, name: str, *options: str) -> Path:
    source = tree.linux(target)
    out = target.dir / f"perf-{name}"
    command = _command(target, source.path, out, *full_options(target), *options)
    inputs = digest(source.fingerprint(*SOURCES, ":!tools/perf/Documentation/*-*"), *command,
                    output([f"{target.arch.cross}gcc", "--version"]))
    with outdated(out / "built", inputs) as due:
        if due:
            shutil.rmtree(out / "root", ignore_errors=True)
            step(f"building {'stock ' if target.is_stock else ''}perf for {name}",
                 [*command, JOBS, f"DESTDIR={out}/root", "install-bin"], out / "build.log",
                 env=ccache_env(target.dir))
            detected = (out / ".config-detected").read_text()
            if lacks := [f for f in FEATURES if not re.search(f"CONFIG_({f})=y", detected)]:
                raise Failure(f"perf was built without {', '.join(lacks)}: see {out}/build.log")
    return out


@functools.cache
def build(target: Target) -> Path:
    """The directory with perf, its Python module in python/, and what it installs in root/."""
    return _make(target, target.arch.name, *QUICK)


def baseline(target: Target) -> Path:
    """The unpatched perf with its own optimization, for benchmarks to compare with."""
    return _make(target.stock(), f"{target.arch.name}-O3")


@functools.cache
def alone(target: Target, name: str, built: Path) -> Files:
    """One more perf for a guest that has the RUNTIME packages: the program and its libraries."""
    needed = libraries.needed(built / "perf", [library_dir(target)])
    has = debian.system(target, RUNTIME) / "usr/lib" / target.arch.triplet
    return {f"/usr/bin/{name}": built / "perf",
            **{f"/usr/lib/{has.name}/{lib}": path for lib, path in needed.items()
               if not (has / lib).exists()}}


def _manual(target: Target) -> Path:
    source, out = tree.linux(target), target.dir / "perf-manual"
    with outdated(out / "built", source.fingerprint("tools/perf/Documentation")) as due:
        if due:
            step("building perf's man pages",
                 ["make", JOBS, "-C", source.path / "tools/perf/Documentation", f"O={out}",
                  *MAN_PAGES, f"mandir={out}/man", "install-man"], out / "build.log",
                 env={"KBUILD_BUILD_TIMESTAMP": "now"})
    return out / "man"


@functools.cache
def files(target: Target) -> Files:
    """perf as it is installed, for a guest that has the RUNTIME packages."""
    built = build(target)
    return {**alone(target, "perf", built),
            **{f"/{path}": built / "root" / path for path in ("usr/lib/perf-core", "usr/share")},
            "/usr/share/man": _manual(target),
            "/usr/bin/man": '#!/bin/sh\nexec mman "$@"\n',
            "/usr/lib/python3/dist-packages/perf.so": built / "python/perf.so"}


def on_host(target: Target, program: str = "perf") -> Path:
    """A script that runs the x86-64 guest's perf, or its python3, on the host."""
    target = target.on("x86_64")
    built, libs = build(target), library_dir(target)
    root = debian.system(target, RUNTIME)
    command = shlex.join(map(str, [
        libs / "ld-linux-x86-64.so.2", "--library-path", libs,
        # perf puts its own directory first on the PATH of its scripts.
        *["--argv0", built / "host/perf"] * (program == "perf"),
        built / "perf" if program == "perf" else root / "usr/bin" / program,
    ]))
    script = built / "host" / program
    write_if_changed(script, (
        f"#!/bin/sh\nexport PYTHONHOME={root}/usr PYTHONPATH={built}/python "
        f'PERF_EXEC_PATH={built}/root/usr/lib/perf-core\nexec {command} "$@"\n'
    ).encode())
    script.chmod(0o755)
    return script


def debians() -> list[str]:
    """The command of Debian's own perf, on the host."""
    root = debian.for_guests("amd64").root("linux-perf")
    libs = root / "usr/lib/x86_64-linux-gnu"
    return list(map(str, [libs / "ld-linux-x86-64.so.2", "--library-path", libs,
                          root / "usr/bin/perf"]))
