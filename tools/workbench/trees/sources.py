# SPDX-License-Identifier: GPL-2.0
"""Pristine sources, each as one commit in a git store that all work trees share."""

import lzma
import shutil
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..base import git, packages
from ..base.debian import Suite, nearest, upstream
from ..base.process import Failure, digest, locked, outdated, say, step
from ..base.target import CACHE, ROOT, Target, kernel_version

STORE = CACHE / "sources.git"
PINS = tomllib.loads((ROOT / "tools/series/sources.toml").read_text(encoding="utf-8-sig"))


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


def _from_debian(project: str, pin: dict[str, str], unpack: Callable[[Path, Path], None]) -> Source:
    suite, package, version = Suite(pin["suite"]), pin["package"], pin["version"]
    _store()
    if not git.ref(STORE, f"refs/tags/{package}-{upstream(version)}"):
        version = nearest(version, suite.versions(package))
    if version != pin["version"]:
        say(f"Debian's {suite.name} no longer has {package} {pin['version']}, which was tested: "
            f"using {version}")
    title, name = f"{project} {upstream(version)}", f"refs/tags/{package}-{upstream(version)}"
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
    source = _from_debian("Linux", PINS[target.base], _unpack_linux)
    say(f"{source.title}, from Debian's {PINS[target.base]['suite']}")
    return source


def debian_config(target: Target) -> bytes:
    """The .config of Debian's own kernel, for the target's base and architecture."""
    arch = target.arch.debian
    root = Suite(PINS[target.base]["suite"], arch).unpacked(f"linux-config-{target.base}")
    return lzma.decompress(next(root.glob(f"usr/src/*/config.{arch}_none_{arch}.xz")).read_bytes())


def qemu() -> Source:
    return _from_debian("QEMU", PINS["qemu"], _unpack_qemu)
