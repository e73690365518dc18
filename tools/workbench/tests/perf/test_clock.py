# SPDX-License-Identifier: GPL-2.0
"""Recordings on the wall clock: dates, and steps back in mid-run."""

import random
import subprocess

from ...base import data
from ...base.data import PID, SECOND
from .harness import PerfTest, rows

# 2001-09-09T01:46:40Z
START = 10**9 * SECOND
MILLISECOND = SECOND // 1000
SOFTWARE, BREAKPOINT = 1, 5
SEEDS = 100


class Recording(data.Recording):
    def fork(self, pid: int, parent: int, time: int, cpu: int) -> None:
        body = self._pack("IIIIQ", pid, parent, pid, parent, time)
        self._side_band(7, body, parent, time, cpu)


def _begin(time: int) -> Recording:
    made = Recording(start=START)
    made.index_ids()
    made.comm("app", time=time)
    return made


class History:
    """Tasks that fork, take a name and move between two CPUs, while the clock is set back.

    It knows each sample's CPU and name. `plain` has the same records on a clock that perf
    only sorts by.
    """

    def __init__(self, seed: int, steps: int):
        self.random = random.Random(seed)
        self.made, self.plain = _begin(START + 1), Recording()
        self.plain.comm("app", time=START + 1)
        self.unread = [[], []]
        self.truth = {}
        self.names = {PID: "app"}
        self.cpus = {PID: 0}
        self.time = START + 2
        pace = self.random.choice([MILLISECOND // 100, MILLISECOND, SECOND // 10])
        reads = self.random.choice([0, 0.02, 0.2])
        step_at = self.random.sample(range(300), steps)
        for now in range(300):
            self.time += self.random.randrange(1, 2 * pace)
            if now in step_at:
                self.time -= int(pace * self.random.choice([3, 20, 100, 10**6])
                                 * self.random.uniform(0.5, 1))
            self._act(now + 1)
            if self.random.random() < reads:
                self._read()
        self._read()
        self._read()

    def _act(self, number):
        pid = self.random.choice(list(self.names)[-2:])
        cpu, chance = self.cpus[pid], self.random.random()
        if chance < 0.04:
            self.unread[cpu].append(("fork", PID + number, pid, self.time))
            self.time += 1
            self.unread[cpu].append(("comm", f"task{number}", PID + number, self.time))
            self.names[PID + number], self.cpus[PID + number] = f"task{number}", cpu
        elif chance < 0.08:
            self.cpus[pid] = 1 - cpu
        else:
            self.unread[cpu].append(("sample", number, pid, self.time))
            self.truth[number] = cpu, self.names[pid]

    def _read(self):
        """A round of perf record."""
        for cpu, unread in enumerate(self.unread):
            for made in self.made, self.plain:
                for kind, what, pid, time in unread:
                    if kind == "sample":
                        made.sample(what, time, pid=pid, cpu=cpu)
                    else:
                        getattr(made, kind)(what, pid, time, cpu)
            unread.clear()
        for made in self.made, self.plain:
            made.end_round()


class ClockTest(PerfTest):
    def _three_samples(self, **settings):
        made = data.Recording(start=START, **settings)
        for seconds in range(3):
            made.sample(time=START + seconds * SECOND + 123456789)
        self.perf.load(made)
        return made

    def test_script_prints_dates(self):
        made = self._three_samples()
        self.assertEqual(rows(self.perf("script --dates -F time"))[0],
                         "2001-09-09T01:46:40.123456:")
        self.assertEqual(rows(self.perf("script --dates -F time -i -", made.as_pipe()))[0],
                         "2001-09-09T01:46:40.123456:")
        self.assertEqual(rows(self.perf("script --dates -F time --ns", zone="EST5"))[0],
                         "2001-09-08T20:46:40.123456789:")
        self.assertEqual(rows(self.perf("script --dates -F time --reltime")),
                         ["0.000000:", "1.000000:", "2.000000:"])

    def test_report_prints_dates(self):
        self._three_samples()
        self.assertEqual(rows(self.perf("report --stdio --dates --sort time --time-quantum 1s")),
                         [f"33.33% 2001-09-09T01:46:4{second}.000000" for second in range(3)])

    def test_stock_seconds_are_the_default(self):
        for pmu in SOFTWARE, BREAKPOINT:
            made = self._three_samples(pmu=pmu)
            self.assertEqual(rows(self.perf("script -F time"))[0], "1000000000.123456:")
            self.assertEqual(rows(self.perf("script -F time -i -", made.as_pipe()))[0],
                             "1000000000.123456:")
            self.assertNotIn("2001-", self.perf("report --stdio --sort time"))

    def test_new_fields_print_seconds_too(self):
        for field in data.TGID, data.SIMD_FLAGS:
            self._three_samples(sample_type=data.BASIC | field)
            self.assertEqual(rows(self.perf("script -F time"))[0], "1000000000.123456:")

    def test_config_asks_for_dates(self):
        config = self.perf.work / "config"
        self._three_samples()
        for tool, command in ("script", "script -F time"), ("report", "report --sort time"):
            config.write_text(f"[{tool}]\ndates = true\n")
            self.assertIn("2001-", self._configured(config, command))
            self.assertNotIn("2001-", self._configured(config, f"{command} --raw-time"))

    def _configured(self, config, command):
        return subprocess.run([self.perf.program, *command.split()], cwd=self.perf.work,
                              env={"PATH": "/usr/bin:/bin", "PERF_CONFIG": str(config)},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              check=True).stdout

    def test_dates_need_the_wall_clock(self):
        made = data.Recording()
        made.sample()
        self.perf.load(made)
        _, out, errors = self.perf.attempt("script -F time --dates")
        self.assertEqual(rows(out.decode()), ["1.000000:"])
        self.assertIn("no dates: see --clock-records", errors)

    def test_dates_select_samples(self):
        self._three_samples()
        dates = "2001-09-08T20:46:41,2001-09-09T01:46:42Z"
        self.assertEqual(rows(self.perf(f"script --dates -F time --time {dates}", zone="EST5")),
                         ["2001-09-08T20:46:41.123456:"])
        made = data.Recording()
        made.sample()
        self.perf.load(made)
        self.assertIn("--clock-records", self.perf.refusal("script --time 2001-09-09T01:46:41,"))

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

    def test_quiet_cpu_in_the_same_round(self):
        """A task starts after the step, and moves before or after the clock has caught up."""
        for busy in 0, 1:
            for moved_at in 7, 12:
                made = _begin(START + 1)
                for cpu in 0, 1:
                    if cpu == busy:
                        made.sample(1, START + 9 * SECOND, cpu=cpu)
                        made.fork(PID + 1, PID, START + 5 * SECOND, cpu)
                    else:
                        made.sample(2, START + moved_at * SECOND, pid=PID + 1, cpu=cpu)
                self._expect_in_order(made, 2)

    def test_stock_quiet_cpu_keeps_the_name_from_before_the_step(self):
        made = _begin(START + 1)
        made.comm("later", time=START + 9 * SECOND)
        made.comm("other", pid=PID + 1, time=START + 5 * SECOND)
        made.sample(1, START + 7 * SECOND, cpu=1)
        self._expect_in_order(made, 1)

    def test_step_of_a_microsecond(self):
        made = _begin(START + SECOND)
        for ip, nanoseconds in enumerate((-1000, 3000, 2000), 1):
            made.sample(ip, START + SECOND + nanoseconds)
        self._expect_in_order(made, 3)

    def test_stock_record_that_a_sample_interrupted(self):
        made = Recording(start=START)
        made.index_ids()
        made.sample(1, START + SECOND)
        made.comm("app", time=START + SECOND - 5000)
        self._expect_in_order(made, 1)

    def _names(self, made):
        lines = rows(self.perf("script -F comm,ip -i -", made.as_pipe()))
        return [(int(ip, 16), name) for name, ip in map(str.split, lines)]

    def test_random_histories(self):
        """Each buffer keeps its order, and no sample loses a name that plain sorting finds."""
        for seed in range(SEEDS):
            history = History(seed, steps=seed % 4)
            ours, plain = self._names(history.made), self._names(history.plain)
            with self.subTest(seed=seed):
                for cpu in 0, 1:
                    self.assertEqual([ip for ip, _ in ours if history.truth[ip][0] == cpu],
                                     [ip for ip, (on, _) in history.truth.items() if on == cpu])
                right = {(ip, name) for ip, (_, name) in history.truth.items()}
                self.assertEqual(right & set(plain) - set(ours), set())
                if not seed % 4:
                    self.assertEqual(ours, plain)
