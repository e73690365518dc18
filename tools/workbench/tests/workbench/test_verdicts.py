# SPDX-License-Identifier: GPL-2.0
"""Whatever goes wrong in a guest or in its output is a failure."""

import unittest
from concurrent.futures import ThreadPoolExecutor

from ... import build, vm
from ...base import tap
from ..stress import regression
from ..units import Unit


def verdicts(text, status=0):
    return [case.verdict for case in tap.parse(text, status)]


class TapTest(unittest.TestCase):
    def test_results(self):
        self.assertEqual(verdicts("1..3\nok 1 a\nnot ok 2 b\nok 3 c # SKIP why", 1),
                         ["pass", "fail", "skip"])

    def test_silence(self):
        self.assertEqual(verdicts(""), ["fail"])

    def test_missing_cases(self):
        self.assertEqual(verdicts("1..2\nok 1 a"), ["pass", "fail"])

    def test_bad_ending(self):
        self.assertEqual(verdicts("1..1\nok 1 a", 139), ["pass", "fail"])
        self.assertEqual(verdicts("1..1\nok 1 a", None), ["pass", "fail"])


class AgainstStockTest(unittest.TestCase):
    def test_only_a_good_end_is_a_pass(self):
        for stock, ours, verdict in (
            ("1 Ok", "1 Ok", "pass"), ("1 FAILED", "1 Ok", "pass"), ("1 Ok", "1 FAILED", "fail"),
            ("2 Ok", "1 Ok 1 Skip", "fail"), ("1 Skip", "1 FAILED", "fail"),
            ("1 FAILED", "1 FAILED", "fail"), ("1 Skip", "1 Skip", "skip"),
            ("timeout", "timeout", "fail"), ("1 FAILED 1 Ok", "1 FAILED 1 Ok", "fail"),
        ):
            self.assertEqual(regression.judge("", stock, ours).verdict, verdict, (stock, ours))


class GuestTest(Unit):
    def boot(self, script, **more):
        return vm.boot(build.image(self.target), self.machine, vm.Job("selfcheck", script, **more))

    def problems(self, script, **more):
        return "\n".join(self.boot(script, **more).problems)

    def test_warning_and_early_power_off(self):
        self.assertIn("kernel: ", self.problems("echo '<4>WARNING: made up' >/dev/kmsg"))
        self.assertIn("stopped before", self.problems("poweroff -f"))

    def test_timeout(self):
        self.assertIn("timeout", self.problems("sleep 1000", silence=1))

    def test_a_warning_outlives_the_boots_beside_and_after_it(self):
        build.image(self.target)
        with ThreadPoolExecutor() as pool:
            warned, quiet = pool.map(self.boot, ("echo '<4>WARNING: mine' >/dev/kmsg", "true"))
        self.boot("true")
        self.assertEqual(quiet.problems, [])
        self.assertIn("WARNING: mine", warned.problems[0])
        self.assertIn("WARNING: mine", warned.log.read_text())
