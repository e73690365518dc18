# SPDX-License-Identifier: GPL-2.0
"""The TGID and SIMD_FLAGS fields, in every command that shows or copies samples."""

import json
import os
import random
from pathlib import Path

from .. import perf as builds
from ..settings import Settings
from . import data, harness
from .harness import Perf, expect, expect_in, rows

NS_A, NS_B = 4026532200, 4026532300
# The ids inside the container, and the SIMD flags.
SAMPLES = [
    ((7, 9, NS_A), 0x01001101), ((7, 9, NS_A), 0x01001101), ((7, 7, NS_A), 0x01002101),
    ((7, 7, NS_A), 0x01002012), ((7, 7, NS_B), 0x01002012), ((1, 1, NS_B), 0x00802012),
    ((1, 1, NS_B), 0x00002000), ((0, 0, 0), 0),
]
SCRIPT = [
    f"7/9@{NS_A} SVE/256/partial", f"7/9@{NS_A} SVE/256/partial", f"7/7@{NS_A} SVE/256/partial",
    f"7/7@{NS_A} AVX/256", f"7/7@{NS_B} AVX/256", f"1/1@{NS_B} AVX/128", f"1/1@{NS_B} none",
    "0/0@0 unknown",
]
ALL = data.BASIC | data.CODE_PAGE_SIZE | data.TGID | data.SIMD_FLAGS


def recording(order: str = "<", sample_type: int = ALL) -> data.Recording:
    made = data.Recording(sample_type, order=order)
    made.comm("app")
    for i, (inner, simd) in enumerate(SAMPLES):
        made.sample(time=data.SECOND + i, inner=inner, simd=simd)
    return made


def script_on_both_byte_orders(perf: Perf) -> None:
    for order in "<>":
        perf.load(recording(order))
        expect(rows(perf("script -F tgid,simd")), SCRIPT)
        expect(rows(perf("script -F tgid,simd -i -", recording(order).as_pipe())), SCRIPT)
    expect_in(f"app {data.PID} 7/9@{NS_A} 1.000000: 1 cycles: SVE/256/partial",
              rows(perf("script -F +tgid,+simd"))[0].replace(":HG:", ":"))


def missing_fields_are_named(perf: Perf) -> None:
    perf.load(recording(sample_type=data.BASIC))
    expect_in("--sample-tgid", perf.refusal("script -F +tgid"))
    expect_in("--sample-simd", perf.refusal("script -F +simd"))
    report = perf("report --stdio --sort simd,ns_tgid")
    expect_in("Simd: not recorded", report)
    expect(rows(report), ["100.00% unknown N/A"])


def evlist_names_the_bits(perf: Perf) -> None:
    perf.load(data.Recording(ALL | data.BRANCH_STACK, data.BRANCH_ANY | data.BRANCH_CYCLES_SUM))
    _, out, errors = perf.attempt("evlist -v")
    expect_in("|TGID|SIMD_FLAGS", out.decode())
    expect_in("ANY|CYCLES_SUM", out.decode())
    expect_in("Unknown", errors, present=False)


def stock_unknown_bits_are_still_reported(perf: Perf) -> None:
    for bit in (25, 28, 31, 63):
        perf.load(recording(sample_type=data.BASIC | 1 << bit))
        expect_in("Unknown sample type", perf.attempt("evlist")[2])


def raw_dump(perf: Perf) -> None:
    perf.load(recording())
    dump = perf("report -D")
    expect_in(f"tgid: 7, tid: 9, pid_ns: {NS_A}", dump)
    expect_in("simd_flags: 0x1001101 SVE/256/partial, source: hardware", dump)


def to_json(perf: Perf) -> None:
    perf.load(recording())
    perf("data convert --to-json out.json")
    samples = json.loads((perf.work / "out.json").read_text())["samples"]
    expect([(tuple(s.get(key) for key in ("ns_tgid", "ns_tid", "pid_ns")), s.get("simd_flags"))
            for s in samples], SAMPLES)
    expect([samples[0][f"simd_{key}"] for key in ("isa", "width", "pred", "source")],
           ["SVE", 256, "partial", "hardware"])


