# SPDX-License-Identifier: GPL-2.0
"""Pristine sources, each as one commit in a git store that all work trees share."""

import lzma
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..base import git, packages
from ..base.debian import Suite, upstream
from ..base.process import Failure, digest, locked, outdated, output, say, step
from ..base.target import CACHE, Target, kernel_version

STORE = CACHE / "sources.git"
# 7.3 is the release as kernel.org has it. 6.12 is Debian's own tree, with Debian's patches.
LINUX = {
    "7.3": (Suite("trixie-backports"), "linux"),
    "6.12": (Suite("bookworm-security", "amd64"), "linux-source-6.12"),
}
QEMU_SUITE, QEMU_LINE = "trixie", "10.0"


@dataclass(frozen=True)
class Source:
    title: str
    commit: str
    repo: Path = STORE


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


def _from_debian(
    title: str, suite: Suite, package: str, version: str, unpack: Callable[[Path, Path], None]
) -> Source:
    name = f"refs/tags/{package}-{upstream(version)}"
    _store()
    # Reading another source in holds the lock for a minute.
    if commit := git.ref(STORE, name):
        return Source(title, commit)
    with locked(STORE):
        if not git.ref(STORE, name):
            work, index = CACHE / "unpacked", CACHE / "unpacked.index"
            shutil.rmtree(work, ignore_errors=True)
            index.unlink(missing_ok=True)
            unpack(suite.download(package, version), work)
            git.git(STORE, "update-ref", name, _import(work, index, title, "--force"))
            shutil.rmtree(work)
            index.unlink()
        return Source(title, git.ref(STORE, name))


def _unpack_linux(downloads: Path, into: Path) -> None:
    """Unpack a source package's .orig tarball, or the tarball in a linux-source package."""
    into.mkdir()
    with tempfile.TemporaryDirectory(dir=CACHE) as work:
        if debs := list(downloads.glob("*.deb")):
            output(["dpkg-deb", "-x", max(debs, key=lambda path: path.stat().st_mtime), work])
        tarballs = [*downloads.glob("*.orig.tar.xz"), *Path(work).glob("usr/src/*.tar.xz")]
        step("unpacking Linux", ["tar", "--strip-components=1", "-xf", tarballs[0]],
             CACHE / "unpack.log", into)


def _unpack_qemu(downloads: Path, into: Path) -> None:
    """Debian's patches stay: they remove the need for pycotap and edk2."""
    dsc = max(downloads.glob("*.dsc"), key=lambda path: path.stat().st_mtime)
    step("unpacking QEMU", ["dpkg-source", "--no-copy", "-x", dsc, into],
         CACHE / "unpack.log", CACHE)
    shutil.rmtree(into / ".pc")


def linux(target: Target) -> Source:
    if target.ksrc:
        title = f"Linux {kernel_version(target.ksrc)}"
        _store()
        with locked(STORE):
            index = STORE / f"index-{digest(str(target.ksrc))[:12]}"
            source = Source(title, _import(target.ksrc, index, title))
        say(f"{title}, from {target.ksrc}")
        return source
    if not packages.is_debian():
        raise Failure(f"this is not Debian: name a Linux {target.base} tree with KSRC=dir")
    suite, package = LINUX[target.base]
    version = suite.newest(package, target.base)
    say(f"Linux {upstream(version)}, from Debian's {suite.name}")
    return _from_debian(f"Linux {upstream(version)}", suite, package, version, _unpack_linux)


def debian_config(target: Target) -> bytes:
    """The .config of Debian's own kernel, for the target's base and architecture."""
    arch = target.arch.debian
    root = Suite(LINUX[target.base][0].name, arch).unpacked(f"linux-config-{target.base}")
    return lzma.decompress(next(root.glob(f"usr/src/*/config.{arch}_none_{arch}.xz")).read_bytes())


def qemu() -> Source:
    suite = Suite(QEMU_SUITE)
    version = suite.newest("qemu", QEMU_LINE)
    return _from_debian(f"QEMU {upstream(version)}", suite, "qemu", version, _unpack_qemu)
