# SPDX-License-Identifier: GPL-2.0
"""Single-steps one sample's interrupt, through QEMU's stub for gdb."""

import bisect
import re
import socket
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import vm
from ..base.image import Image
from ..base.machines import Machine
from ..base.process import Failure

# Where an interrupt from user mode begins, and the number of the register that is the pc.
ENTRY = {"x86_64": ("asm_exc_nmi", 0, 16), "arm64": ("vectors", 0x480, 32)}
SAMPLE = "perf_event_output_forward"
WARM_UP = 20
ACCESSES = {
    # RDMSR, RDPMC and WRMSR, which may have a prefix to make room for WRMSRNS.
    "x86_64": re.compile(rb"\x3e?\x0f[\x30\x32\x33]|\x0f\x01\xc6"),
    # MRS and MSR, but not of SP_EL0, which holds `current`, or of the per-CPU offset.
    "arm64": re.compile(rb"(?![\0-\x1f]\x41\x38|[\x80-\x9f]\xd0\x38|[\x40-\x5f]\xd0\x3c)"
                        rb"..[\x10-\x1f\x30-\x3f]\xd5", re.DOTALL),
}


@dataclass
class Trace:
    # Instructions, by function.
    functions: Counter[str] = field(default_factory=Counter)
    # Of them, those that access an MSR or a system register.
    accesses: int = 0


class _Stub:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

    def __call__(self, packet: str) -> str:
        self._connection.sendall(f"+${packet}#{sum(packet.encode()) % 256:02x}".encode())
        reply = b""
        while reply[-3:-2] != b"#":
            if not (more := self._connection.recv(65536)):
                raise Failure("the guest ended before it had taken enough samples")
            reply += more
        return reply[reply.index(b"$") + 1:-3].decode()

    def run_to(self, address: int) -> None:
        self("s")
        self(f"Z1,{address:x},1")
        self("c")
        self(f"z1,{address:x},1")


def _step(stub: _Stub, arch: str, names: dict[int, str]) -> Trace:
    starts, trace = sorted(names), Trace()
    is_access: dict[int, bool] = {}
    while (pc := int.from_bytes(bytes.fromhex(stub(f"p{ENTRY[arch][2]:x}")), "little")) >> 63:
        if pc not in is_access:
            is_access[pc] = bool(ACCESSES[arch].match(bytes.fromhex(stub(f"m{pc:x},4"))))
        trace.accesses += is_access[pc]
        trace.functions[names[starts[bisect.bisect(starts, pc) - 1]]] += 1
        stub("s")
    return trace


def _catch(stub: _Stub, image: Image, arch: str) -> Trace:
    rows = map(str.split, image.vmlinux.with_name("System.map").read_text().splitlines())
    symbols = {name: int(address, 16) for address, kind, name in rows if kind in "tTwW"}
    # The stub answers for single registers only once it has described them.
    stub("qXfer:features:read:target.xml:0,ffb")
    for _ in range(WARM_UP):
        stub.run_to(symbols[SAMPLE])
    traces: list[Trace] = []
    while len(traces) < (3 if arch == "arm64" else 1):
        stub.run_to(symbols[ENTRY[arch][0]] + ENTRY[arch][1])
        trace = _step(stub, arch, {address: name for name, address in symbols.items()})
        traces += [trace] * (SAMPLE in trace.functions)
    # On arm64, the others may have served a timer too.
    return min(traces, key=lambda trace: trace.functions.total())


def one_sample(image: Image, machine: Machine, job: vm.Job) -> Trace:
    """The job has to take a few dozen samples in user mode, with an interrupt each."""
    with tempfile.TemporaryDirectory() as directory, socket.socket(socket.AF_UNIX) as server, \
            ThreadPoolExecutor() as pool:
        path = Path(directory) / "socket"
        server.bind(str(path))
        server.listen()
        server.settimeout(60)
        stopped = replace(machine, icount=True, cmdline=f"{machine.cmdline} nokaslr",
                          args=(*machine.args, "-S", "-gdb", f"unix:{path}"))
        booted = pool.submit(vm.boot, image, stopped, job)
        with server.accept()[0] as connection:
            connection.settimeout(300)
            stub = _Stub(connection)
            trace = _catch(stub, image, machine.arch)
            stub("D")
        booted.result()
    return trace
