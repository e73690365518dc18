# SPDX-License-Identifier: GPL-2.0
"""The Makefile, as a user calls it."""

import shlex

from ...base.process import Failure, output, step
from ...base.target import ccache_env
from ...build import kernel
from ...ship import deb
from .make import MakeTest


class CommandTest(MakeTest):
    def test_bad_variables(self):
        self.assert_refused("ARCH=mips is not one of: x86_64, arm64", "run", "ARCH=mips")
        self.assert_refused("SMP=0 is not a number from 1 to 8", "run", "SMP=0")
        self.assert_refused("STOCK=yes is not one of", "run", "STOCK=yes")
        self.assert_refused("is not a Linux source tree", "run", f"KSRC={self.top}")
        self.assert_refused("set O to a path without spaces", "run", f"O={self.top}/a b")
        self.assert_refused("neither newest nor a point release", "run", "RELEASE=7.3")
        self.assert_refused("RELEASE=5.4.1; the series is for", "run", "RELEASE=5.4.1")
        self.assert_refused("TESTS=nothing is not one of", "test", "TESTS=nothing")

    def test_unsupported_kernel(self):
        (self.top / "kernel/events").mkdir(parents=True)
        (self.top / "kernel/events/core.c").touch()
        (self.top / "Makefile").write_text("VERSION = 5\nPATCHLEVEL = 4\nSUBLEVEL = 1\n")
        self.assert_refused("is Linux 5.4.1; the series is for", "run", f"KSRC={self.top}")

    def test_bad_programs(self):
        self.assert_refused("name the program", "exec")
        self.assert_refused("is not a file", "exec", f"PROG={self.top}")
        self.assert_refused("no user named nobody-here", "exec", "PROG=~nobody-here/x")
        self.assert_refused("not built for ARCH=arm64", "exec", "PROG=/bin/true", "ARCH=arm64")

    def test_bad_scripts(self):
        for text, message in (
            (b"#!/bin/sh\r\ntrue\r\n", "has CRLF or CR line ends"),
            (b"\xef\xbb\xbf#!/bin/sh\n", "starts with a byte order mark"),
            (b"#!/usr/bin/ruby\n", "needs the interpreter /usr/bin/ruby"),
            (b"#! /usr/bin/env -S A=b ruby -w\n", "needs the interpreter ruby"),
            (b"#!\n", "does not name its interpreter"),
            (b"true\n", "neither an ELF program nor a #! script"),
        ):
            (self.top / "script").write_bytes(text)
            self.assert_refused(message, "exec", f"PROG={self.top}/script")

    def test_bad_guests(self):
        for variable, message in (
            ("PACKAGES=xz-utils no-such-thing", "has no package no-such-thing for amd64"),
            ("PACKAGES=xz-utils-", "has no package xz-utils-"),
            ("PACKAGES=texlive-full", "over the limit of 1024"),
            (f"SHARE={self.top}/none", "is not a directory"),
            ("QEMU_ARGS=-name 'open", "QEMU_ARGS: no closing quotation"),
        ):
            self.assert_refused(message, "exec", "PROG=/bin/true", variable)

    def test_config_as_editors_save_it(self):
        config = self.top / "my config"
        for text in (b"\xef\xbb\xbfCONFIG_A=y\r\n# CONFIG_B is not set\r\n",
                     b"CONFIG_A=y \r# CONFIG_B is not set\t"):
            config.write_bytes(text)
            self.assertEqual(deb.read_config(config, "x86_64"),
                             b"CONFIG_A=y\n# CONFIG_B is not set\n")
        config.write_bytes(b"CONFIG_ARM64=y \n")
        with self.assertRaisesRegex(Failure, "is for arm64: add ARCH=arm64"):
            deb.read_config(config, "x86_64")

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
        done = self.make("exec", f"PROG={program}", f"ARGS={shlex.join(args)}")
        self.assertEqual(done.stdout, "".join(f"[{arg}]\n" for arg in args))
        self.assertIn("complaint\n", done.stderr)
        self.assertIn("Error 42", done.stderr)
