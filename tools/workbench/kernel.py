# SPDX-License-Identifier: GPL-2.0
"""Building the guest kernel, its modules and its UAPI headers."""

import re
from dataclasses import dataclass
from pathlib import Path

from . import tree
from .process import Env, Failure, digest, outdated, output, step, write_if_changed
from .settings import JOBS, WORKBENCH, Settings, ccache_env

CONFIGS = WORKBENCH / "config"
# Fixed, so that ccache hits and a rebuild gives the same kernel.
BUILD_ENV = {
    "KBUILD_BUILD_TIMESTAMP": "@0", "KBUILD_BUILD_USER": "perf",
    "KBUILD_BUILD_HOST": "workbench", "KBUILD_BUILD_VERSION": "1",
}
# ccache does not see the files that a source takes in with .incbin, such as the compressed
# kernel, its config and its keys. It would answer with an object that holds the old ones.
CCACHE = "$(if $(foreach f,$(filter %.S %.c,$<),$(findstring .incbin,$(file <$f))),,ccache )"


@dataclass(frozen=True)
class Kernel:
    image: Path
    # In the order in which they load.
    modules: list[Path]


def build_dir(settings: Settings) -> Path:
    return settings.kernel_dir / "-".join(filter(None, (settings.arch.name, settings.flavour)))


def make(
    settings: Settings, what: str, *args: str, out: Path | None = None, top: Path | None = None,
    env: Env = BUILD_ENV,
) -> str:
    """Run Kbuild, on the work tree or on top, and return what it printed. args override ours."""
    out = out or build_dir(settings)
    top = top or tree.linux(settings).path
    cross = settings.arch.cross
    return step(
        what,
        ["make", JOBS, "-C", top, f"O={out}", f"ARCH={settings.arch.name}",
         f"CROSS_COMPILE={cross}", f"CC={CCACHE}{cross}gcc", "HOSTCC=ccache gcc",
         "LOCALVERSION=", *args],
        out / "build.log", env={**env, **ccache_env(top.parent)},
    )


def wanted_config(settings: Settings) -> list[str]:
    """The lines of the fragments; of two for one option, the later one.

    A line that ends in '# 7.3' or '# arm64' is for that base or architecture alone.
    """
    arch = settings.arch.name
    names = ["common", arch, *([] if settings.stock else ["series"]), settings.flavour]
    lines = {}
    for name in filter(None, names):
        for line in (CONFIGS / f"{name}.config").read_text().splitlines():
            setting, _, only = line.partition(" # ")
            if line.startswith("CONFIG_") and set(only.split()) <= {settings.base, arch}:
                lines[setting.partition("=")[0]] = setting
    return list(lines.values())


def unmet(wanted: list[str], config: Path) -> list[str]:
    """Those of the wanted lines that did not take effect in config."""
    actual = dict(re.findall(r"^(CONFIG_\w+)=(.*)$", config.read_text(), re.MULTILINE))
    return [line for line in wanted
            if actual.get(line.partition("=")[0], "n") != line.partition("=")[2]]


def configure_from(
    settings: Settings, wanted: list[str], out: Path, *args: str, top: Path | None = None
) -> None:
    """Configure allnoconfig plus as much of wanted as the tree accepts."""
    write_if_changed(out / "wanted.config", "\n".join([*wanted, ""]).encode())
    make(settings, f"configuring Linux for {out.name}", *args,
         f"KCONFIG_ALLCONFIG={out}/wanted.config", "allnoconfig", out=out, top=top)


def configure_exactly(settings: Settings, wanted: list[str], out: Path, *args: str) -> None:
    configure_from(settings, wanted, out, *args)
    if lost := unmet(wanted, out / ".config"):
        raise Failure(f"this kernel's Kconfig does not accept {' '.join(lost)}")


def configure_as(settings: Settings, config: bytes, out: Path, *args: str) -> None:
    """Configure from a whole .config; options that it lacks take their defaults."""
    write_if_changed(out / ".config", config)
    make(settings, f"configuring Linux for {out.name}", *args, "olddefconfig", out=out)


def configure(settings: Settings) -> None:
    out = build_dir(settings)
    wanted = wanted_config(settings)
    inputs = digest(*wanted, tree.linux(settings).fingerprint("*Kconfig*"))
    with outdated(out / "configured", inputs) as due:
        if due:
            configure_exactly(settings, wanted, out)


def build(settings: Settings) -> Kernel:
    out = build_dir(settings)
    configure(settings)
    inputs = digest(
        out / ".config", output([f"{settings.arch.cross}gcc", "--version"]),
        tree.linux(settings).fingerprint(":!Documentation", ":!tools/perf", ":!tools/testing"),
    )
    with outdated(out / "built", inputs) as due:
        if due:
            make(settings, f"building {'stock ' if settings.stock else ''}Linux for {out.name}",
                 Path(settings.arch.image).name, "modules")
    order = (out / "modules.order").read_text().split()
    return Kernel(out / settings.arch.image, [(out / name).with_suffix(".ko") for name in order])


def export_headers(settings: Settings, out: Path, *args: str, top: Path | None = None) -> Path:
    make(settings, f"exporting the UAPI headers to {out.name}", *args, "headers", out=out, top=top)
    return out / "usr/include"


def headers(settings: Settings) -> Path:
    """The include directory of the work tree's UAPI headers."""
    out = settings.kernel_dir / f"headers-{settings.arch.name}"
    with outdated(out / "built", tree.linux(settings).fingerprint("*/uapi/*")) as due:
        if due:
            export_headers(settings, out)
    return out / "usr/include"
