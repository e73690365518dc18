# SPDX-License-Identifier: GPL-2.0
"""Which of Debian's versions stands for a pinned one."""

import unittest

from ...base.debian import nearest, release_of
from ...base.process import Failure

LISTED = ["7.2.12-1~bpo13+1", "7.3.4-1~bpo13+1", "7.3.8-1~bpo13+1", "7.3.8-2~bpo13+1",
          "7.3.12-1~bpo13+1", "7.30.9-1", "7.4~rc1-1"]


class NearestTest(unittest.TestCase):
    def test_pinned_version_wins_over_newer_ones(self):
        self.assertEqual(nearest("7.3.8-2~bpo13+1", LISTED), "7.3.8-2~bpo13+1")

    def test_closest_point_release_stands_in(self):
        self.assertEqual(nearest("7.3.5-1", LISTED), "7.3.4-1~bpo13+1")
        self.assertEqual(nearest("7.3.10-1", LISTED), "7.3.12-1~bpo13+1")
        self.assertEqual(nearest("1:10.0.13+ds-0", ["1:10.0.14+ds-0"]), "1:10.0.14+ds-0")

    def test_another_release_line_does_not(self):
        with self.assertRaisesRegex(Failure, "neither 7.1.3-1 nor another release of 7.1"):
            nearest("7.1.3-1", LISTED)

    def test_a_release_is_found_by_its_number(self):
        self.assertEqual(release_of("7.3", "7.3.8", LISTED), "7.3.8-2~bpo13+1")
        self.assertEqual(release_of("7.3", "newest", LISTED), "7.3.12-1~bpo13+1")
        with self.assertRaisesRegex(Failure, "RELEASE=7.3.5 .* has: 7.3.4, 7.3.8, 7.3.12"):
            release_of("7.3", "7.3.5", LISTED)
