# SPDX-License-Identifier: GPL-2.0
"""The guest's root file system."""

import shutil
import stat
from pathlib import Path

from ..base.image import Files, Image, merge_usr, pack

ROOTFS = Path(__file__).with_name("rootfs")
STANDARD: Files = {
    "/bin/container": ROOTFS / "container.sh",
    "/bin/set-core-freq": ROOTFS / "set-core-freq.sh",
    "/bin/suspend-guest": ROOTFS / "suspend-guest.sh",
    "/lib/tap.sh": ROOTFS / "tap.sh",
    "/.workbench/setup": ROOTFS / "setup.sh",
}
ACCOUNTS: Files = {
    "/etc/passwd": "root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/tmp:/bin/sh\n",
    "/etc/group": "root:x:0:\nnogroup:x:65534:\n",
    "/etc/hosts": "127.0.0.1 localhost\n",
}


def write(image: Image, script: str, files: Files, work: Path) -> Path:
    """Write, under work, an archive whose job is the shell script."""
    root = work / "root"
    merge_usr(root)
    if not (image.system or image.disk):
        (root / "bin/busybox").symlink_to("/.workbench/busybox")
    own: Files = {
        "/lib/modules/order": "".join(f"{module.name}\n" for module in image.modules),
        **{f"/lib/modules/{module.name}": module for module in image.modules},
        "/.workbench/job": f". /.workbench/setup\n{script}\n",
    }
    accounts = {} if image.disk else ACCOUNTS
    for name, content in {**STANDARD, **accounts, **image.files, **files, **own}.items():
        path = root / name.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(content, errors="surrogateescape")
        elif content.is_dir():
            shutil.copytree(content, path, symlinks=True, dirs_exist_ok=True)
        else:
            shutil.copyfile(content, path)
        path.chmod(0o755)
    # What is in a directory stays executable or not: `perf test` runs any script that is.
    for path in (root, *root.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.stat().st_mode & stat.S_IXUSR else 0o644)
    archive = work / "initramfs.cpio"
    if image.system:
        shutil.copyfile(image.system, archive)
    pack(root, archive, *["--append"] * bool(image.system))
    return archive
