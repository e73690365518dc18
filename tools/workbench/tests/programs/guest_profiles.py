# SPDX-License-Identifier: GPL-2.0
"""Usage, in the guest: profiles.py CASE

Each case profiles a program from Debian, and checks perf's answer against another source.
"""

import bisect
import ctypes
import glob
import json
import os
import re
import socket
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from workbench.base import script
from workbench.base.script import Sample
from workbench.tests.guest import check, sh

RECORD = "perf record -q -o perf.data -N -k realtime --sample-tgid --sample-cpu --sample-simd"
# The container says who it is, and then becomes the program.
CONTAINER = "unshare -pfm --mount-proc sh -c 'stat -Lc %i /proc/self/ns/pid >ns; exec \"$@\"' -"
ADDR_NO_RANDOMIZE = 0x40000


def samples(comm: str) -> list[Sample]:
    return [sample for sample in script.samples() if sample.comm.startswith(comm)]


def offset(sample: Sample) -> int:
    """In these libraries, a file offset is also the address that objdump prints."""
    return sample.frames[0].in_file or 0


def in_container(found: list[Sample]) -> None:
    ids = {(sample.ns_tgid, sample.pid_ns) for sample in found}
    check(ids == {(1, int(Path("ns").read_text()))}, f"{len(found)} samples of {ids}")


def compressor() -> None:
    sh("head -c 300000 /usr/bin/python3 >input")
    before = time.time_ns()
    sh(f"{RECORD} -e cycles:u -F 100 -- {CONTAINER} /usr/bin/xz -T2 --block-size=100k -k input")
    found = samples("xz")
    in_container(found)
    check(all(before < s.time < time.time_ns() for s in found), "dates are within the run")
    sh("/usr/bin/xz -dc input.xz | cmp - input")
    ours = [s for s in found if "liblzma" in s.frames[0].dso]
    check(len(ours) > len(found) / 2, f"{len(ours)} are in liblzma")
    workers = {s.ns_tid for s in ours} - {1}
    check(len(workers) == 2, f"-T2 gave the workers {workers}")

    text = sh(f"objdump -d --no-show-raw-insn {ours[0].frames[0].dso}")
    code = {int(at, 16): rest for at, rest in re.findall(r"(?m)^ +([0-9a-f]+):\t(.*)", text)}
    for s in ours:
        line, isa = code[offset(s)].partition("<")[0], s.simd not in ("none", "unknown")
        vector = re.search(r"%[xy]?mm\d|\b[vq]\d+\b", line)
        # Those that may work on one value of a vector register.
        scalar = re.search(r"^v?(mov[dq]|cvt\w+|\w+s[sd]) |[\t ][bhsd]\d+,", line)
        if isa != bool(vector) and not scalar:
            check(False, f"{line.strip()} is {s.simd}")


def cplusplus() -> None:
    Path("big.c").write_text("int f(int x){if(x>1){return f(x-1)*x;}else{return 1;}}\n" * 600)
    if "unwind-after-exec" in os.environ["BASE_LACKS"]:
        ctypes.CDLL(None).personality(ADDR_NO_RANDOMIZE)
    sh(f"{RECORD} -e cpu-clock:u -F 100 --call-graph dwarf -- {CONTAINER} astyle big.c")
    found = samples("astyle")
    in_container(found)
    named = [s for s in found if "astyle::" in s.frames[0].symbol]
    check(len(named) >= 10, f"{len(named)} are in functions of the namespace astyle")
    listed = sh(f"objdump -TC {named[0].frames[0].dso}")
    table = sorted((int(at, 16), name) for at, name in
                   re.findall(r"(?m)^(\w+) .* \.text\t\w+ +Base +(.*)", listed))
    for s in named:
        start = table[bisect.bisect(table, (offset(s), "\x7f")) - 1][0]
        names = [name for at, name in table if at == start]
        if not any(s.frames[0].symbol in name for name in names):
            check(False, f"perf says {s.frames[0].symbol}, and objdump {names}")
    # Debian's code keeps no frame pointer, so only DWARF gets this far.
    whole = sum(any("__libc_start_main" in frame.symbol for frame in s.frames) for s in named)
    check(whole >= 0.8 * len(named), f"{whole} stacks reach __libc_start_main")
    shown = sh("perf script --no-inline -F tgid,simd,ip,sym")
    check(re.search(r"1/1@\d+ .*\w+ *\n\s+\w+ astyle::", shown), "script has fields and stack")


PYTHON = """
import time
def parse():
    for i in range(100000): i * i
def reply():
    for i in range(100000): i + i
for step in (parse, reply, parse):
    start = time.time_ns()
    step()
    print(step.__name__, start, time.time_ns())
"""


