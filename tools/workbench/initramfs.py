# SPDX-License-Identifier: GPL-2.0
"""The guest's root file system."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from . import archive, programs
from .kernel import Kernel
from .process import capture
from .settings import Settings

# Guest path to a host file or directory, or to the contents.
Files = Mapping[str, Path | str]


def _standard_files(settings: Settings, kernel: Kernel) -> dict[str, Path | str]:
    busybox = archive.sysroot(settings.arch.debian, "busybox-static")
    return {
        "/init": programs.build(settings, programs.GUEST / "init.c"),
        "/bin/busybox": next(busybox.glob("**/bin/busybox")),
        "/bin/set-core-freq": programs.GUEST / "set-core-freq.sh",
        "/.workbench/setup": programs.GUEST / "setup.sh",
        "/etc/passwd": "root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/tmp:/bin/sh\n",
        "/etc/group": "root:x:0:\nnogroup:x:65534:\n",
        "/lib/modules/order": "".join(f"{module.name}\n" for module in kernel.modules),
        **{f"/lib/modules/{module.name}": module for module in kernel.modules},
    }


def build(settings: Settings, kernel: Kernel, script: str, files: Files, work: Path) -> Path:
    """Write, under work, an archive whose job is the shell script."""
    root = work / "root"
    job = {"/.workbench/job": f". /.workbench/setup\n{script}\n"}
    for name, content in {**_standard_files(settings, kernel), **files, **job}.items():
        path = root / name.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(content, errors="surrogateescape")
        elif content.is_dir():
            shutil.copytree(content, path)
        else:
            shutil.copyfile(content, path)
    names = [root, *sorted(root.rglob("*"))]
    for path in names:
        path.chmod(0o755)
    archive_path = work / "initramfs.cpio"
    capture(["cpio", "--quiet", "-o", "-0", "-H", "newc", "-R", "0:0", "-O", archive_path], root,
            stdin=b"".join(bytes(path.relative_to(root)) + b"\0" for path in names))
    return archive_path
