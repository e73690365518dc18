# SPDX-License-Identifier: GPL-2.0
"""The Makefile, as a user calls it."""

import shlex
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from .. import deb, kernel, tests
from ..process import Failure, output, step
from ..settings import ROOT, ccache_env


def make(*args):
    inherited = [f"{name}={value}" for name, value in tests.settings.variables.items()
                 if name in ("BASE", "KSRC", "STOCK")]
    return subprocess.run(["make", "-s", "-C", ROOT, f"O={tests.settings.out}", *inherited, *args],
                          capture_output=True, text=True, check=False)


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_refused(self, message, *args):
        done = make(*args)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(message, done.stderr.splitlines()[0])
        self.assertNotIn("Traceback", done.stderr)

    def test_bad_variables(self):
        self.assert_refused("ARCH=mips is not one of: x86_64, arm64", "run", "ARCH=mips")
        self.assert_refused("SMP=0 is not a number from 1 to 8", "run", "SMP=0")
        self.assert_refused("STOCK=yes is not one of", "run", "STOCK=yes")
        self.assert_refused("is not a Linux source tree", "run", f"KSRC={self.top}")
        self.assert_refused("set O to a path without spaces", "run", f"O={self.top}/a b")
        self.assert_refused("TESTS=nothing is not one of", "test", "TESTS=nothing")

    def test_unsupported_kernel(self):
        (self.top / "kernel/events").mkdir(parents=True)
        (self.top / "kernel/events/core.c").touch()
        (self.top / "Makefile").write_text("VERSION = 5\nPATCHLEVEL = 4\nSUBLEVEL = 1\n")
        self.assert_refused("is Linux 5.4.1; the series is for", "run", f"KSRC={self.top}")

    def test_bad_programs(self):
        self.assert_refused("name the program", "exec")
        self.assert_refused("is not a file", "exec", f"PROG={self.top}")
        self.assert_refused("linked dynamically", "exec", "PROG=/bin/true")
        self.assert_refused("not built for ARCH=arm64", "exec", "PROG=/bin/true", "ARCH=arm64")

    def test_config_as_editors_save_it(self):
        config = self.top / "my config"
        given = replace(tests.settings.on("x86_64"), variables={"CONFIG": str(config)})
        for text in (b"\xef\xbb\xbfCONFIG_A=y\r\n# CONFIG_B is not set\r\n",
                     b"CONFIG_A=y \r# CONFIG_B is not set\t"):
            config.write_bytes(text)
            self.assertEqual(deb._given_config(given), b"CONFIG_A=y\n# CONFIG_B is not set\n")
        config.write_bytes(b"CONFIG_ARM64=y \n")
        with self.assertRaisesRegex(Failure, "is for arm64: add ARCH=arm64"):
            deb._given_config(given)

    def test_full_disk(self):
        with self.assertRaisesRegex(Failure, "the disk is full"):
            step("filling a disk", ["cp", "/bin/true", "/dev/full"], self.top / "log")

    def test_builds_do_not_run_in_the_checkout(self):
        seen = step("asking make", ["make", "-sf/dev/null", "--eval=all:;@echo $(PWD) $(CURDIR)"],
                    self.top / "log")
        self.assertEqual(seen.split(), [str(self.top), str(self.top.resolve())])

    def test_cached_compiler_sees_a_new_payload_of_the_same_size(self):
        (self.top / "piggy.S").write_text('.incbin "payload"\n')
        (self.top / "Makefile").write_text("%.o: %.S\n\t$(CC) -Wp,-MMD,deps -c -o $@ $<\n")
        env = ccache_env(self.top) | {"CCACHE_DIR": str(self.top / "ccache")}
        for payload in (b"the old kernel", b"the new kernel"):
            (self.top / "payload").write_bytes(payload)
            output(["make", "-B", f"CC={kernel.CCACHE}gcc", "piggy.o"], self.top, env)
            self.assertIn(payload, (self.top / "piggy.o").read_bytes())

    def test_exec_keeps_arguments_streams_and_status(self):
        program = self.top / "it's a $script"
        program.write_text('#!/bin/sh\nprintf "[%s]\\n" "$@"\necho complaint >&2\nexit 42\n')
        args = ["two words", "it's", '"quoted"', "$HOME", "$(shell false)", "", "a;b*", "é#\\"]
        done = make("exec", f"PROG={program}", f"ARGS={shlex.join(args)}")
        self.assertEqual(done.stdout, "".join(f"[{arg}]\n" for arg in args))
        self.assertIn("complaint\n", done.stderr)
        self.assertIn("Error 42", done.stderr)
