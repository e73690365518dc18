# SPDX-License-Identifier: GPL-2.0
"""Writes perf.data from the format's description, with no help from perf."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

IP, TID, TIME, PERIOD, BRANCH_STACK, IDENTIFIER = 1, 2, 4, 1 << 8, 1 << 11, 1 << 16
CALLCHAIN, CODE_PAGE_SIZE, SIMD_FLAGS, TGID = 1 << 5, 1 << 23, 1 << 29, 1 << 30
CPU, WEIGHT, TRANSACTION, CGROUP = 1 << 7, 1 << 14, 1 << 17, 1 << 21
TASK_ID, SIMD_OP = 1 << 28, 1 << 27
BASIC = IDENTIFIER | IP | TID | TIME | PERIOD
BRANCH_ANY, BRANCH_ANY_CALL, BRANCH_CYCLES_SUM = 1 << 3, 1 << 4, 1 << 30
CLOCK_REALTIME = 0
SECOND = 10**9
PID = 4190000
TEXT = 0x401000

_USER = 2
_CONTEXT_USER = -512
_ATTR_SIZE = 128
_SAMPLE_ID_ALL, _USE_CLOCKID, _CLOCK_RECORDS = 18, 25, 63
_FEAT_NRCPUS, _FEAT_CPUID, _FEAT_EVENT_DESC, _FEAT_BRANCH_STACK = 7, 9, 12, 15
_FEAT_AUXTRACE, _FEAT_SAMPLE_TIME, _FEAT_CLOCK_DATA = 18, 21, 29
# One event, with these ids on CPUs 0 and 1.
_IDS = (100, 101)


def _padded(text: str) -> bytes:
    return text.encode().ljust(len(text) // 8 * 8 + 8, b"\0")


@dataclass
class Recording:
    sample_type: int = BASIC
    branch_sample_type: int = 0
    pmu: int = 0
    # If set, the events name their clock, and the recording began at this CLOCK_REALTIME.
    start: int | None = None
    order: str = "<"
    records: list[bytes] = field(default_factory=list)
    has_trace: bool = False
    # The times of the first and the last sample, for the header.
    span: tuple[int, int] | None = None
    clock: int = CLOCK_REALTIME
    clock_at_start: int | None = None
    clock_records: bool = False
    cpuid: str = ""

    def _pack(self, layout: str, *values: int) -> bytes:
        return struct.pack(self.order + layout, *values)

    def _record(self, kind: int, misc: int, body: bytes) -> bytes:
        return self._pack("IHH", kind, misc, 8 + len(body)) + body

    def _side_band(self, kind: int, body: bytes, pid: int, time: int, cpu: int) -> None:
        body += self._pack("II", pid, pid)
        body += self._pack("Q", time) if self.sample_type & TIME else b""
        body += self._pack("II", cpu, 0) if self.sample_type & CPU else b""
        self.records.append(self._record(kind, _USER, body + self._pack("Q", _IDS[cpu])))

    def comm(self, name: str, pid: int = PID, time: int = 0, cpu: int = 0, tid: int = 0) -> None:
        self._side_band(3, self._pack("II", pid, tid or pid) + _padded(name), pid, time, cpu)

    def mmap(self, path: str, offset: int = 0, pid: int = PID, time: int = 0, cpu: int = 0) -> None:
        body = self._pack("IIQQQIIQQII", pid, pid, TEXT, 0x1000, offset, 0, 0, 0, 0, 5, 2)
        self._side_band(10, body + _padded(path), pid, time, cpu)

    def exit(self, pid: int = PID, time: int = 0, cpu: int = 0) -> None:
        self._side_band(4, self._pack("IIIIQ", pid, 1, pid, 1, time), pid, time, cpu)

    def clocks(self, readings: Iterable[int], time: int, cpu: int) -> None:
        self._side_band(63, self._pack("5Q", *readings), PID, time, cpu)

    def end_round(self) -> None:
        self.records.append(self._record(68, 0, b""))

    def sample(
        self, ip: int = TEXT, time: int = SECOND, *, pid: int = PID, tid: int = 0, cpu: int = 0,
        inner: tuple[int, int, int] = (0, 0, 0), simd: int = 0, callers: Sequence[int] = (),
        branches: Sequence[tuple[int, int, int]] = (), cut: int = 0,
        task: tuple[int, int, int] = (0, 0, 0), op: int = 0, reaped: bool = False,
    ) -> None:
        """Each branch is (from, to, cycles), the newest first. cut drops bytes from the end."""
        stack = b"".join(self._pack("QQQ", a, b, cycles << 4 | 2) for a, b, cycles in branches)
        chain = self._pack(f"QqQ{len(callers)}Q", 2 + len(callers), _CONTEXT_USER, ip, *callers)
        fields = {
            IDENTIFIER: self._pack("Q", _IDS[cpu]), IP: self._pack("Q", ip),
            TID: self._pack("ii", *((-1, -1) if reaped else (pid, tid or pid))),
            TIME: self._pack("Q", time),
            CPU: self._pack("II", cpu, 0), PERIOD: self._pack("Q", 1), CALLCHAIN: chain,
            BRANCH_STACK: self._pack("Q", len(branches)) + stack, WEIGHT: self._pack("Q", 30),
            TRANSACTION: self._pack("Q", 2), CGROUP: self._pack("Q", 5),
            CODE_PAGE_SIZE: self._pack("Q", 4096), TGID: self._pack("IIQ", *inner),
            SIMD_FLAGS: self._pack("Q", simd),
            TASK_ID: self._pack("QQQII", *task, pid, tid or pid), SIMD_OP: self._pack("Q", op),
        }
        body = b"".join(data for bit, data in fields.items() if self.sample_type & bit)
        self.records.append(self._record(9, _USER, body[: len(body) - cut]))

    def spe_trace(self, trace: bytes, midr: int | None = None) -> None:
        """With the core's MIDR, the description of the trace is in its second version."""
        about = [self.pmu, 0] if midr is None else \
            [2, 4, self.pmu, 1, 0x1010101010101010, 0, 4, midr, self.pmu, 256, 0]
        trace += bytes(-len(trace) % 8)
        self.has_trace = True
        self.records += [
            self._record(70, 0, self._pack(f"II{len(about)}Q", 4, 0, *about)),
            self._record(71, 0, self._pack("QQQIIiI", len(trace), 0, 0, 0, PID, -1, 0)) + trace,
        ]

    def _attr(self) -> bytes:
        bits = [_SAMPLE_ID_ALL, *([] if self.start is None else [_USE_CLOCKID]),
                *[_CLOCK_RECORDS] * self.clock_records]
        flags = sum(1 << (bit if self.order == "<" else 63 - bit) for bit in bits)
        return self._pack(
            "IIQQQQQIIQQQQIi", self.pmu, _ATTR_SIZE, 0, 1, self.sample_type, 0, flags, 0, 0, 0, 0,
            self.branch_sample_type, 0, 0, self.clock,
        ).ljust(_ATTR_SIZE, b"\0")

    def _features(self) -> dict[int, bytes]:
        name, cpuid = _padded("event"), _padded(self.cpuid)
        features = {
            _FEAT_NRCPUS: self._pack("II", len(_IDS), len(_IDS)),
            **({_FEAT_CPUID: self._pack("I", len(cpuid)) + cpuid} if self.cpuid else {}),
            _FEAT_EVENT_DESC: self._pack("II", 1, _ATTR_SIZE) + self._attr()
            + self._pack("II", len(_IDS), len(name)) + name + self._pack("QQ", *_IDS),
        }
        if self.sample_type & BRANCH_STACK:
            features[_FEAT_BRANCH_STACK] = b""
        if self.has_trace:
            features[_FEAT_AUXTRACE] = self._pack("Q", 0)
        if self.span:
            features[_FEAT_SAMPLE_TIME] = self._pack("QQ", *self.span)
        if self.start is not None:
            features[_FEAT_CLOCK_DATA] = self._pack("IIQQ", 1, self.clock, self.start,
                                                    self.clock_at_start or self.start)
        return features

    def _magic(self) -> bytes:
        return self._pack("Q", int.from_bytes(b"PERFILE2", "little"))

    def index_ids(self) -> None:
        """Say which ring buffer each id writes to."""
        entries = b"".join(self._pack("QQQQ", i, cpu, cpu, PID) for cpu, i in enumerate(_IDS))
        self.records.append(self._record(69, 0, self._pack("Q", len(_IDS)) + entries))

    def as_pipe(self) -> bytes:
        attr = self._record(64, 0, self._attr() + self._pack("QQ", *_IDS))
        return b"".join([self._magic(), self._pack("Q", 16), attr, *self.records])

    def as_file(self) -> bytes:
        header_size = 104
        ids = self._pack("QQ", *_IDS)
        attr = self._attr() + self._pack("QQ", header_size, len(ids))
        data = b"".join(self.records)
        attr_at = header_size + len(ids)
        data_at = attr_at + len(attr)
        features = self._features()
        table, at = b"", data_at + len(data) + 16 * len(features)
        for body in features.values():
            table += self._pack("QQ", at, len(body))
            at += len(body)
        header = self._magic() + self._pack(
            "12Q", header_size, len(attr), attr_at, len(attr), data_at, len(data), 0, 0,
            sum(1 << bit for bit in features), 0, 0, 0,
        )
        return b"".join([header, ids, attr, data, table, *features.values()])
