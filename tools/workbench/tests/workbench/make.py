# SPDX-License-Identifier: GPL-2.0
"""Calling the Makefile as a user does."""

import subprocess
import tempfile
from pathlib import Path

from ...base.target import ROOT
from ..units import Unit


class MakeTest(Unit):
    def setUp(self) -> None:
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def command(self, *args: str) -> list[str]:
        target = self.target
        return ["make", "-s", "-C", str(ROOT), f"O={target.out}", f"BASE={target.base}",
                f"KSRC={target.ksrc or ''}", f"STOCK={target.is_stock:d}",
                f"ARCH={target.arch.name}", *args]

    def make(self, *args: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(self.command(*args), capture_output=True, text=True, check=False)

    def succeeds(self, *args: str) -> str:
        done = self.make(*args)
        self.assertEqual(done.returncode, 0, done.stdout[-2000:] + done.stderr[-2000:])
        return done.stdout

    def assert_refused(self, message: str, *args: str) -> None:
        """One message, before any build. Lines of progress are indented."""
        done = self.make(*args)
        said = [line for line in done.stderr.splitlines() if not line.startswith((" ", "make"))]
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(len(said), 1, done.stderr)
        self.assertIn(message, said[0])
