# SPDX-License-Identifier: GPL-2.0
"""Pristine sources, each as one commit in a git store that all work trees share."""

import functools
import lzma
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ..base import git
from ..base.debian import Suite, nearest, numbers_in, release_of, upstream
from ..base.process import digest, locked, outdated, say, step
from ..base.target import BASES, CACHE, QEMU, Pin, Target, kernel_version

STORE = CACHE / "sources.git"


@dataclass(frozen=True)
class Source:
    title: str
    commit: str
    repo: Path = STORE
    version: str = ""
    # For a pinned version that has left the archive.
    stands_in: bool = False
    # What others' git trees call it. Debian's tarballs do not tell a release's commit.
    revision: str = ""


def _store() -> None:
    with outdated(CACHE / "sources.done", "") as due:
        if due or not STORE.exists():
            git.git(CACHE, "init", "--bare", STORE)


def _import(directory: Path, index: Path, title: str, *add_flags: str) -> str:
    """Commit a directory to the store, writing nothing to the directory."""
    env = {
        "GIT_DIR": str(STORE), "GIT_WORK_TREE": str(directory), "GIT_INDEX_FILE": str(index),
        "GIT_AUTHOR_DATE": "@0 +0000", "GIT_COMMITTER_DATE": "@0 +0000",
    }
    Path(f"{index}.lock").unlink(missing_ok=True)
    # These two settings stream the files into one pack, several times faster.
    step(f"reading {title}",
         ["git", "-c", "core.bigFileThreshold=1", "-c", "core.compression=0",
          "add", "--all", *add_flags], CACHE / "import.log", directory, {**git.ENV, **env})
    tree = git.git(directory, "write-tree", env=env)
    return git.git(directory, "commit-tree", "-m", title, tree, env=env)


def _listed(pin: Pin) -> dict[str, tuple[str, str]]:
    """The suite and the package of each version that Debian has."""
    return {version: (suite, package) for suite, package in reversed(pin.archives)
            for version in Suite(suite).versions(package)}


def _from_debian(project: str, pin: Pin, version: str,
                 unpack: Callable[[Path, Path], None]) -> Source:
    """version is Debian's, or the project's own if that has been read before."""
    name = f"refs/tags/{pin.archives[0][1]}-{upstream(version)}"
    title = f"{project} {upstream(version)}"
    # Reading another source in holds the lock for a minute.
    if not git.ref(STORE, name):
        suite, package = _listed(pin)[version]
        with locked(STORE):
            if not git.ref(STORE, name):
                work, index = CACHE / "unpacked", CACHE / "unpacked.index"
                shutil.rmtree(work, ignore_errors=True)
                index.unlink(missing_ok=True)
                unpack(Suite(suite).download(package, version), work)
                git.git(STORE, "update-ref", name, _import(work, index, title, "--force"))
                shutil.rmtree(work)
                index.unlink()
    return Source(title, git.ref(STORE, name), version=upstream(version),
                  revision=f"v{upstream(version)}")


def _is_read(pin: Pin, release: str) -> bool:
    _store()
    return bool(git.ref(STORE, f"refs/tags/{pin.archives[0][1]}-{release}"))


@functools.cache
def _pinned(project: str, pin: Pin, unpack: Callable[[Path, Path], None]) -> Source:
    release = upstream(pin.version)
    version = release if _is_read(pin, release) else nearest(pin.version, list(_listed(pin)))
    if upstream(version) != release:
        say(f"Debian no longer has {project} {release}, which was tested: using {version}")
    return replace(_from_debian(project, pin, version, unpack),
                   stands_in=upstream(version) != release)


def _unpack_linux(downloads: Path, into: Path) -> None:
    into.mkdir()
    step("unpacking Linux",
         ["tar", "--strip-components=1", "-xf", next(downloads.glob("*.orig.tar.xz"))],
         CACHE / "unpack.log", into)


def _unpack_qemu(downloads: Path, into: Path) -> None:
    """Debian's patches stay: they remove the need for pycotap and edk2."""
    dsc = max(downloads.glob("*.dsc"), key=lambda path: path.stat().st_mtime)
    step("unpacking QEMU", ["dpkg-source", "--no-copy", "-x", dsc, into],
         CACHE / "unpack.log", CACHE)
    shutil.rmtree(into / ".pc")


def pinned(base: str) -> Source:
    return _pinned("Linux", BASES[base], _unpack_linux)


def linux(target: Target) -> Source:
    pin = BASES[target.base]
    if target.ksrc:
        version = kernel_version(target.ksrc)
        _store()
        with locked(STORE):
            index = STORE / f"index-{digest(str(target.ksrc))[:12]}"
            commit = _import(target.ksrc, index, f"Linux {version}")
        head = git.as_user(target.ksrc, "rev-parse", "--verify", "--quiet", "HEAD").stdout.strip()
        source = Source(f"Linux {version}", commit, version=version,
                        revision=head if (target.ksrc / ".git").exists() else f"v{version}")
    elif not target.release:
        source = pinned(target.base)
    else:
        version = target.release if _is_read(pin, target.release) else \
            release_of(target.base, target.release, list(_listed(pin)))
        source = _from_debian("Linux", pin, version, _unpack_linux)
    say(f"{source.title}, from {target.ksrc or 'Debian'}")
    return source


def debian_config(target: Target) -> bytes:
    """The .config of Debian's own kernel for the target's base, or else of its newest kernel."""
    arch = target.arch.debian
    suite = Suite(BASES[target.base].archives[0][0], arch)
    own = f"linux-config-{target.base}"
    names = suite.names("linux-config-")
    root = suite.unpacked(own if own in names else max(names, key=numbers_in))
    return lzma.decompress(next(root.glob(f"usr/src/*/config.{arch}_none_{arch}.xz")).read_bytes())


def qemu() -> Source:
    return _pinned("QEMU", QEMU, _unpack_qemu)
