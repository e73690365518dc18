# SPDX-License-Identifier: GPL-2.0
"""Downloads from Debian's signed archive, through an apt state of our own."""

import functools
import os
import re
import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from . import packages as host
from .image import merge_usr
from .process import Failure, capture, digest, locked, outdated, output, say, step, write_if_changed
from .target import CACHE, Target

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
STATE = CACHE / "apt"
MAX_AGE_SECONDS = 24 * 3600
# A guest holds its packages in memory.
MAX_INSTALLED_MIB = 1024
NOT_INSTALLED = ("doc", "info", "lintian", "locale")
MIRRORS = ("apt-get", "indextargets", "--format", "$(REPO_URI)", "Created-By: Packages")


@functools.cache
def mirror() -> str:
    """The mirror that the host gets Debian's main archive from."""
    if not shutil.which("apt-get") or not KEYRING.exists():
        raise Failure(
            "QEMU, busybox and (without KSRC) Linux come from Debian's archive, which takes "
            "apt, dpkg-dev and debian-archive-keyring: install your distribution's packages "
            "of these, or use a Debian container"
        )
    if os.environ.get("DEBIAN_MIRROR"):
        return os.environ["DEBIAN_MIRROR"]
    found = output([*MIRRORS, "Origin: Debian", "Label: Debian"]).split()
    if host.is_debian():
        # Labels are only known after an `apt-get update`.
        found += [
            uri for uri in output([*MIRRORS, "--no-release-info", "Component: main"]).split()
            if re.search(r"/debian(/|\.list/?)$", uri)
        ]
    if not found:
        raise Failure("apt knows no mirror of Debian here: name one with DEBIAN_MIRROR=url")
    return found[0]


def _security_mirror() -> str:
    """The host's mirror of Debian's security archive, or else the one beside the main archive."""
    beside = mirror().rstrip("/") + "-security"
    if os.environ.get("DEBIAN_MIRROR"):
        return beside
    return [*output([*MIRRORS, "Label: Debian-Security"]).split(), beside][0]


class Suite:
    """The source packages of a suite or, given an architecture, its binary ones."""

    def __init__(self, name: str, arch: str = "") -> None:
        self.name = name
        self.arch = arch
        self.dir = STATE / f"{name}-{arch or 'source'}"

    def _apt(self, program: str, *args: str) -> list[str]:
        arch = self.arch or "amd64"
        return [
            program, "-q",
            f"-oDir::Etc::SourceList={self.dir}/sources.list",
            "-oDir::Etc::SourceParts=/dev/null",
            "-oDir::Etc::Preferences=/dev/null", "-oDir::Etc::PreferencesParts=/dev/null",
            f"-oDir::State::Lists={self.dir}/lists", "-oDir::State::Status=/dev/null",
            f"-oDir::Cache={self.dir}", f"-oAPT::Architecture={arch}",
            f"-oAPT::Architectures={arch}", "-oAcquire::Languages=none", "-oAcquire::Retries=3",
            "-oAPT::Sandbox::User=root", *args,
        ]

    def _update(self) -> None:
        stamp = self.dir / "updated"
        if stamp.exists() and time.time() - stamp.stat().st_mtime < MAX_AGE_SECONDS:
            return
        kind = "deb" if self.arch else "deb-src"
        url = _security_mirror() if self.name.endswith("-security") else mirror()
        line = f"{kind} [signed-by={KEYRING}] {url} {self.name} main\n"
        write_if_changed(self.dir / "sources.list", line.encode())
        (self.dir / "lists/partial").mkdir(parents=True, exist_ok=True)
        try:
            step(f"reading Debian's index {self.dir.name}",
                 self._apt("apt-get", "update", "--error-on=any"), self.dir / "update.log")
        except Failure:
            if not stamp.exists():
                raise
            say("  the mirror is out of reach: using the index from last time")
        stamp.touch()

    def versions(self, package: str) -> list[str]:
        """Those of a source package."""
        with locked(self.dir):
            self._update()
            listing = output(self._apt("apt-cache", "showsrc", "--only-source", package))
        return re.findall(r"^Version: (\S+)$", listing, re.MULTILINE)

    def names(self, prefix: str) -> list[str]:
        """Those of the binary packages that begin so."""
        with locked(self.dir):
            self._update()
            return output(self._apt("apt-cache", "pkgnames", prefix)).split()

    def download(self, package: str, version: str) -> Path:
        """The directory with a source package's files. apt resumes and checks them."""
        get = ["source", "--download-only", "--only-source"]
        into = CACHE / "downloads" / f"{package}-{upstream(version)}"
        into.mkdir(parents=True, exist_ok=True)
        with locked(self.dir):
            step(f"downloading {package} {version}",
                 self._apt("apt-get", *get, f"{package}={version}"),
                 self.dir / "download.log", into)
        return into

    def unpacked(self, *packages: str) -> Path:
        """A directory into which these binary packages are unpacked, once."""
        into = CACHE / "sysroots" / f"{self.dir.name}-{packages[0]}-{digest(*packages)[:8]}"
        with outdated(into.with_name(into.name + ".done"), "") as due:
            if due:
                shutil.rmtree(into, ignore_errors=True)
                into.mkdir(parents=True)
                with locked(self.dir):
                    self._update()
                    step(f"downloading {' '.join(packages)} for {self.arch}",
                         self._apt("apt-get", "download", *packages),
                         self.dir / "download.log", into)
                for deb in list(into.glob("*.deb")):
                    output(["dpkg-deb", "-x", deb, into])
                    deb.unlink()
        return into

    def _resolve(self, packages: tuple[str, ...]) -> list[str]:
        """The file names of these packages and of all that they depend on."""
        known = output(self._apt("apt-cache", "pkgnames")).split()
        if unknown := [name for name in packages if name not in known]:
            raise Failure(f"Debian's {self.name} has no package {unknown[0]} for {self.arch}")
        files: list[str] = re.findall(r"^'\S+' (\S+\.deb) ", output(self._apt(
            "apt-get", "install", "--print-uris", "--yes", "--no-install-recommends", *packages,
        )), re.MULTILINE)
        listing = output(self._apt("apt-cache", "show", "--no-all-versions", *_names(files)))
        mib = sum(map(int, re.findall(r"^Installed-Size: (\d+)", listing, re.MULTILINE))) >> 10
        if mib > MAX_INSTALLED_MIB:
            raise Failure(f"with their dependencies these packages take {mib} MiB, over the "
                          f"limit of {MAX_INSTALLED_MIB}: {' '.join(packages)}")
        return files

    def root(self, *packages: str) -> Path:
        """A root file system of these packages and their dependencies, made once.

        Their scripts are for another machine, and do not run. DEBIAN/shlibs says which
        package each library is from.
        """
        packages = tuple(sorted(set(packages)))
        into = CACHE / "roots" / f"{self.dir.name}-{digest(*packages)[:12]}"
        with outdated(into.with_suffix(".done"), "") as due:
            if due:
                debs = self.dir / "debs"
                with locked(self.dir):
                    self._update()
                    files = self._resolve(packages)
                    debs.mkdir(exist_ok=True)
                    step(f"downloading {len(files)} packages for {self.arch}",
                         self._apt("apt-get", "download", *_names(files)),
                         self.dir / "download.log", debs)
                shutil.rmtree(into, ignore_errors=True)
                _install([debs / name for name in files], into)
        return into