def python_trampolines() -> None:
    """Its map is /tmp/perf-1.map, which only the ids inside the container lead to."""
    Path("app.py").write_text(PYTHON)
    (loader,) = glob.glob("/box/usr/lib/*/ld-linux*")
    # A trampoline has no unwind table, and on x86-64 Debian keeps no frame pointer.
    stacks = "lbr" if os.uname().machine == "x86_64" else "fp"
    log = sh(f"{RECORD} -e cycles:u -F 100 --call-graph {stacks} -- {CONTAINER} "
             f"{loader} --library-path {os.path.dirname(loader)} /box/usr/bin/python3 -S "
             "-X perf app.py")
    found = samples("ld-linux")
    in_container(found)
    for step, start, end in map(str.split, log.splitlines()):
        seen = Counter(next((frame.symbol.split(":")[2] for frame in s.frames
                             if frame.symbol.startswith("py::")), "")
                       for s in found if s.frames[0].dso != "[unknown]"
                       and int(start) < s.time < int(end))
        check(seen[step] > 0.7 * seen.total() and not seen["parse" if step == "reply" else "reply"],
              f"while the log says {step}: {seen}")


def _stats(connection: socket.socket) -> dict[str, str]:
    connection.sendall(b"stats\r\n")
    lines = iter(connection.makefile().readline, "END\n")
    return {words[1]: words[2] for words in map(str.split, lines)}


def threaded_service() -> None:
    """The service is running before perf starts, and another process is as busy beside it."""
    group = Path("/sys/fs/cgroup/service")
    group.mkdir()
    subprocess.Popen(f"echo $$ >{group}/cgroup.procs; exec {CONTAINER} memcached -u nobody -t 2 "
                     "-l 127.0.0.1", shell=True)
    while ":2BCB " not in Path("/proc/net/tcp").read_text():
        time.sleep(0.1)
    clients = [socket.create_connection(("127.0.0.1", 11211)) for _ in range(2)]
    outside = int(sh("pidof memcached"))
    inner = {int(ids[1]): int(ids[2]) for path in Path(f"/proc/{outside}/task").glob("*/status")
             for ids in map(str.split, path.read_text().splitlines()) if ids[:1] == ["NSpid:"]}

    def busy() -> float:
        stats = _stats(clients[0])
        return float(stats["rusage_user"]) + float(stats["rusage_system"])

    period = 5_000_000
    with subprocess.Popen(f"{RECORD} -a -e cpu-clock -c {period} -G service -g -- "
                          "sh -c 'echo; read x'", shell=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as perf:
        assert perf.stdout
        perf.stdout.readline()
        before = busy()
        while (used := busy() - before) < 2:
            for client in clients:
                client.sendall(b"set key 0 0 5 noreply\r\nvalue\r\n" * 2000)
                _stats(client)
        perf.communicate(b"\n")
    os.kill(outside, 9)

    found = samples("")
    in_container(found)
    check(all(inner[s.tid] == s.ns_tid for s in found), f"threads are those of {inner}")
    workers = Counter(s.ns_tid for s in found).most_common(2)
    check(workers[1][1] > len(found) / 4, f"both workers are busy: {workers}")
    sampled = len(found) * period / 1e9
    check(0.5 * used < sampled < 1.15 * used, f"{sampled} s sampled, {used:.2f} s by getrusage")


def _short_recording() -> str:
    sh(f"{RECORD} -e cpu-clock:u -- {CONTAINER} /usr/bin/xz -0 <$(which xz) >/dev/null")
    return Path("ns").read_text().strip()


def json_export() -> None:
    """It agrees with perf's text, and that with the container."""
    _short_recording()
    found = samples("xz")
    in_container(found)
    sh("perf data convert --to-json out.json")
    exported = [(s["pid_ns"], s["simd_isa"])
                for s in json.loads(Path("out.json").read_text())["samples"] if s["comm"] == "xz"]
    check(exported == [(s.pid_ns, s.simd.split("/")[0]) for s in found], f"{len(exported)} samples")


def tui() -> None:
    namespace = _short_recording()
    tmux = "LANG=C.UTF-8 tmux"
    sh(f"{tmux} new -d -x 150 -y 40 'perf report --sort pid_ns,ns_tgid,simd,comm; sleep 100'")
    screen = ""
    for _ in range(300):
        if "xz" in (screen := sh(f"{tmux} capture-pane -p")):
            break
        time.sleep(0.2)
    sh(f"{tmux} kill-server")
    check(re.match("Samples: ", screen) and re.search(rf"% +{namespace}:xz +1:xz +none", screen),
          screen)


globals()[sys.argv[1]]()
