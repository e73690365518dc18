# SPDX-License-Identifier: GPL-2.0
"""SIMD flags decoded from an SPE trace, whose packets are written out here."""

import struct

from .. import perf as builds
from ..settings import Settings
from . import data, harness
from .harness import Perf, expect, expect_in, rows

OTHER, LOAD_STORE = 0x48, 0x49
RETIRED, PARTIAL, EMPTY = 1 << 1, 1 << 17, 1 << 18
# Header and payload of the operation packet, events, and what they mean.
RECORDS = [
    (OTHER, 0x3C, 0, "SVE/256/full"),
    (OTHER, 0x3C, PARTIAL, "SVE/256/partial"),
    (OTHER, 0x3C, PARTIAL | EMPTY, "SVE/256/empty"),
    (OTHER, 0x28, 0, "SVE/128/unpredicated"),
    (OTHER, 0x78, 0, "SVE/unpredicated"),
    (LOAD_STORE, 0x4C, PARTIAL | EMPTY, "SVE/512/empty"),
    (OTHER, 0x04, 0, "ASE/128/unpredicated"),
    (LOAD_STORE, 0x04, 0, "unknown"),
    (LOAD_STORE, 0x00, 0, "none"),
]


def _load(perf: Perf, records: list[tuple[int, int, int, str]]) -> None:
    made = data.Recording(data.IDENTIFIER | data.IP | data.TID, pmu=42)
    made.comm("app")
    made.spe_trace(b"".join(
        struct.pack("<BQBBBIB", 0xB0, data.TEXT, header, payload, 0x62, RETIRED | events, 0x01)
        for header, payload, events, _ in records
    ))
    made.exit()
    perf.load(made)


def both_events_mean_empty(perf: Perf) -> None:
    _load(perf, [(OTHER, 0x3C, PARTIAL | EMPTY, "")])
    expect_in("[e] SVE", perf("report --stdio --itrace=i1i --sort simd"))


def stock_partial_alone_means_partial(perf: Perf) -> None:
    _load(perf, [(OTHER, 0x3C, PARTIAL, "")])
    expect_in("[p] SVE", perf("report --stdio --itrace=i1i --sort simd"))


def scalar_loads_are_not_called_simd(perf: Perf) -> None:
    _load(perf, [(LOAD_STORE, 0x04, 0, "")])
    expect_in("ASE", perf("report --stdio --itrace=i1i --sort simd"), present=False)


def one_sample_per_record(perf: Perf) -> None:
    _load(perf, RECORDS)
    expect(rows(perf("script --itrace=i1i -F ip")), [f"{data.TEXT:x}"] * len(RECORDS))


def every_class(perf: Perf) -> None:
    _load(perf, RECORDS)
    expect(rows(perf("script --itrace=i1i -F simd")), [record[3] for record in RECORDS])


def inject_keeps_the_flags(perf: Perf) -> None:
    _load(perf, RECORDS)
    before = rows(perf("report --stdio --itrace=i1i --sort simd"))
    for options in ("--itrace=i1i", "--itrace=i1i --strip", "--itrace=i1il"):
        perf(f"inject {options} -i perf.data -o out.data")
        expect(rows(perf("report --stdio --no-branch-stack -i out.data --sort simd")), before)
        expect(rows(perf("script -i out.data -F simd")), [record[3] for record in RECORDS])


def check(settings: Settings) -> str:
    return harness.run(builds.build(settings), [
        both_events_mean_empty, stock_partial_alone_means_partial,
        scalar_loads_are_not_called_simd, one_sample_per_record, every_class,
        inject_keeps_the_flags,
    ])
