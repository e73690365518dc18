# SPDX-License-Identifier: GPL-2.0
"""Dates and order from PERF_RECORD_CLOCK, and dates in --time."""

from datetime import UTC, datetime

from ...base import data
from ...build import perf
from .harness import Perf, PerfTest, rows

NOON = int(datetime(2026, 3, 1, 12, tzinfo=UTC).timestamp()) * data.SECOND
CLOCKS = {"mono": 1, "raw": 4, "realtime": 0, "boot": 7, "tai": 11}
# CLOCK_MONOTONIC in seconds, and from then on the offsets of realtime, boottime and TAI:
# a step back, a suspend, and a leap second.
EPOCHS = [(0, 0, 0, 37), (20, -15, 0, 22), (30, 85, 100, 122), (40, 84, 100, 122)]
# CLOCK_MONOTONIC and the CPU of each sample. CPU 1 is quiet through the step.
SAMPLES = [(10, 0), (11, 1), (19, 0), (21, 0), (25, 0), (26, 1), (31, 1), (41, 0), (42, 1)]
DATES = ["12:00:10", "12:00:11", "12:00:19", "12:00:06", "12:00:10", "12:00:11", "12:01:56",
         "12:02:05", "12:02:06"]


def readings(second):
    _, real, boot, tai = max(epoch for epoch in EPOCHS if epoch[0] <= second)
    mono = second * data.SECOND
    return {"mono": mono, "raw": mono + 5, "realtime": NOON + mono + real * data.SECOND,
            "boot": mono + boot * data.SECOND, "tai": NOON + mono + tai * data.SECOND}


def recording(clock, order="<"):
    made = data.Recording(data.BASIC | data.TGID | data.TASK_ID, start=NOON, order=order,
                          clock=CLOCKS[clock], clock_records=True)
    made.index_ids()
    made.comm("before")
    for cpu in (0, 1):
        told = None
        for n, (second, _) in [each for each in enumerate(SAMPLES) if each[1][1] == cpu]:
            now = readings(second)
            if told != (told := now["realtime"] - now["mono"]):
                made.clocks(now.values(), now[clock], cpu)
            if second == 25:
                made.comm("after", time=now[clock], cpu=cpu)
            made.sample(data.TEXT + n, now[clock] + 1, cpu=cpu, inner=(1, 1, 9), task=(5, 5, 7))
    made.end_round()
    return made


def times_of_day(text):
    return [row.split()[0][11:19] for row in rows(text)]


class ClockRecords(PerfTest):
    def test_dates_and_order_on_every_clock(self):
        for clock in CLOCKS:
            for order in "><":
                self.perf.load(recording(clock, order))
                self.assertEqual(times_of_day(self.perf("script --dates -F time")), DATES, clock)
            self.assertEqual([row.split()[1][:8] for row in rows(self.perf("script -F tod"))],
                             DATES, clock)
            self.assertEqual(rows(self.perf("script -F comm")), ["before"] * 4 + ["after"] * 5)

    def test_plain_script_prints_seconds(self):
        for clock in ("mono", "realtime"):
            self.perf.load(recording(clock))
            self.assertEqual(rows(self.perf("script -F time"))[0],
                             f"{readings(10)[clock] // data.SECOND}.000000:")

    def test_pipe_and_inject(self):
        for clock in ("mono", "tai"):
            made = recording(clock)
            self.assertEqual(times_of_day(self.perf("script --dates -F time -i -", made.as_pipe())),
                             DATES)
            self.perf.load(made)
            for options in ("", "-b", "--jit"):
                self.perf(f"inject {options} -i perf.data -o injected")
                self.assertEqual(times_of_day(self.perf("script --dates -F time -i injected")),
                                 DATES, options)

    def test_time_selects_a_date_that_came_twice(self):
        for clock in CLOCKS:
            self.perf.load(recording(clock))
            self.assertEqual(
                rows(self.perf("script -F ip --time 2026-03-01T12:00:09,2026-03-01T12:00:10.5")),
                ["401000", "401004"], clock)

    def test_sort_by_date(self):
        self.perf.load(recording("mono"))
        table = rows(self.perf("report --stdio --dates --time-quantum 60s --sort time"))
        self.assertEqual(table, ["66.67% 2026-03-01T12:00:00.000000",
                                 "22.22% 2026-03-01T12:02:00.000000",
                                 "11.11% 2026-03-01T12:01:00.000000"])

    def test_unpatched_perf_reads_what_inject_strips(self):
        other = Perf(perf.on_host(self.target.stock()), self.perf.work)
        made = recording("mono")
        self.perf.load(made)
        wanted = self.perf("script -F comm,tid,time,ip")
        other.refusal("script")
        self.perf("inject --stock -i perf.data -o plain")
        self.assertEqual(other("script -F comm,tid,time,ip -i plain"), wanted)
        for source, stdin in (("perf.data", b""), ("-", made.as_pipe())):
            _, piped, _ = self.perf.attempt(f"inject --stock -i {source} -o -", stdin)
            self.assertEqual(other("script -F comm,tid,time,ip -i -", piped), wanted)


class DateRanges(PerfTest):
    def setUp(self):
        super().setUp()
        # On CLOCK_MONOTONIC, with no more than the header's pair of readings.
        made = data.Recording(start=NOON, clock=CLOCKS["mono"], clock_at_start=100 * data.SECOND)
        for n in range(4):
            made.sample(data.TEXT + n, (100 + n) * data.SECOND)
        self.perf.load(made)

    def _attempt(self, ranges, zone="UTC"):
        status, out, errors = self.perf.attempt(["script", "-F", "ip", "--time", ranges], zone=zone)
        return errors if status else [int(row, 16) - data.TEXT for row in rows(out.decode())]

    def test_ways_to_write_a_date(self):
        for ranges in (
            "2026-03-01T12:00:00.5,2026-03-01T12:00:02.5",
            "2026-03-01 12:00:00.5,2026-03-01 12:00:02",
            "2026-03-01 12:00:00,500,2026-03-01 12:00:02,500",
            "2026-03-01 12:00:01,2026-03-01 12:00:02Z",
            "2026-03-01T13:00:00,5+01:00,2026-03-01 07:00:02 -0500",
            "2026-03-01 12:00:01 UTC,2026-03-01 12:00:01.1 "
            "2026-03-01 12:00:02,2026-03-01 12:00:02.1",
        ):
            self.assertEqual(self._attempt(ranges), [1, 2], ranges)
        self.assertEqual(self._attempt("2026-03-01 17:45:02,", "NPT-5:45"), [2, 3])

    def test_what_tod_prints_selects_its_sample(self):
        date = rows(self.perf("script -F tod"))[2]
        self.assertEqual(self._attempt(f"{date},{date}"), [2])

    def test_refusals_name_their_cause(self):
        berlin = "CET-1CEST,M3.5.0,M10.5.0/3"
        for ranges, cause in (
            ("2026-10-25 02:30:00,", "twice"), ("2026-03-29 02:30:00,", "does not exist"),
            ("03/01/2026 12:00:00,", "year, month, day"), ("12:00:01,", "year, month, day"),
            ("2026-02-30 12:00:00,", "no day"), ("2026-03-01 12:00:00 CST,", "zone"),
            ("2026-03-01 12:00:00Z,102.5", "Seconds beside a date"),
        ):
            self.assertIn(cause, self._attempt(ranges, berlin), ranges)
        self.assertEqual(self._attempt("2026-10-25 02:30:00+02:00,", berlin), [])
