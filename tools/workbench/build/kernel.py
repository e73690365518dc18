# SPDX-License-Identifier: GPL-2.0
"""Building the guest kernel, its modules and its UAPI headers."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from ..base import packages
from ..base.process import Env, Failure, digest, outdated, output, step, write_if_changed
from ..base.target import FEATURES, JOBS, Target, ccache_env
from ..trees import tree

CONFIGS = Path(__file__).with_name("config")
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
    modules: tuple[Path, ...]


def build_dir(target: Target) -> Path:
    return target.dir / "-".join((target.arch.name, *target.flavours))


def make(
    target: Target, what: str, *args: str, out: Path | None = None, top: Path | None = None,
    env: Env = BUILD_ENV,
) -> str:
    """Run Kbuild, on the work tree or on top, and return what it printed. args override ours."""
    out = out or build_dir(target)
    top = top or tree.linux(target).path
    cross = target.arch.cross
    return step(
        what,
        ["make", JOBS, "-C", top, f"O={out}", f"ARCH={target.arch.name}",
         f"CROSS_COMPILE={cross}", f"CC={CCACHE}{cross}gcc", "HOSTCC=ccache gcc",
         "LOCALVERSION=", *args],
        out / "build.log", env={**env, **ccache_env(top.parent)},
    )


def wanted_config(target: Target) -> list[str]:
    """The lines of the fragments; of two for one option, the later one.

    A line that ends in '# WORD' is only for that architecture, topic or base, or for the bases
    that do not lack that feature.
    """
    arch = target.arch.name
    names = ["common", arch, *([] if target.is_stock else ["series"]), *target.flavours]
    true = {target.base, arch, *tree.linux_series(target).applied_topics(),
            *(feature for feature in FEATURES if not target.lacks(feature))}
    lines = {}
    for name in names:
        for line in (CONFIGS / f"{name}.config").read_text().splitlines():
            setting, _, only = line.partition(" # ")
            if line.startswith("CONFIG_") and set(only.split()) <= true:
                lines[setting.partition("=")[0]] = setting
    return list(lines.values())


def unmet(wanted: list[str], config: Path) -> list[str]:
    """Those of the wanted lines that did not take effect in config."""
    actual = dict(re.findall(r"^(CONFIG_\w+)=(.*)$", config.read_text(), re.MULTILINE))
    return [line for line in wanted
            if actual.get(line.partition("=")[0], "n") != line.partition("=")[2]]


def configure_from(
    target: Target, wanted: list[str], out: Path, *args: str, top: Path | None = None
) -> None:
    """Configure allnoconfig plus as much of wanted as the tree accepts."""
    write_if_changed(out / "wanted.config", "\n".join([*wanted, ""]).encode())
    make(target, f"configuring Linux for {out.name}", *args,
         f"KCONFIG_ALLCONFIG={out}/wanted.config", "allnoconfig", out=out, top=top)


def configure_exactly(target: Target, wanted: list[str], out: Path, *args: str) -> None:
    configure_from(target, wanted, out, *args)
    if lost := unmet(wanted, out / ".config"):
        raise Failure(f"this kernel's Kconfig does not accept {' '.join(lost)}")


def configure_as(target: Target, config: bytes, out: Path, *args: str) -> None:
    """Configure from a whole .config; options that it lacks take their defaults."""
    write_if_changed(out / ".config", config)
    make(target, f"configuring Linux for {out.name}", *args, "olddefconfig", out=out)


def configure(target: Target) -> None:
    out = build_dir(target)
    wanted = wanted_config(target)
    if "btf" in target.flavours:
        packages.require("pahole")
    inputs = digest(*wanted, tree.linux(target).fingerprint("*Kconfig*"))
    with outdated(out / "configured", inputs) as due:
        if due:
            configure_exactly(target, wanted, out)


def _instrumented(target: Target) -> list[str]:
    """For gcov, a Kbuild variable that is y for the objects of the series' files."""
    if "coverage" not in target.flavours:
        return []
    work = tree.linux(target)
    files = work.git("diff", "--name-only", work.source.commit, "--", "*.c", ":!tools").split()
    return [f"GCOV_PROFILE=$(if $(filter $(@:.o=.c),{' '.join(files)}),y)"]


def build(target: Target) -> Kernel:
    out = build_dir(target)
    configure(target)
    inputs = digest(
        out / ".config", output([f"{target.arch.cross}gcc", "--version"]),
        tree.linux(target).fingerprint(":!Documentation", ":!tools/perf", ":!tools/testing"),
    )
    with outdated(out / "built", inputs) as due:
        if due:
            make(target, f"building {'stock ' if target.is_stock else ''}Linux for {out.name}",
                 *_instrumented(target), Path(target.arch.image).name, "modules")
    order = (out / "modules.order").read_text().split()
    modules = tuple((out / name).with_suffix(".ko") for name in order)
    return Kernel(out / target.arch.image, modules)


def module(target: Target, source: Path) -> Path:
    """Build the module in a directory of the workbench, for a kernel that is built."""
    built = build_dir(target)
    out = target.dir / f"module-{source.name}-{built.name}"
    with outdated(out / "built", digest(built / "built", *sorted(source.iterdir()))) as due:
        if due:
            shutil.copytree(source, out, dirs_exist_ok=True)
            make(target, f"building the module {source.name}", f"M={out}", "modules")
    return next(out.glob("*.ko"))


def export_headers(target: Target, out: Path, *args: str, top: Path | None = None) -> Path:
    make(target, f"exporting the UAPI headers to {out.name}", *args, "headers", out=out, top=top)
    return out / "usr/include"


def headers(target: Target) -> Path:
    """The include directory of the work tree's UAPI headers."""
    out = target.dir / f"headers-{target.arch.name}"
    with outdated(out / "built", tree.linux(target).fingerprint("*/uapi/*")) as due:
        if due:
            export_headers(target, out)
    return out / "usr/include"
