# SPDX-License-Identifier: GPL-2.0
"""In the guest: 50 containers, two at a time, across a step of the clock and a suspend.

Each has an overlay of its own with Debian's Python, whose trampolines name a function
after it. All are gone by the time of the report.
"""

import glob
import os
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from workbench.tests.guest import check, is_within, sh

CONTAINERS = 50
SLACK = 0.002
APP = """
import time, zlib
data = bytes(1 << 21)
def work_{n}():
    end = time.thread_time() + 0.2
    while time.thread_time() < end: zlib.adler32(data)
first = time.time(), time.monotonic()
work_{n}()
print({n}, *first, time.time(), time.monotonic())
"""
START = """mount -t tmpfs none /app && cd /app && mkdir upper work root &&
mount -t overlay -o lowerdir=/box,upperdir=upper,workdir=work none root && mkdir root/tmp &&
exec chroot root "$0" --library-path "${0%/*}" /usr/bin/python3 -I -S -X perf -c "$1"
"""


def suspend() -> None:
    """A task that will not freeze makes it fail. On arm64 the clocks run on meanwhile."""
    command = "cd /sys/class/rtc/rtc0; echo 0 >wakealarm; echo +4 >wakealarm; suspend-guest"
    if all(subprocess.run(command, shell=True, check=False).returncode for _ in range(5)):
        sys.exit("failed: the machine does not suspend")


def container(n: int) -> None:
    (loader,) = glob.glob("/box/usr/lib/*/ld-linux*")
    if n == CONTAINERS // 3:
        time.clock_settime(time.CLOCK_REALTIME, time.time() - 7)
    if n == CONTAINERS * 2 // 3:
        suspend()
    subprocess.run(["unshare", "-pfm", "sh", "-c", START, loader.removeprefix("/box"),
                    APP.format(n=n)], check=True)


def main() -> None:
    os.makedirs("/app", exist_ok=True)
    # A trampoline has no unwind table, and on x86-64 Debian keeps no frame pointer.
    stacks = "lbr" if os.uname().machine == "x86_64" else "fp"
    log = sh("perf record -o perf.data -q --no-bpf-event --clock-records --sample-tgid "
             f"--sample-task-id -e cycles -c 15000000 --call-graph {stacks} -- "
             f"python3 {__file__} run")
    lines = {int(n): list(map(float, times)) for n, *times in map(str.split, log.splitlines())}
    check(len(lines) == CONTAINERS and not glob.glob("/app/*") + glob.glob("/tmp/perf-*"),
          f"{len(lines)} containers have run and gone")

    table = sh("perf report --stdio --no-children -g none --ns-tgid 1 --sort pid_ns_id")
    check(len(re.findall(r"(?m)^ +[\d.]+% ", table)) == CONTAINERS, "the report has them all")

    samples = defaultdict(list)
    text = sh("perf script --dates --no-inline --ns-tgid 1 -F task_id,time,ip,sym")
    for namespace, date, stack in re.findall(r"@(\d+) +(\S+): *\n((?:\t.*\n)+)", text):
        samples[namespace].append((datetime.fromisoformat(date + "Z").timestamp(), stack))

    seen: Counter[str] = Counter()
    owners = set()
    for own in samples.values():
        names = {int(n) for _, stack in own for n in re.findall(r"py::work_(\d+)", stack)}
        if len(names) != 1:
            check(False, f"one container has the functions of {names}: {own[len(own) // 2]}")
        owners |= names
        for date, stack in own:
            times = lines[min(names)]
            if "py::work_" in stack and not is_within(date, times, SLACK):
                seen["misdated"] += 1
                print(f"misdated: {date} in {names}, whose log has {times}:", *stack.split()[:4])
            # Outside that time, Python runs in its stripped functions.
            if is_within(date, times, -SLACK):
                seen["working"] += 1
                if "[unknown]" in stack.partition("\n")[0]:
                    seen["unnamed"] += 1
                    print("unnamed:", *stack.split()[:6])
    check(len(owners) == CONTAINERS, "each has its own function, and no other's")
    check(seen["working"] > 10 * CONTAINERS and seen["unnamed"] <= seen["working"] / 100,
          f"99% are named: {seen}")
    check(not seen["misdated"], "each lies between the two lines of its log")


if sys.argv[1:] == ["run"]:
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(container, range(CONTAINERS)))
else:
    main()
