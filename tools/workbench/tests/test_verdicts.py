# SPDX-License-Identifier: GPL-2.0
"""Whatever goes wrong in a guest or in its output is a failure."""

import unittest

from .. import guest, tap, tests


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


class GuestTest(unittest.TestCase):
    def problems(self, script, **more):
        return "\n".join(guest.run(tests.settings, guest.Job("selfcheck", script, **more)).problems)

    def test_warning_and_early_power_off(self):
        self.assertIn("kernel: ", self.problems("echo '<4>WARNING: made up' >/dev/kmsg"))
        self.assertIn("stopped before", self.problems("poweroff -f"))

    def test_timeout(self):
        self.assertIn("timeout", self.problems("sleep 1000", silence=1))
