# SPDX-License-Identifier: GPL-2.0
"""Booting a guest, running one shell script in it, and judging how that went."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from . import initramfs, kernel, qemu
from .channel import Channel
from .process import Failure
from .settings import Settings

BOOT_SECONDS = 300
WAKE_SECONDS = 2
KERNEL_REPORT = re.compile(
    r"WARNING: |BUG[: ]|Oops|Kernel panic|Call [Tt]race|UBSAN: |detected stall|"
    r"unchecked MSR access|NMI received for unknown reason|irq loop stuck|"
    r"new suspected memory leaks|nobody cared|INFO: trying to register|list_(add|del) corruption"
)


@dataclass
class Job:
    # Also names the console log.
    name: str
    script: str
    files: initramfs.Files = field(default_factory=dict)
    cmdline: str = ""
    # Seconds without output after which the guest is given up; None to wait for ever.
    silence: int | None = 600
    # Gets the stream's number (1 or 2) and the bytes, as they arrive.
    echo: Callable[[int, bytes], None] | None = None
    interactive: bool = False
    memory: str = "1G"
    # The guest suspends to RAM, and the host wakes it.
    suspends: bool = False
    emulator: Path | None = None
    linux: kernel.Kernel | None = None


@dataclass
class Result:
    log: Path
    stdout: str = ""
    stderr: str = ""
    console: str = ""
    # None if the job did not get to its end.
    status: int | None = None
    # Kernel warnings, panics and timeouts.
    problems: list[str] = field(default_factory=list)

    def checked(self) -> str:
        """The output of a job that had to succeed."""
        if self.problems or self.status:
            why = "; ".join(self.problems) or f"exit status {self.status}"
            raise Failure(f"the guest failed: {why} (console: {self.log})\n{self.stderr[-2000:]}")
        return self.stdout


def passthrough(stream: int, data: bytes) -> None:
    out = (sys.stdout if stream == 1 else sys.stderr).buffer
    out.write(data)
    out.flush()


def _command(settings: Settings, job: Job, work: Path) -> list[str | Path]:
    arch = settings.arch
    emulator = job.emulator or qemu.build(settings)
    built = job.linux or kernel.build(settings)
    cmdline = (
        f"console={arch.console} loglevel=5 panic=-1 kunit.enable=0 {arch.cmdline} "
        f"{settings.machine.cmdline} {job.cmdline} -- /dev/{arch.channel}"
    )
    command: list[str | Path] = [
        emulator, *arch.board, "-accel", "tcg", "-nic", "none", "-nodefaults", "-no-reboot",
        "-display", "none", "-cpu", settings.machine.cpu, "-m", job.memory,
        "-smp", "1" if settings.icount else str(settings.smp), "-L", qemu.firmware(settings),
        "-kernel", built.image, "-append", cmdline,
        "-initrd", initramfs.build(settings, built, job.script, job.files, work),
    ]
    if settings.icount:
        command += ["-icount", "shift=0,sleep=off", "-rtc", "clock=vm,base=2026-01-01",
                    "-seed", "1"]
    return command


def _watch(emulator: subprocess.Popen[bytes], channel: Channel, job: Job, result: Result) -> None:
    streams = {"O": bytearray(), "E": bytearray()}
    limit: int | None = BOOT_SECONDS
    heard = woken = time.monotonic()
    running = True
    while running:
        time.sleep(0.05)
        running = emulator.poll() is None
        for kind, data in channel.frames():
            heard, limit = time.monotonic(), job.silence
            if kind in streams:
                streams[kind] += data
                if job.echo:
                    job.echo(1 if kind == "O" else 2, data)
            elif kind == "F" and running:
                channel.set_frequency(data)
            elif kind == "X":
                result.status, limit = data[0], BOOT_SECONDS
        if job.suspends and running and time.monotonic() - woken > WAKE_SECONDS:
            woken = time.monotonic()
            channel.wake()
        if limit and time.monotonic() - heard > limit:
            result.problems.append(f"timeout: the guest was silent for {limit} s")
            break
    result.stdout, result.stderr = (streams[kind].decode(errors="replace") for kind in "OE")


def run(settings: Settings, job: Job) -> Result:
    result = Result(settings.kernel_dir / "logs" / f"{job.name}-{settings.machine.name}.console")
    result.log.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.kernel_dir, prefix="guest-") as directory:
        work = Path(directory)
        command = _command(settings, job, work)
        console = f"stdio,signal=off,logfile={result.log}" if job.interactive else \
            f"file,path={result.log}"
        channel = Channel(work)
        with (work / "errors").open("w+") as errors, subprocess.Popen(
            [*command, "-chardev", f"{console},id=console", "-serial", "chardev:console",
             *channel.options],
            stdin=None if job.interactive else subprocess.DEVNULL, stderr=errors,
            pass_fds=[channel.qemu_socket.fileno()],
        ) as emulator:
            channel.qemu_socket.close()
            try:
                _watch(emulator, channel, job, result)
            finally:
                code = emulator.poll()
                emulator.terminate()
                channel.close()
            if code:
                errors.seek(0)
                result.problems.append(f"QEMU ended with status {code}: {errors.read()[-500:]}")
    result.console = result.log.read_text(errors="replace") if result.log.exists() else ""
    reports = [line for line in result.console.splitlines() if KERNEL_REPORT.search(line)]
    result.problems += [f"kernel: {line}" for line in reports[:5]]
    if result.status is None and not result.problems:
        result.problems.append("the guest stopped before its job ended")
    return result
