# SPDX-License-Identifier: GPL-2.0
"""`make libperf`: the patched UAPI headers and libperf under one prefix, for pkg-config."""

import shutil
from pathlib import Path

from ..base.process import outdated, step
from ..base.target import JOBS, Target, ccache_env
from ..trees import tree
from . import kernel


def install(target: Target) -> Path:
    """Returns the prefix."""
    source, cross = tree.linux(target), target.arch.cross
    out = target.dir / f"libperf-{target.arch.name}"
    prefix = out / "prefix"
    with outdated(out / "built", source.fingerprint("tools/lib", "*/uapi/*")) as due:
        if due:
            shutil.rmtree(prefix, ignore_errors=True)
            shutil.copytree(kernel.headers(target), prefix / "include",
                            ignore=shutil.ignore_patterns(".*"))
            step("building libperf",
                 ["make", JOBS, "-C", source.path / "tools/lib/perf", f"O={out}",
                  f"ARCH={target.arch.name}", f"CROSS_COMPILE={cross}", f"CC=ccache {cross}gcc",
                  "EXTRA_CFLAGS=-O2", f"prefix={prefix}", "libdir_relative=lib",
                  "install_lib", "install_headers", "install_pkgconfig"],
                 out / "build.log", env=ccache_env(target.dir))
            # The archive lacks what it needs of libapi. A program then needs no search path.
            (prefix / "lib/libperf.a").unlink()
            pc = prefix / "lib/pkgconfig/libperf.pc"
            pc.write_text(pc.read_text().replace("-lperf", "-Wl,-rpath,${libdir} -lperf"))
    return prefix
