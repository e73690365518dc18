# SPDX-License-Identifier: GPL-2.0
"""Recordings on the wall clock: dates, and steps back in mid-run."""

from .. import perf as builds
from ..settings import Settings
from . import data, harness
from .data import SECOND
from .harness import Perf, expect, expect_in, rows

# 2001-09-09T01:46:40Z
START = 10**9 * SECOND


def _three_samples(perf: Perf) -> data.Recording:
    made = data.Recording(start=START)
    for seconds in range(3):
        made.sample(time=START + seconds * SECOND + 123456789)
    perf.load(made)
    return made


def script_prints_dates(perf: Perf) -> None:
    made = _three_samples(perf)
    expect(rows(perf("script -F time"))[0], "2001-09-09T01:46:40.123456:")
    expect(rows(perf("script -F time -i -", made.as_pipe()))[0], "2001-09-09T01:46:40.123456:")
    expect(rows(perf("script -F time --ns", zone="EST5"))[0], "2001-09-08T20:46:40.123456789:")
    expect(rows(perf("script -F time --raw-time"))[0], "1000000000.123456:")
    expect(rows(perf("script -F time --reltime")), ["0.000000:", "1.000000:", "2.000000:"])


def report_prints_dates(perf: Perf) -> None:
    _three_samples(perf)
    expect(rows(perf("report --stdio --sort time --time-quantum 1s")),
           [f"33.33% 2001-09-09T01:46:4{second}.000000" for second in range(3)])


def dates_select_samples(perf: Perf) -> None:
    _three_samples(perf)
    expect(rows(perf("script -F time --time 2001-09-08T20:46:41,2001-09-09T01:46:42Z",
                     zone="EST5")), ["2001-09-08T20:46:41.123456:"])
    made = data.Recording()
    made.sample()
    perf.load(made)
    expect_in("-k realtime", perf.refusal("script --time 2001-09-09T01:46:41,"))


def stock_other_clocks_print_seconds(perf: Perf) -> None:
    made = data.Recording()
    made.sample(time=START)
    perf.load(made)
    expect(rows(perf("script -F time")), ["1000000000.000000:"])


def _begin(time: int) -> data.Recording:
    made = data.Recording(start=START)
    made.index_ids()
    made.comm("app", time=time)
    return made


def _expect_in_order(perf: Perf, made: data.Recording, count: int) -> None:
    """Samples have their number for an ip, and all belong to one task."""
    perf.load(made)
    _, out, errors = perf.attempt("script -F comm,ip")
    expect(rows(out.decode()), [f"app {ip:x}" for ip in range(1, count + 1)])
    expect(errors, "")


def step_to_before_the_start(perf: Perf) -> None:
    """The task moves at the step, to a CPU whose buffer is read first."""
    made = data.Recording(start=START)
    made.sample(3, 5 * SECOND)
    made.sample(4, 6 * SECOND)
    made.exit(time=7 * SECOND)
    made.comm("app", time=START + SECOND, cpu=1)
    made.sample(1, START + 2 * SECOND, cpu=1)
    made.sample(2, START + 3 * SECOND, cpu=1)
    _expect_in_order(perf, made, 4)


def short_step(perf: Perf) -> None:
    """The times overlap, and the exit is older than some samples."""
    made = _begin(START + 5 * SECOND)
    for ip, seconds in enumerate((6, 7, 8, 4, 6), 1):
        made.sample(ip, START + seconds * SECOND)
    made.exit(time=START + 7 * SECOND)
    _expect_in_order(perf, made, 5)
    expect(rows(perf("script -F time --deltatime"))[3], "-4.000000:")


def steps_on_two_cpus_over_many_rounds(perf: Perf) -> None:
    made = _begin(START + 1)
    ticks = [*range(1, 40), *range(10, 50), *range(-900, -860), *range(5000, 5040), *range(20, 60)]
    numbered = list(enumerate(ticks, 1))
    for first in range(0, len(ticks), 12):
        for cpu in (0, 1):
            for ip, tick in numbered[first + cpu : first + 12 : 2]:
                made.sample(ip, START + tick * SECOND, cpu=cpu)
        made.end_round()
    _expect_in_order(perf, made, len(ticks))


def cpu_that_slept_through_a_step(perf: Perf) -> None:
    made = _begin(START + 1)
    made.sample(1, START + SECOND, cpu=1)
    for ip, seconds in enumerate((9, 3, 4, 5), 2):
        made.sample(ip, START + seconds * SECOND)
        made.end_round()
    made.sample(6, START + 6 * SECOND, cpu=1)
    _expect_in_order(perf, made, 6)


def stock_buffers_in_turn_are_no_step(perf: Perf) -> None:
    made = _begin(START + 1)
    for cpu, ips in ((0, (2, 4, 6)), (1, (1, 3, 5))):
        for ip in ips:
            made.sample(ip, START + ip * SECOND, cpu=cpu)
    _expect_in_order(perf, made, 6)


def check(settings: Settings) -> str:
    return harness.run(builds.build(settings), [
        script_prints_dates, report_prints_dates, dates_select_samples,
        stock_other_clocks_print_seconds, step_to_before_the_start, short_step,
        steps_on_two_cpus_over_many_rounds, cpu_that_slept_through_a_step,
        stock_buffers_in_turn_are_no_step,
    ])
