# SPDX-License-Identifier: GPL-2.0
"""Recordings on the wall clock: dates, and steps back in mid-run."""

from . import data
from .data import SECOND
from .harness import PerfTest, rows

# 2001-09-09T01:46:40Z
START = 10**9 * SECOND


def _begin(time: int) -> data.Recording:
    made = data.Recording(start=START)
    made.index_ids()
    made.comm("app", time=time)
    return made


class ClockTest(PerfTest):
    def _three_samples(self):
        made = data.Recording(start=START)
        for seconds in range(3):
            made.sample(time=START + seconds * SECOND + 123456789)
        self.perf.load(made)
        return made

    def test_script_prints_dates(self):
        made = self._three_samples()
        self.assertEqual(rows(self.perf("script -F time"))[0], "2001-09-09T01:46:40.123456:")
        self.assertEqual(rows(self.perf("script -F time -i -", made.as_pipe()))[0],
                         "2001-09-09T01:46:40.123456:")
        self.assertEqual(rows(self.perf("script -F time --ns", zone="EST5"))[0],
                         "2001-09-08T20:46:40.123456789:")
        self.assertEqual(rows(self.perf("script -F time --raw-time"))[0], "1000000000.123456:")
        self.assertEqual(rows(self.perf("script -F time --reltime")),
                         ["0.000000:", "1.000000:", "2.000000:"])

    def test_report_prints_dates(self):
        self._three_samples()
        self.assertEqual(rows(self.perf("report --stdio --sort time --time-quantum 1s")),
                         [f"33.33% 2001-09-09T01:46:4{second}.000000" for second in range(3)])

    def test_dates_select_samples(self):
        self._three_samples()
        dates = "2001-09-08T20:46:41,2001-09-09T01:46:42Z"
        self.assertEqual(rows(self.perf(f"script -F time --time {dates}", zone="EST5")),
                         ["2001-09-08T20:46:41.123456:"])
        made = data.Recording()
        made.sample()
        self.perf.load(made)
        self.assertIn("-k realtime", self.perf.refusal("script --time 2001-09-09T01:46:41,"))

    def test_stock_other_clocks_print_seconds(self):
        made = data.Recording()
        made.sample(time=START)
        self.perf.load(made)
        self.assertEqual(rows(self.perf("script -F time")), ["1000000000.000000:"])

    def _expect_in_order(self, made, count):
        """Samples have their number for an ip, and all belong to one task."""
        self.perf.load(made)
        _, out, errors = self.perf.attempt("script -F comm,ip")
        self.assertEqual(rows(out.decode()), [f"app {ip:x}" for ip in range(1, count + 1)])
        self.assertEqual(errors, "")

    def test_step_to_before_the_start(self):
        """The task moves at the step, to a CPU whose buffer is read first."""
        made = data.Recording(start=START)
        made.sample(3, 5 * SECOND)
        made.sample(4, 6 * SECOND)
        made.exit(time=7 * SECOND)
        made.comm("app", time=START + SECOND, cpu=1)
        made.sample(1, START + 2 * SECOND, cpu=1)
        made.sample(2, START + 3 * SECOND, cpu=1)
        self._expect_in_order(made, 4)

    def test_short_step(self):
        """The times overlap, and the exit is older than some samples."""
        made = _begin(START + 5 * SECOND)
        for ip, seconds in enumerate((6, 7, 8, 4, 6), 1):
            made.sample(ip, START + seconds * SECOND)
        made.exit(time=START + 7 * SECOND)
        self._expect_in_order(made, 5)
        self.assertEqual(rows(self.perf("script -F time --deltatime"))[3], "-4.000000:")

    def test_steps_on_two_cpus_over_many_rounds(self):
        made = _begin(START + 1)
        ticks = [*range(1, 40), *range(10, 50), *range(-900, -860),
                 *range(5000, 5040), *range(20, 60)]
        numbered = list(enumerate(ticks, 1))
        for first in range(0, len(ticks), 12):
            for cpu in (0, 1):
                for ip, tick in numbered[first + cpu : first + 12 : 2]:
                    made.sample(ip, START + tick * SECOND, cpu=cpu)
            made.end_round()
        self._expect_in_order(made, len(ticks))

    def test_cpu_that_slept_through_a_step(self):
        made = _begin(START + 1)
        made.sample(1, START + SECOND, cpu=1)
        for ip, seconds in enumerate((9, 3, 4, 5), 2):
            made.sample(ip, START + seconds * SECOND)
            made.end_round()
        made.sample(6, START + 6 * SECOND, cpu=1)
        self._expect_in_order(made, 6)

    def test_stock_buffers_in_turn_are_no_step(self):
        made = _begin(START + 1)
        for cpu, ips in ((0, (2, 4, 6)), (1, (1, 3, 5))):
            for ip in ips:
                made.sample(ip, START + ip * SECOND, cpu=cpu)
        self._expect_in_order(made, 6)
