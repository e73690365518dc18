# SPDX-License-Identifier: GPL-2.0
"""Applying, refreshing and exporting a small series on a small base."""

import re
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from ...base import git
from ...base.process import Failure
from ...trees import mail, patches, refresh, stack, tree
from ...trees.sources import Source

BASE = "".join(f"line {n}\n" for n in range(40))


class SeriesTest(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.object(patches, "SERIES", self.top))
        for module in (tree, refresh, stack):
            self.enterContext(mock.patch.object(module, "say"))
        self.releases = {}
        self.base, self.stored = self.top / "base", self.top / "toy"
        self.base.mkdir()
        self.stored.mkdir()
        git.git(self.base, "init")
        self.source = self.release(BASE)
        (self.top / "new.c").write_text("ours\n")
        (self.stored / "series").write_text("# A comment\none\ntwo\n")
        (self.stored / "one.patch").write_text("One\n\nWhy.\n---\nFile: new.c\n")
        (self.stored / "two.patch").write_text("Two\n---\n")
        (self.stored / "cover-letter").write_text("Toy\n\nAll about it.\n")
        self.file = self.open().path / "old.c"
        self.edit("line 5\n", "line 5\nfirst\n", "one")
        self.edit("first\n", "first\nsecond\n", "two")

    def release(self, text):
        (self.base / "old.c").write_text(text)
        git.git(self.base, "add", ".")
        git.git(self.base, "commit", "-m", "base")
        return Source("Toy 1", git.git(self.base, "rev-parse", "HEAD"), self.base / ".git")

    def open(self, name="work"):
        series = patches.Series("toy", self.top)
        return tree.sync(tree.Tree(self.top / name, self.source, series, series.load(), False))

    def carried(self, text, version="1.2", fuzz=False):
        series = patches.Series("toy", self.top, "1", version)
        origin = self.open().plan
        source = self.releases.get(text) or self.releases.setdefault(text, self.release(text))
        return tree.sync(tree.Tree(self.top / version, source, series,
                                   series.load(origin.patches), fuzz, origin))

    def change(self, old, new):
        self.file.write_text(self.file.read_text().replace(old, new))

    def edit(self, old, new, patch=None):
        self.change(old, new)
        refresh.write_back(self.open(), patch)

    def patch(self, name):
        return (self.stored / f"{name}.patch").read_text()

    def test_an_edit_joins_the_patch_that_wrote_the_line(self):
        self.edit("first\n", "better\n")
        self.assertIn("+better\n", self.patch("one"))
        self.assertIn(" better\n+second\n", self.patch("two"))
        self.assertEqual((self.open("fresh").path / "old.c").read_text(),
                         BASE.replace("line 5\n", "line 5\nbetter\nsecond\n"))

    def test_an_ambiguous_edit_is_refused_and_kept(self):
        before = self.patch("one"), self.patch("two")
        with self.assertRaisesRegex(Failure, "old.c:33: .*PATCH=name"):
            self.edit("line 30\n", "changed\n")
        self.assertEqual(before, (self.patch("one"), self.patch("two")))
        self.assertIn("changed\n", self.file.read_text())

    def test_an_edit_of_our_own_file_is_copied_back(self):
        self.file.with_name("new.c").write_text("edited\n")
        refresh.write_back(self.open(), None)
        self.assertEqual((self.top / "new.c").read_text(), "edited\n")

    def test_a_later_patch_may_add_to_our_own_file(self):
        self.file.with_name("new.c").write_text("ours\nmore\n")
        refresh.write_back(self.open(), "two")
        self.assertEqual((self.top / "new.c").read_text(), "ours\nmore\n")
        self.assertEqual((self.carried(f"{BASE}end\n").path / "new.c").read_text(), "ours\nmore\n")
        self.assertEqual((self.with_topics("[a]\none\n[b] a\ntwo\n", "a").path / "new.c")
                         .read_text(), "ours\n")
        with self.assertRaisesRegex(Failure, "patch two changes lines that one adds to new.c"):
            self.with_topics("[a]\none\n[b]\ntwo\n", "b")
        (self.top / "new.c").write_text("ours\nother\n")
        with self.assertRaisesRegex(Failure, "new.c no longer has the lines of patch two"):
            self.open()

    def test_an_edit_survives_a_point_release(self):
        self.change("line 30\n", "changed\n")
        self.source = self.release("preface\n" + BASE)
        self.open()
        self.assertRegex(self.file.read_text(), r"(?s)^preface.*second.*changed")

    def test_a_patch_that_does_not_apply_is_named(self):
        before = self.file.read_text()
        self.source = self.release(BASE.replace("line 4\n", "other\n"))
        with self.assertRaisesRegex(Failure, "patch one does not apply to Toy 1"):
            self.open()
        self.assertEqual(before, self.file.read_text())

    def test_a_new_file_replaces_none_of_the_base(self):
        (self.base / "new.c").write_text("theirs\n")
        self.source = self.release(BASE)
        with self.assertRaisesRegex(Failure, "File: new.c', but the tree already has that"):
            self.open()

    def test_another_release_needs_no_backport_for_other_context(self):
        text = BASE.replace("line 5\n", "five\n").replace("line 7\n", "")
        self.assertEqual((self.carried(text).path / "old.c").read_text(),
                         text.replace("five\n", "five\nfirst\nsecond\n"))

    def test_both_sides_may_add_to_a_list(self):
        self.edit("line 30\n", "line 30\n#include <ours.h>\n", "one")
        work = self.carried(BASE.replace("line 30\n", "line 30\n#include <theirs.h>\n"))
        self.assertIn("30\n#include <theirs.h>\n#include <ours.h>\nline 31",
                      (work.path / "old.c").read_text())

    def test_a_patch_that_the_release_has_is_left_out(self):
        self.edit("line 30\n", "mended\n", "two")
        self.edit("second\n", "")
        work = self.carried(BASE.replace("line 30\n", "mended\n"))
        self.assertEqual(work.git("log", "-2", "--format=%s").split(), ["One", "base"])

    def test_a_conflict_is_named_and_resolved_once(self):
        self.edit("line 30\n", "ours\n", "two")
        shared, text = (self.patch("one"), self.patch("two")), BASE.replace("line 30", "theirs")
        with self.assertRaisesRegex(Failure, "patch two does not apply .*: conflict in old.c"):
            self.carried(text)

        work = self.carried(text, fuzz=True)
        file = work.path / "old.c"
        file.write_text(re.sub(r"(?s)<<<<<<<.*patch\n", "both\n", file.read_text()))
        (work.path / "new.c").write_text("adapted\n")
        refresh.write_back(work, None)
        self.assertEqual(shared, (self.patch("one"), self.patch("two")))
        self.assertEqual((self.top / "new.c").read_text(), "ours\n")
        self.assertNotIn("first", self.patch("backports/1.2/one"))
        self.assertEqual((self.carried(text).path / "new.c").read_text(), "adapted\n")

        # A later release has the same conflict, and another has one of its own.
        self.assertIn("29\nboth\nline 31", (self.carried(f"{text}more\n", "1.3").path / "old.c")
                      .read_text())
        with self.assertRaisesRegex(Failure, "conflict in old.c"):
            self.carried(BASE.replace("line 30", "other"), "1.4")
        # Nor does the resolution hide a change of the patch.
        self.edit("ours\n", "better\n")
        with self.assertRaisesRegex(Failure, "patch two does not apply"):
            self.carried(text)

    def test_a_conflict_does_not_repeat_a_long_part_that_the_release_lacks(self):
        self.edit("line 25\n", "ours\n", "two")
        work = self.carried(re.sub(r"(?s)line 10\n.*line 38\n", "", BASE), fuzz=True)
        self.assertIn("<<<<<<< base\n=======\nline 23\nline 24\nours\nline 26\nline 27\n>>>>>>> ",
                      (work.path / "old.c").read_text())

    def test_windows_line_ends_and_byte_order_mark(self):
        for path in self.stored.iterdir():
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual((self.open("fresh").path / "old.c").read_text(), self.file.read_text())

    def with_topics(self, listing, *wanted):
        (self.stored / "series").write_text(listing)
        series = patches.Series("toy", self.top, wanted=wanted)
        return tree.sync(tree.Tree(self.top / "some", self.source, series, series.load(), False))

    def test_a_topic_applies_without_the_one_in_its_context(self):
        path = self.with_topics("[a]\none\n[b]\ntwo\n", "b").path
        self.assertEqual((path / "old.c").read_text(), BASE.replace("line 5\n", "line 5\nsecond\n"))
        self.assertFalse((path / "new.c").exists())

    def test_a_topic_brings_what_it_needs_and_a_shared_patch_once(self):
        work = self.with_topics("[a]\none\n[b] a\none\ntwo\n[c] b\n", "c")
        self.assertEqual(work.git("log", "--format=%s").split(), ["Two", "One", "base"])

    def test_a_topic_that_changes_the_lines_of_another_has_to_need_it(self):
        self.edit("first\n", "better\n", "two")
        with self.assertRaisesRegex(Failure, "patch two changes lines that one adds to old.c"):
            self.with_topics("[a]\none\n[b]\ntwo\n", "b")

    def test_bad_topics_are_named(self):
        for listing, wanted, message in (
            ("[a]\none\n", "z", "TOPICS=z is not one of: a$"),
            ("[a] b\none\n[b]\ntwo\n", "a", "a needs b, no earlier topic"),
            ("[a]\none\n[a]\ntwo\n", "a", "does not start a new"),
            ("[a b]\none\n", "a", "does not start a new"),
        ):
            with self.subTest(listing), self.assertRaisesRegex(Failure, message):
                self.with_topics(listing, wanted)

    def test_the_posting_of_a_topic_applies_to_the_pristine_base(self):
        (self.stored / "b").mkdir()
        (self.stored / "two.patch").rename(self.stored / "b/two.patch")
        (self.stored / "b/cover-letter").write_text("Only b\n\nWhy b.\n")
        work, out = self.with_topics("[a]\none\n[b]\ntwo\n"), self.top / "mail"
        git.git(self.base, "am", *mail.write_topic(work, work.layers(), "b", out))
        self.assertEqual((self.base / "old.c").read_text(),
                         BASE.replace("line 5\n", "line 5\nsecond\n"))
        self.assertRegex((out / "0000-cover-letter.txt").read_text(),
                         r"(?s)0/1\] Only b.*Why b.*The base is Toy 1 alone"
                         f".*\nbase-commit: {self.source.commit}\n")

    def test_the_export_applies_with_git_am(self):
        out = self.top / "mail"
        mail.write(self.open(), out)
        git.git(self.base, "am", *sorted(out.iterdir())[1:])
        self.assertEqual((self.base / "old.c").read_text(), self.file.read_text())
        self.assertEqual(git.git(self.base, "log", "--format=%s"), "Two\nOne\nbase")
        self.assertIn("[PATCH 0/2] Toy", sorted(out.iterdir())[0].read_text())
