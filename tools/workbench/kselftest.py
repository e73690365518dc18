# SPDX-License-Identifier: GPL-2.0
"""The kselftests as the kernel's documents say to run them: from the tree, and installed.

They step the clock and unplug CPUs, so even `make run_tests` runs in a guest.
"""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from . import guest, kernel, programs, tree
from .process import output, step
from .settings import JOBS, ROOT, Settings

SELFTESTS = Path(programs.SELFTESTS).parent
# What the selftests' Makefiles read of the kernel tree.
NEEDED = ("scripts/subarch.include", "tools/scripts", *(
    f"{SELFTESTS}/{name}" for name in
    ("Makefile", "lib.mk", "kselftest", "kselftest.h", "kselftest_harness.h", "perf_events")
))
TOOLS = ("make", "bash", "timeout")
# The runner reopens /dev/stdout, which has to be a pipe for that.
SCRIPT = f"""
ln -s /proc/self/fd/1 /dev/stdout
echo '# installed'
/installed/run_kselftest.sh -c perf_events | cat
echo '# run_tests'
touch /out/kselftest/perf_events/*
make -s -C /linux/{SELFTESTS} TARGETS=perf_events O=/out run_tests | cat
"""


def _host_tools() -> dict[str, Path]:
    """GNU tools that busybox lacks, with their libraries."""
    files = {}
    for name in TOOLS:
        program = shutil.which(name, path="/usr/bin:/bin") or name
        files[f"/{'usr/bin' if name == 'timeout' else 'bin'}/{name}"] = Path(program)
        files |= {lib: Path(lib) for lib in re.findall(r"/\S+", output(["ldd", program]))}
    return files


def check(settings: Settings) -> str:
    # The tests of block lengths and of idle time need ICOUNT.
    settings = replace(settings.on("x86_64"), icount=True)
    top, out = tree.linux(settings).path, settings.kernel_dir / "kselftest"
    (out / "build").mkdir(parents=True, exist_ok=True)
    step("installing the kselftests",
         ["make", JOBS, "-C", top / SELFTESTS, "TARGETS=perf_events", f"O={out}/build",
          f"KHDR_INCLUDES=-isystem {kernel.headers(settings)}", "USERLDFLAGS=-static",
          f"INSTALL_PATH={out}/installed", "install"], out / "build.log")
    files = {"/installed": out / "installed", "/out": out / "build", **_host_tools(),
             **{f"/linux/{path}": top / path for path in NEEDED}}
    job = guest.Job("kselftest", SCRIPT, files, memory="2G")
    text = guest.run(settings, job).checked()
    (out / "run.log").write_text(text)

    ours = programs.for_arch(settings, list((ROOT / programs.SELFTESTS).glob("*_test.c")))
    return "".join(
        f"{way}: {source.stem} did not pass; see {out / 'run.log'}\n"
        for way, part in zip(("installed", "run_tests"), text.split("# run_tests\n"), strict=True)
        for source in ours
        if not re.search(rf"^ok \d+ selftests: perf_events: {source.stem}$", part, re.MULTILINE)
    )
