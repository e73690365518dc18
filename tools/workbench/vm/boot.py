# SPDX-License-Identifier: GPL-2.0
"""Booting a guest, running one shell script in it, and judging how that went."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..base.image import Files, Image
from ..base.machines import ARCHES, Machine
from ..base.process import Failure, say
from . import initramfs, tsc
from .channel import Channel

BOOT_SECONDS = 300
WAKE_SECONDS = 2
# sync, so that the host sees each write; a cache, so that programs can map files.
MOUNT_SHARE = """mkdir /share
mount -t 9p -o trans=virtio,version=9p2000.L,msize=512000,cache=mmap,sync share /share || exit
cd /share
"""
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
    files: Files = field(default_factory=dict)
    cmdline: str = ""
    # Seconds without output after which the guest is given up; None to wait for ever.
    silence: int | None = 600
    # Gets the stream's number (1 or 2) and the bytes, as they arrive.
    echo: Callable[[int, bytes], None] | None = None
    interactive: bool = False
    # In MiB, besides what the files take.
    memory: int = 1024
    # A host directory, which the script starts in.
    share: Path | None = None
    # The guest suspends to RAM, and the host wakes it.
    suspends: bool = False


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


def _quoted(path: Path) -> str:
    """A path as the value in one of QEMU's option lists."""
    return str(path).replace(",", ",,")


def _as_root() -> list[str]:
    """Have the guest's root own what the user does: perf reads no other user's recording."""
    unshare = ["unshare", "--map-root-user"]
    works = os.geteuid() and not subprocess.run([*unshare, "true"], stderr=subprocess.DEVNULL,
                                                check=False).returncode
    return unshare if works else []


def _command(image: Image, machine: Machine, job: Job, work: Path) -> list[str | Path]:
    arch = ARCHES[machine.arch]
    cpu, rate = machine.cpu, ""
    if arch.name == "x86_64" and machine.is_model and not machine.icount:
        cpu, rate = f"{cpu},tsc-frequency={tsc.khz()}000", f"tsc_early_khz={tsc.khz()} "
    cmdline = (
        f"console={arch.console} loglevel=5 panic=-1 kunit.enable=0 "
        f"{arch.cmdline * machine.is_model} {rate}{job.cmdline} {machine.cmdline} "
        f"-- /dev/{arch.channel}"
    )
    initrd = initramfs.write(image, MOUNT_SHARE * bool(job.share) + job.script, job.files, work)
    # The archive is in memory twice while it is unpacked, and tmpfs may fill half.
    memory = job.memory + (initrd.stat().st_size >> 26) * 3 * 64
    command: list[str | Path] = [
        image.qemu, *arch.board, "-accel", machine.accel, "-nic", "none", "-nodefaults",
        "-no-reboot", "-display", "none", "-cpu", cpu, "-m", f"{memory}M",
        "-smp", str(machine.icount_cpus if machine.icount else machine.smp), "-L", image.firmware,
        "-kernel", image.kernel, "-append", "root=LABEL=root rw " * bool(image.disk) + cmdline,
        "-initrd", image.disk.initrd if image.disk else initrd,
    ]
    if image.disk:
        # The x86 board has one of that name.
        command += ["-device", "ich9-ahci,id=ide"] * (arch.name == "arm64")
        for port, (name, path) in enumerate({"root": image.disk.root, "job": initrd}.items()):
            command += ["-drive", f"id={name},file={_quoted(path)},format=raw,if=none,snapshot=on",
                        "-device", f"ide-hd,drive={name},serial={name},bus=ide.{port}"]
    if machine.board:
        command += ["-M", machine.board]
    if machine.icount:
        # A guest that waits for the host's files must not skip ahead to its next timer.
        command += ["-icount", f"shift=0,sleep={'on' if job.share else 'off'}",
                    "-rtc", "clock=vm,base=2026-01-01", "-seed", "1"]
    if job.share:
        command = [
            *_as_root(), *command,
            "-fsdev", f"local,id=share,path={_quoted(job.share)},security_model=none,"
                      "multidevs=remap",
            "-device", f"virtio-9p-{arch.virtio},fsdev=share,mount_tag=share",
        ]
    return [*command, *machine.args]


def _for_gdb(image: Image, machine: Machine, socket: Path) -> list[str]:
    gdb = "gdb-multiarch" if ARCHES[machine.arch].cross else "gdb"
    say("The guest is stopped, and waits for:\n  "
        + shlex.join([gdb, str(image.vmlinux), "-ex", f"target remote {socket}"]))
    return ["-S", "-chardev", f"socket,id=gdb,path={_quoted(socket)},server=on,wait=off",
            "-gdb", "chardev:gdb"]


def _watch(
    emulator: subprocess.Popen[bytes], channel: Channel, job: Job, result: Result, patient: bool
) -> None:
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
        if limit and not patient and time.monotonic() - heard > limit:
            result.problems.append(f"timeout: the guest was silent for {limit} s")
            break
    result.stdout, result.stderr = (streams[kind].decode(errors="replace") for kind in "OE")


def _emulate(image: Image, machine: Machine, job: Job, result: Result) -> None:
    # The path of a socket has to be short.
    with tempfile.TemporaryDirectory(dir=image.dir, prefix="guest-") as directory, \
            tempfile.TemporaryDirectory(prefix="gdb-") as short:
        work = Path(directory)
        command = _command(image, machine, job, work)
        if machine.gdb:
            command += _for_gdb(image, machine, Path(short) / "socket")
        console = "stdio,signal=off,logfile" if job.interactive else "file,path"
        channel = Channel(work)
        with (work / "errors").open("w+") as errors, subprocess.Popen(
            [*command, "-chardev", f"{console}={result.log},id=console",
             "-serial", "chardev:console", *channel.options],
            stdin=None if job.interactive else subprocess.DEVNULL, stderr=errors,
            pass_fds=[channel.qemu_socket.fileno()],
        ) as emulator:
            channel.qemu_socket.close()
            try:
                _watch(emulator, channel, job, result, machine.gdb)
            finally:
                code = emulator.poll()
                emulator.terminate()
                channel.close()
            errors.seek(0)
            if code:
                result.problems.append(f"QEMU ended with status {code}: {errors.read()[-500:]}")
            elif result.problems:
                result.problems += [f"QEMU: {line}" for line in errors.read().splitlines()[:1]
                                    if "terminating on signal" not in line]


def boot(image: Image, machine: Machine, job: Job) -> Result:
    """Each boot writes a log of its own, which a later one replaces only if all went well."""
    usual = image.dir / "logs" / f"{job.name}-{machine.name}.console"
    usual.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(usual.suffix, f"{usual.stem}-", usual.parent)
    os.close(handle)
    result = Result(Path(name))
    _emulate(image, machine, job, result)
    result.console = result.log.read_text(errors="replace")
    reports = [line for line in result.console.splitlines() if KERNEL_REPORT.search(line)]
    result.problems += [f"kernel: {line}" for line in reports[:5]]
    if result.status is None and not result.problems:
        result.problems.append("the guest stopped before its job ended")
    if not result.problems:
        result.log = result.log.replace(usual)
    return result