def _names(files: list[str]) -> list[str]:
    return [name.partition("_")[0] for name in files]


def _install(debs: list[Path], root: Path) -> None:
    merge_usr(root)
    control, shlibs = root / "DEBIAN", b""
    for deb in debs:
        # A link must not lead to the host's files, neither for tar nor for a compiler.
        capture(["tar", "-xp", "--no-same-owner", "--keep-directory-symlink",
                 f"--transform=flags=s;s,^/,{root}/,",
                 *(f"--exclude=./usr/share/{name}" for name in NOT_INSTALLED)],
                root, stdin=capture(["dpkg-deb", "--fsys-tarfile", deb]))
        output(["dpkg-deb", "--control", deb, control])
        shlibs += b"".join(path.read_bytes() for path in control.glob("shlibs"))
        shutil.rmtree(control)
    write_if_changed(control / "shlibs", shlibs)
    for link in [path for path in root.rglob("*") if path.is_symlink()]:
        if (to := link.readlink()).is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(to, link.parent))


def depends(deb: Path) -> list[str]:
    field = output(["dpkg-deb", "--field", deb, "Depends"])
    return [entry.split()[0].partition(":")[0] for entry in field.split(",") if entry]


def upstream(version: str) -> str:
    """7.3.8 for 7.3.8-1~bpo13+1."""
    return re.split(r"[+-]", version.rpartition(":")[2])[0]


def _of_line(line: str, versions: list[str]) -> list[str]:
    return [version for version in versions
            if re.fullmatch(rf"{re.escape(line)}\.\d+", upstream(version))]


def nearest(wanted: str, versions: list[str]) -> str:
    """wanted if it is there; else the closest point release of its line, the later of two."""
    line, _, point = upstream(wanted).rpartition(".")
    points = {version: int(upstream(version).removeprefix(f"{line}."))
              for version in _of_line(line, versions)}
    if not points:
        raise Failure(f"Debian's archive has neither {wanted} nor another release of {line}")
    return min(points, key=lambda v: (v != wanted, abs(points[v] - int(point)), -points[v]))


def numbers_in(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def release_of(line: str, wanted: str, versions: list[str]) -> str:
    """Debian's version of a point release such as 7.3.4, or of the line's newest."""
    known = {upstream(version): version
             for version in sorted(_of_line(line, versions), key=numbers_in)}
    if wanted == "newest" and known:
        return [*known.values()][-1]
    if wanted not in known:
        raise Failure(f"RELEASE={wanted} is not in Debian's archive, which has: "
                      f"{', '.join(known)}. KSRC=dir takes any tree")
    return known[wanted]


def for_guests(debian_arch: str) -> Suite:
    """Binary packages of the release that the host's compilers belong to."""
    return Suite(host.release(), debian_arch)


def system(target: Target, packages: Iterable[str]) -> Path:
    """The root file system of a guest with these packages.

    It has the dynamic busybox, since the static one's shell prefers its applets to any program.
    """
    return for_guests(target.arch.debian).root("busybox", *packages)