def inject_keeps_them(perf: Perf) -> None:
    perf.load(recording())
    # These write each sample anew; 6.12 has only the first.
    anew = ["--itrace=L", *(["--aslr"] if "--aslr" in perf.attempt("inject -h")[2] else [])]
    for options in ("", "-b", *anew):
        perf(f"inject {options} -i perf.data -o out.data")
        expect(rows(perf("script -F tgid,simd -i out.data")), SCRIPT)
    piped = perf.attempt("inject -b", recording().as_pipe())[1]
    expect(rows(perf("script -F tgid,simd -i -", piped)), SCRIPT)


def sort_by_simd(perf: Perf) -> None:
    perf.load(recording())
    report = perf("report --stdio --sort simd")
    expect(sorted(rows(report)), [
        "12.50% [.] AVX 128", "12.50% none", "12.50% unknown", "25.00% [.] AVX 256",
        "37.50% [p] SVE 256",
    ])
    expect_in("shares are of samples, not weighted by vector width", report)


def sort_by_namespace(perf: Perf) -> None:
    perf.load(recording())
    expect(rows(perf("report --stdio --sort pid_ns,ns_tgid")),
           [f"50.00% {NS_A} 7", f"25.00% {NS_B} 1", "12.50% 0 0", f"12.50% {NS_B} 7"])
    expect(rows(perf("report --stdio --sort ns_tid")),
           ["37.50% 7", "25.00% 1", "25.00% 9", "12.50% 0"])


def jit_maps_of_two_dead_containers(perf: Perf) -> None:
    made = data.Recording(data.BASIC | data.TGID)
    # Above any real pid, and this run's own.
    inner = (1 << 23) + os.getpid()
    for pid, namespace in ((data.PID, NS_A), (data.PID + 1, NS_B)):
        made.mmap("//anon", pid=pid)
        made.sample(pid=pid, inner=(inner + pid - data.PID, 1, namespace))
    perf.load(made)
    (perf.work / "root/tmp").mkdir(parents=True)
    (perf.work / f"root/tmp/perf-{inner}.map").write_text(f"{data.TEXT:x} 10 in_root\n")
    shared = Path(f"/tmp/perf-{inner + 1}.map")
    shared.write_text(f"{data.TEXT:x} 10 in_shared_tmp\n")
    try:
        expect(rows(perf("script -F ip,sym --symfs root")),
               ["401000 in_root", "401000 in_shared_tmp"])
    finally:
        shared.unlink()


def short_samples_are_errors(perf: Perf) -> None:
    for cut in (8, 16, 24, 32):
        made = recording()
        made.sample(time=2 * data.SECOND, cut=cut)
        perf.load(made)
        for command in ("script", "report --stdio", "data convert -f --to-json out.json"):
            expect_in("can't parse", perf.attempt(command)[2].lower())
        expect_in("can't parse", perf.refusal("script -i -", made.as_pipe()).lower())


def damaged_files_never_crash(perf: Perf) -> None:
    perf.load(recording())
    expect(rows(perf("script -F tgid,simd")), SCRIPT)
    whole = recording().as_file()
    first, last = (recording().records[i] for i in (1, -1))
    begin, end = whole.index(first), whole.index(last) + len(last)
    for size in range(4, end, 52):
        (perf.work / "perf.data").write_bytes(whole[:size])
        expect(bool(perf.attempt("script -F +tgid,+simd")[2]), True)
    dice = random.Random(1)
    for _ in range(20):
        damaged = bytearray(whole)
        for _ in range(8):
            damaged[dice.randrange(begin, end)] = dice.randrange(256)
        (perf.work / "perf.data").write_bytes(damaged)
        perf.attempt("script -F +tgid,+simd")
        perf.attempt("report --stdio --sort simd,pid_ns,ns_tgid")


def check(settings: Settings) -> str:
    return harness.run(builds.build(settings), [
        script_on_both_byte_orders, missing_fields_are_named, evlist_names_the_bits,
        stock_unknown_bits_are_still_reported, raw_dump, to_json, inject_keeps_them, sort_by_simd,
        sort_by_namespace, jit_maps_of_two_dead_containers, short_samples_are_errors,
        damaged_files_never_crash,
    ])
