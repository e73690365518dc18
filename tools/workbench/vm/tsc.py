# SPDX-License-Identifier: GPL-2.0
"""The rate of the host's TSC, which is also an x86 guest's.

Linux measures it against the emulated PIT. If the host holds the guest up meanwhile,
the guest's clocks can run 20 times too fast.
"""

import ctypes
import functools
import mmap
import time
from collections.abc import Callable

# rdtsc; shl $32, %rdx; or %rdx, %rax; ret
READ = bytes.fromhex("0f31 48c1e220 4809d0 c3")
SECONDS = 0.1


def _pair(read: Callable[[], int]) -> tuple[int, int]:
    """The TSC and the time, from the least disturbed of several attempts."""
    attempts = [(read(), time.monotonic_ns(), read()) for _ in range(20)]
    before, ns, _ = min(attempts, key=lambda attempt: attempt[2] - attempt[0])
    return before, ns


@functools.cache
def khz() -> int:
    code = mmap.mmap(-1, len(READ), prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
    code.write(READ)
    read = ctypes.CFUNCTYPE(ctypes.c_uint64)(ctypes.addressof(ctypes.c_char.from_buffer(code)))
    first_ticks, first_ns = _pair(read)
    time.sleep(SECONDS)
    ticks, ns = _pair(read)
    return round((ticks - first_ticks) * 1e6 / (ns - first_ns))
