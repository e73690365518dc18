# SPDX-License-Identifier: GPL-2.0
"""The kselftests as the kernel's documents say to run them: from the tree, and installed.

The installed ones run plainly and the others with their destructive cases, both in a guest.
Neither may leave it changed.
"""

import re
from dataclasses import replace
from pathlib import Path

from .. import build, vm
from ..base.machines import Machine
from ..base.process import step
from ..base.target import JOBS, ROOT, Target
from ..build import kernel, programs
from ..trees import tree

SELFTESTS = Path(programs.SELFTESTS).parent
# What the selftests' Makefiles read of the kernel tree.
NEEDED = ("scripts/subarch.include", "tools/scripts", *(
    f"{SELFTESTS}/{name}" for name in
    ("Makefile", "lib.mk", "kselftest", "kselftest.h", "kselftest_harness.h", "perf_events")
))
TOOLS = ("make", "bash", "coreutils")
SCRIPT = f"""
state() {{
	# To a tenth of a second: setting a clock back takes some microseconds.
	grep -w offset /proc/timer_list | sed 's/[0-9]\\{{8\\}} nsecs//' | sort -u
	cat /proc/sys/kernel/perf_* /sys/devices/system/cpu/online
	find /sys/fs/cgroup -type d
}}
unchanged() {{
	if state | diff before -; then echo '# unchanged'; fi
}}
state >before
echo '# installed'
/installed/run_kselftest.sh -c perf_events
unchanged
echo '# run_tests'
touch /out/kselftest/perf_events/*
make -s -C /linux/{programs.SELFTESTS} OUTPUT=/out/kselftest/perf_events run_destructive_tests
unchanged
"""


def check(target: Target, machine: Machine) -> str:
    top, out = tree.linux(target).path, target.dir / "kselftest"
    (out / "build").mkdir(parents=True, exist_ok=True)
    step("installing the kselftests",
         ["make", JOBS, "-C", top / SELFTESTS, "TARGETS=perf_events", f"O={out}/build",
          f"KHDR_INCLUDES=-isystem {kernel.headers(target)}", "USERLDFLAGS=-static",
          f"INSTALL_PATH={out}/installed", "install"], out / "build.log")
    files = {"/installed": out / "installed", "/out": out / "build",
             **{f"/linux/{path}": top / path for path in NEEDED}}
    job = vm.Job("kselftest", SCRIPT, files, memory=2048)
    # The tests of block lengths and of idle time need ICOUNT.
    text = vm.boot(build.image(target, TOOLS), replace(machine, icount=True), job).checked()
    (out / "run.log").write_text(text)

    ours = programs.for_arch(target, list((ROOT / programs.SELFTESTS).glob("*_test.c")))
    faults = []
    for way, part in zip(("installed", "run_tests"), text.split("# run_tests\n"), strict=True):
        passed = re.findall(r"^ok \d+ selftests: perf_events: (\w+)$", part, re.MULTILINE)
        faults += [f"{way}: {test.stem} did not pass" for test in ours if test.stem not in passed]
        if "# unchanged" not in part:
            faults.append(f"{way}: the guest was left changed")
        if ("PERF_TEST_DESTRUCTIVE" in part) != (way == "installed"):
            faults.append(f"{way}: the wrong cases were skipped as destructive")
    return "".join(f"{fault}; see {out / 'run.log'}\n" for fault in faults)
