# SPDX-License-Identifier: GPL-2.0
"""PROG: where it is, whether the guest can run it, and what has to go along."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..base.debian import system
from ..base.image import Files
from ..base.process import Failure, output
from ..base.target import Target
from ..build import libraries
from ..build.image import static_busybox

ELF_MACHINES = {"x86_64": (3, 62), "arm64": (40, 183)}
MAX_BYTES = 256 << 20
# The most of a #! line that Linux reads.
HEAD_BYTES = 256
PERF = "perf"


@dataclass(frozen=True)
class Program:
    # Its arguments go after these words.
    command: list[str]
    files: Files
    packages: tuple[str, ...]


@dataclass(frozen=True)
class Guest:
    """What a guest is going to have."""

    target: Target
    packages: tuple[str, ...]
    has_perf: bool

    def file(self, path: str) -> Path | None:
        """A file of the packages, by its path or as a command."""
        if not self.packages:
            return None
        root = system(self.target, self.packages)
        names = [path] if "/" in path else [f"/usr/bin/{path}", f"/usr/sbin/{path}"]
        return next((found for name in names
                     if name.startswith("/") and (found := root / name[1:]).is_file()), None)

    def is_perf(self, path: str) -> bool:
        return self.has_perf and _command_name(path) == PERF

    def runs(self, path: str) -> bool:
        applets = output([static_busybox("amd64"), "--list"]).split()
        return _command_name(path) in applets or self.is_perf(path) or bool(self.file(path))


def _command_name(path: str) -> str:
    return path.removeprefix("/usr").removeprefix("/bin/")


def _check_script(guest: Guest, given: str, head: bytes) -> None:
    line = os.fsdecode(head[2:].partition(b"\n")[0])
    if "\r" in line:
        raise Failure(f"PROG={given} has CRLF or CR line ends, which Linux takes for part of "
                      "the interpreter's name: save it with LF")
    words = line.split()
    if not words or not words[0].startswith("/"):
        raise Failure(f"PROG={given} does not name its interpreter by an absolute path after #!")
    wanted = words[:1]
    if _command_name(words[0]) == "env":
        wanted += [word for word in words[1:] if word[0] != "-" and "=" not in word][:1]
    for name in wanted:
        if not guest.runs(name):
            raise Failure(f"PROG={given} needs the interpreter {name}, which the guest lacks: "
                          "name its package in PACKAGES")


def _check(guest: Guest, given: str, path: Path) -> bool:
    """Refuse what cannot run. The result is whether it is linked dynamically."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if head.startswith(b"#!"):
        _check_script(guest, given, head)
        return False
    if head.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        raise Failure(f"PROG={given} starts with a byte order mark, where Linux needs #!")
    machine = libraries.machine_of(path)
    if machine is None:
        raise Failure(f"PROG={given} is neither an ELF program nor a #! script")
    if machine not in ELF_MACHINES[guest.target.arch.name]:
        raise Failure(f"PROG={given} is not built for ARCH={guest.target.arch.name}; "
                      "PACKAGES brings Debian's programs for that architecture")
    return bool(libraries.interpreter(path))


def _with_libraries(guest: Guest, given: str, path: Path, name: str) -> Program:
    """Libraries that the guest lacks come from the host, for this program alone."""
    guest = Guest(guest.target, guest.packages or ("libc6",), guest.has_perf)
    loader = libraries.interpreter(path) or ""
    if not guest.file(loader):
        raise Failure(f"PROG={given} needs the loader {loader}, which the guest lacks: "
                      "name its package in PACKAGES, or link with -static")
    root, triplet = system(guest.target, guest.packages), guest.target.arch.triplet
    places = [*map(Path, filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":"))),
              *(top / lib for top in (root, Path("/")) for lib in
                (f"usr/lib/{triplet}", "usr/lib32", f"usr/{triplet}/lib", "usr/local/lib",
                 "usr/lib", "usr/lib64"))]
    own = {f"/prog/.lib/{Path(lib).name}": found
           for lib, found in libraries.needed(path, places).items()
           if not found.is_relative_to(root)}
    # env itself would take a name with = for a variable.
    env = ["env", "LD_LIBRARY_PATH=/prog/.lib", "sh", "-c", 'exec "$0" "$@"'] if own else []
    return Program([*env, name], {name: path, **own}, guest.packages)


def find(guest: Guest, given: str, path: Path) -> Program:
    """given is PROG as it was typed, and path what that is on the host."""
    # A bare name is first of all a file of the current directory.
    if "/" in given or not path.exists():
        if guest.is_perf(given):
            return Program(["/usr/bin/perf"], {}, guest.packages)
        if packaged := guest.file(given):
            _check(guest, given, packaged)
            inside = packaged.relative_to(system(guest.target, guest.packages))
            return Program([f"/{inside}"], {}, guest.packages)
    if not path.is_file():
        raise Failure(f"PROG={path} is not a file, neither here nor in the guest's PACKAGES")
    if path.stat().st_size > MAX_BYTES:
        raise Failure(f"PROG={path} is over the limit of {MAX_BYTES >> 20} MiB")
    name = f"/prog/{path.name}"
    if _check(guest, given, path):
        return _with_libraries(guest, given, path, name)
    return Program([name], {name: path}, guest.packages)
