# SPDX-License-Identifier: GPL-2.0
"""Building programs for the guest."""

from pathlib import Path

from ..base import packages
from ..base.process import locked, output, step
from ..base.target import JOBS, ROOT, WORKBENCH, Target, ccache_env
from ..trees import tree
from . import kernel

SELFTESTS = "tools/testing/selftests/perf_events"
CONSUMER = ROOT / "Documentation/userspace-api/perf_samples/consumer.c"
WORKLOADS = WORKBENCH / "workloads"


def for_arch(target: Target, sources: list[Path]) -> list[Path]:
    """Leave out x86_* on arm64, and arm64_* on x86-64."""
    other = "arm64_" if target.arch.name == "x86_64" else "x86_"
    return sorted(source for source in sources if not source.name.startswith(other))


def build(target: Target, *sources: Path, kind: str = "linux") -> Path:
    """Make a static program, named after the first source. programs.mk has the kinds."""
    patched = target.patched()
    out = patched.dir / f"programs-{target.arch.name}"
    program = out / sources[0].stem
    includes = f"-I{kernel.headers(patched)} -I{tree.linux(patched).path / SELFTESTS}"
    # make cannot name a file with a space, which the checkout's path may have.
    names = " ".join(str(source.relative_to(ROOT)) for source in sources)
    with locked(out):
        output(["make", JOBS, "-f", Path(__file__).with_suffix(".mk").relative_to(ROOT),
                f"CC={target.arch.cross}gcc", f"kind={kind}", f"program={program}",
                f"sources={names}", f"includes={includes}"], ROOT)
    return program


def make_selftests(top: Path, out: Path, include: Path, names: list[str], *args: str) -> None:
    """Run the kselftests' own Makefile in the tree top, against the UAPI headers in include."""
    step(f"building the kselftests in {out.name}",
         ["make", JOBS, "-C", top / SELFTESTS, f"OUTPUT={out}", f"KHDR_INCLUDES=-isystem {include}",
          *args, *(out / name for name in names)],
         out / "selftests.log", env=ccache_env(top.parent))


def selftests(target: Target, names: list[str], compat: bool = False) -> list[Path]:
    """Static kselftests; always the series', also for a stock target."""
    if not names:
        return []
    patched = target.patched()
    arch, cross = target.arch.name, target.arch.cross
    if compat:
        packages.require(*packages.I386)
        arch, cross = "i386", "i686-linux-gnu-"
    include = kernel.headers(patched)
    out = patched.dir / f"selftests-{arch}"
    with locked(out):
        make_selftests(tree.linux(patched).path, out, include, names, f"ARCH={arch}",
                       f"CC={cross}gcc", "USERLDFLAGS=-static")
    return [out / name for name in names]
