# SPDX-License-Identifier: GPL-2.0
"""`make exec` and `make run` with a user's own program, packages and directory."""

import os
import re
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from lzma import decompress
from pathlib import Path
from unittest import mock

from ... import build, vm
from ...base.machines import MACHINES
from ...base.process import output
from ..workbench.make import MakeTest

GIB = 1 << 30


def _children(parent):
    return [int(pid) for pid in output(["ps", "-o", "pid=", "--ppid", str(parent)]).split()]


class SessionTest(MakeTest):
    def script(self, text, *args):
        (self.top / "script").write_text(text)
        return self.make("exec", f"PROG={self.top}/script", *args)

    def test_stock_streams_and_arguments(self):
        done = self.script(
            "#!/bin/sh\necho 1\necho 2 >/dev/stdout\necho 3 >/dev/fd/1\necho 4 >/dev/stderr\n"
            "su nobody -c 'echo 5 >/proc/self/fd/1'\ncat /dev/stdin\n"
            "[ -t 1 ] || [ -p /dev/stdout ] || grep -o 'mine=[^ ]*' /proc/cmdline\nnproc\n",
            "PERF=0", "APPEND=mine=$(a)", "QEMU_ARGS=-smp 3")
        self.assertEqual(done.stdout.split(), ["1", "2", "3", "5", "mine=$(a)", "3"])
        self.assertIn("\n4\n", done.stderr)

    def test_stock_share_takes_a_gibibyte_both_ways(self):
        share = self.top / "it's, $shared"
        share.mkdir()
        with (share / "in").open("wb") as file:
            file.seek(GIB - 4)
            file.write(b"host")
        done = self.script(
            "#!/usr/bin/env python3\nimport mmap, os\nos.system('dd if=in of=out bs=4M')\n"
            "with open('out', 'r+b') as f: mmap.mmap(f.fileno(), 5)[:] = b'guest'\n",
            f"SHARE={share}")
        self.assertEqual(done.returncode, 0, done.stderr)
        with (share / "out").open("rb") as file:
            start = file.read(5)
            file.seek(GIB - 4)
            self.assertEqual((start, file.read()), (b"guest", b"host"))

    def test_stock_dynamic_program_brings_its_library(self):
        gcc = f"{self.target.arch.cross}gcc"
        (self.top / "lib.c").write_text("int answer(void) { return 42; }")
        (self.top / "main.c").write_text("int answer(void); int main(void) { return answer(); }")
        output([gcc, "-shared", "-fPIC", "-o", "libmine.so", "lib.c"], self.top)
        output([gcc, "-o", "a=b", "main.c", "-L.", "-lmine", "-Wl,-rpath,$ORIGIN"], self.top)
        self.assertIn("Error 42", self.make("exec", f"PROG={self.top}/a=b", "PERF=0").stderr)
        (self.top / "libmine.so").unlink()
        self.assert_refused("needs libmine.so", "exec", f"PROG={self.top}/a=b", "PERF=0")

    def test_demo_runs_on_every_machine(self):
        for machine in MACHINES.values():
            if machine.arch == self.machine.arch:
                text = self.succeeds("run", f"MACHINE={machine.name}")
                self.assertRegex(text, r"\nscale .* 100% packed", machine.name)
                if machine.arch == "arm64":
                    self.assertRegex(text, r"\nbrighten .*% +512 ", machine.name)

    def test_run_profiles_xz(self):
        data = Path("/usr/bin/python3").read_bytes()[:300000]
        (self.top / "big.tar").write_bytes(data)
        # The host's xz is for one architecture.
        packages = ["PACKAGES=xz-utils"] * bool(self.target.arch.cross)
        text = self.succeeds("run", "PROG=/usr/bin/xz", "ARGS=-T2 -k big.tar",
                             f"SHARE={self.top}", *packages)
        self.assertEqual(decompress((self.top / "big.tar.xz").read_bytes()), data)
        self.assertEqual((self.top / "perf.data").stat().st_uid, os.geteuid())
        self.assertRegex(text, r"command\n.*% +\d+ +1/2 .* xz\n")
        self.assertRegex(text, rf"\n{time.gmtime().tm_year}-.* 1/2 .*liblzma")
        self.assertRegex(text, r"instructions\n.*liblzma.* no \d+%")
        self.assertRegex(text, r"starts at\n.*% +\d+ .*lzma" if self.machine.arch == "x86_64"
                         else "No basic blocks")

    def test_stock_guest_waits_for_gdb(self):
        said = self.enterContext(mock.patch.dict(vm.boot.__globals__, say=mock.Mock()))["say"]
        with ThreadPoolExecutor() as pool, socket.socket(socket.AF_UNIX) as gdb:
            booted = pool.submit(vm.boot, build.image(self.target), replace(self.machine, gdb=True),
                                 vm.Job("gdb", "echo ran"))
            while not booted.done() and not (said.called and gdb.connect_ex(
                    re.search("remote (.*)'", said.call_args[0][0])[1]) == 0):
                time.sleep(0.1)
            # Why has it stopped? Then, continue.
            gdb.sendall(b"$?#3f")
            answer = gdb.recv(100)
            while b"#" not in answer:
                answer += gdb.recv(100)
            gdb.sendall(b"+$c#63")
            self.assertEqual(booted.result().checked(), "ran\n")
        self.assertIn(b"$T05", answer)

    def test_stock_hangup_ends_the_emulator(self):
        (self.top / "script").write_text("#!/bin/sh\necho up\nsleep 1000\n")
        with subprocess.Popen(self.command("exec", "PERF=0", f"PROG={self.top}/script"),
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
                              ) as make:
            self.assertEqual(make.stdout.readline(), b"up\n")
            (workbench,) = _children(make.pid)
            emulators = _children(workbench)
            os.kill(workbench, signal.SIGHUP)
        left = [pid for pid in emulators if Path(f"/proc/{pid}").exists()]
        for pid in left:
            os.kill(pid, signal.SIGKILL)
        self.assertTrue(emulators)
        self.assertEqual(left, [])
