# SPDX-License-Identifier: GPL-2.0
"""In the guest: the manual's recipe for continuous profiling, for as many seconds as asked.

runc starts and ends containers that have Debian's bash or Python as /app/server, and the
clock is set back half way. Every third program is one of a kind, so the store fills up.
"""

import bisect
import glob
import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from itertools import count, takewhile
from pathlib import Path

from workbench.tests.guest import check, is_within, sh

SECONDS = int(sys.argv[1])
LIMIT_MIB = 32
PROGRAMS = {
    "bash": ("/bin/bash", "for ((i = 0; i < 20000; i++)); do :; done"),
    "python": ("/usr/bin/python3", "for n in range(12): sorted(map(str, range(30000)))"),
}


class Functions:
    """What binutils says that a program exports, by file offset."""

    def __init__(self, path: str) -> None:
        base = int(re.findall(r"LOAD +0x0+ (\w+)", sh(f"readelf -lW {path}"))[0], 16)
        self.all = sorted((int(start, 16) - base, int(size, 16), name) for start, size, name
                          in re.findall(r"(?m)^(\w+) (\w+) T (\w+)", sh(f"nm -DS {path}")))

    def at(self, offset: int) -> set[str]:
        last = bisect.bisect(self.all, (offset + 1,))
        return {name for start, size, name in self.all[max(last - 4, 0):last]
                if offset < start + size}


def container(n: int) -> tuple[str, list[float]]:
    """Returns its name, and the two clocks before and after it."""
    kind = list(PROGRAMS)[n % 2]
    path, work = PROGRAMS[kind]
    name = f"{'once' if n % 3 == 2 else kind}-{n}"
    Path(name).write_bytes(Path(path).read_bytes() + name.encode() * name.startswith("once"))
    sh(f"chmod +x {name}; container create {name} /app/server={name}; rm {name}")
    before = time.time(), time.monotonic()
    subprocess.run(["container", "run", name, "/app/server", "-c", work], check=True)
    after = time.time(), time.monotonic()
    sh(f"container delete {name}")
    return name, [*before, *after]


def work(first: int, end: float) -> list[tuple[str, list[float]]]:
    return list(map(container, takewhile(lambda _: time.monotonic() < end, count(first, 2))))


def record() -> tuple[dict[str, list[float]], int]:
    """Returns what container() did, and the most KiB that the store had."""
    recipe = Path("/recipes/continuous").read_text().replace("=1g", f"={LIMIT_MIB}m")
    os.makedirs("/sys/fs/cgroup/containers", exist_ok=True)
    perf = subprocess.Popen(["sh", "-c", recipe.replace("=1m", f"={min(SECONDS // 3, 60)}s")])
    while not glob.glob("perf.data"):
        time.sleep(0.1)
    end, most, stepped = time.monotonic() + SECONDS, 0, False
    with ThreadPoolExecutor(2) as pool:
        workers = [pool.submit(work, first, end) for first in range(2)]
        while not all(worker.done() for worker in workers):
            most = max(most, int(sh("du -sk .debug/containers 2>/dev/null; echo 0").split()[0]))
            if not stepped and time.monotonic() > end - SECONDS / 2:
                time.clock_settime(time.CLOCK_REALTIME, time.time() - 3600)
                stepped = True
            time.sleep(1)
    perf.send_signal(signal.SIGINT)
    perf.wait()
    return dict(line for worker in workers for line in worker.result()), most


def main() -> None:
    log, most = record()
    check(0 < most <= LIMIT_MIB * 1024, f"the store had at most {most} KiB")
    functions = {kind: Functions(path) for kind, (path, _) in PROGRAMS.items()}
    files = sorted(glob.glob("perf.data.*"))
    seen: Counter[str] = Counter()
    containers = set()
    for file in files:
        text = sh(f"perf script -i {file} -G --dates --cgroups containers --comms server "
                  "-F time,cgroup,ip,sym,dso,dsoff")
        for line in text.splitlines():
            name = re.findall(r"/containers/(\S+)", line)[0]
            date = datetime.fromisoformat(re.findall(r"\S+T\S+\d", line)[0] + "Z").timestamp()
            containers.add(name)
            verdicts = ["dated" if is_within(date, log[name]) else "misdated"]
            place = re.search(r"(\S+) \(/app/server\+(\w+)\)", line)
            if place and (known := functions.get(name.partition("-")[0])):
                right = known.at(int(place[2], 16))
                verdicts += ["named" if place[1] in right else "misnamed" if right else "stripped"]
            seen.update(verdicts)
            if any(verdict.startswith("mis") for verdict in verdicts):
                print(file, *verdicts, line)
    check(len(files) >= 3 and containers == set(log),
          f"{len(files)} files have {len(containers)} of {len(log)} containers")
    check(seen["named"] > len(log) and not seen["misnamed"] + seen["misdated"],
          f"each sample has its function and its date: {dict(seen)}")


main()
