# SPDX-License-Identifier: GPL-2.0
"""`make check-builds`: our code under other configs, compilers and architectures."""

import functools
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..base import packages, tap
from ..base.machines import ARCHES
from ..base.process import Failure, output
from ..base.target import Target
from ..build import kernel, manual, objects, programs
from ..options import FLAVOURS, Options
from ..trees import sources, tree
from . import kselftest, rpm

CLANG = "clang-19"
# Kbuild's ARCH: the compiler's prefix, and Debian's name of the architecture.
CROSS = {
    "x86_64": ("", ""),
    "arm64": ("aarch64-linux-gnu-", "arm64"),
    "i386": ("i686-linux-gnu-", "i386"),
    "arm": ("arm-linux-gnueabihf-", "armhf"),
    "powerpc": ("powerpc64le-linux-gnu-", "ppc64el"),
    "s390": ("s390x-linux-gnu-", "s390x"),
}
ON = "PERF_EVENTS=y NAMESPACES=y PID_NS=y KUNIT=y PERF_BRANCH_CYCLES_KUNIT_TEST=y"
X86 = "SMP=y CPU_SUP_INTEL=y CPU_SUP_AMD=y PERF_SIMD_KUNIT_TEST=y"
PMUV3 = "ARM_PMU=y ARM_PMUV3=y"

CPLUSPLUS = """
#include <linux/perf_event.h>
#define PERF_TYPE_SYNTH (2147483647 + 1U)
static_assert(PERF_TYPE_SYNTH_FIRST == PERF_TYPE_SYNTH && PERF_TYPE_SYNTH_LAST > 0, "unsigned");
static_assert(PERF_SAMPLE_TGID == 1U << 30 && PERF_SAMPLE_SIMD_FLAGS == 1U << 29, "bits");
static_assert(sizeof(perf_simd_flags) == 8, "one word");
unsigned width(perf_simd_flags flags) { return flags.width; }
"""


@dataclass(frozen=True)
class Variant:
    arch: str
    # What is set on top of allnoconfig; nothing for Debian's own config.
    options: str = ""
    clang: bool = False
    # Also compile the kselftests and our files of perf.
    tools: bool = False


VARIANTS = {
    "no-perf-events": Variant("arm64", "PERF_EVENTS=n NAMESPACES=y PID_NS=y"),
    "no-pid-ns-no-amd": Variant("x86_64", "PID_NS=n PROCESSOR_SELECT=y CPU_SUP_INTEL=y "
                                          "CPU_SUP_AMD=n"),
    "our-options-off": Variant("arm64", f"PERF_EVENTS=y PID_NS=n {PMUV3} ARM_SPE_PMU=y "
                                        "ARM_SPE_SAMPLE=n ARM64_SVE=n"),
    "clang-x86_64": Variant("x86_64", f"{ON} {X86}", clang=True, tools=True),
    "clang-arm64": Variant("arm64", f"{ON} {PMUV3} ARM_SPE_PMU=y ARM_SPE_SAMPLE=y ARM64_SVE=y "
                                    "ARM_SPE_KUNIT_TEST=y PERF_SIMD_KUNIT_TEST=y", clang=True),
    "i386": Variant("i386", f"{ON} {X86}", tools=True),
    "arm": Variant("arm", f"{ON} MMU=y ARCH_MULTIPLATFORM=y ARCH_MULTI_V7=y {PMUV3}"),
    "big-endian": Variant("s390", ON, tools=True),
    "powerpc": Variant("powerpc", f"{ON} PPC64=y CPU_LITTLE_ENDIAN=y PPC_BOOK3S_64=y "
                                  "PPC_POWERNV=y"),
    "debian-x86_64": Variant("x86_64"),
    "debian-arm64": Variant("arm64"),
}


def _toolchain(variant: Variant) -> list[str]:
    """Install a variant's compiler, and return the make variables that select it."""
    prefix, debian = CROSS[variant.arch]
    if prefix:
        packages.require(f"gcc-{prefix[:-1]}", f"libc6-dev-{debian}-cross")
    if variant.clang:
        packages.require(CLANG)
    return [f"ARCH={variant.arch}", f"CROSS_COMPILE={prefix}",
            f"CC=ccache {CLANG if variant.clang else f'{prefix}gcc'}"]


def _configure(target: Target, variant: Variant, out: Path) -> None:
    if not variant.options:
        kernel.configure_as(target, sources.debian_config(target.on(variant.arch)), out,
                            *_toolchain(variant))
        return
    wanted = [f"CONFIG_{option}" for option in ("EXPERT=y", "MULTIUSER=y", "PRINTK=y",
                                                *variant.options.split())]
    kernel.configure_exactly(target, wanted, out, *_toolchain(variant))


def _tools(target: Target, name: str, variant: Variant) -> None:
    """Both builds make an error of every warning."""
    top, out = tree.linux(target).path, target.dir / f"check-{name}"
    include = kernel.export_headers(target, out, *_toolchain(variant))
    names = [source.stem for source in (top / programs.SELFTESTS).glob("*_test.c")
             if not source.name.startswith(("arm64_", *(["x86_"] * (variant.arch == "s390"))))]
    programs.make_selftests(top, out, include, names, "-k", *_toolchain(variant),
                            "USERCFLAGS=-Werror -Wno-unused-command-line-argument")
    foreign = ["NO_LIBELF=1", "NO_LIBZSTD=1"] if CROSS[variant.arch][0] else []
    objects.perf_files(target, name, "-k", *_toolchain(variant), *foreign)


def _variant(name: str, target: Target) -> str:
    variant, out = VARIANTS[name], target.dir / f"check-{name}"
    _configure(target, variant, out)
    text = objects.kernel_files(target, out, variant.arch, f"compiling for {name}",
                                *_toolchain(variant))
    if variant.tools:
        _tools(target, name, variant)
    return text


def uapi(target: Target) -> str:
    """The kernel's own test of the header, and C++ on 64 and 32 bits."""
    target = target.on("x86_64")
    out = target.dir / "check-uapi"
    wanted = ["CONFIG_64BIT=y", "CONFIG_HEADERS_INSTALL=y", "CONFIG_UAPI_HEADER_TEST=y"]
    kernel.configure_exactly(target, wanted, out)
    include = kernel.export_headers(target, out, "syncconfig")
    test = "usr/include/linux/perf_event.hdrtest"
    (out / test).unlink(missing_ok=True)
    log = kernel.make(target, "checking the UAPI header", "run-command",
                      f"KBUILD_RUN_COMMAND=+$(MAKE) $(build)=usr/include {test}", out=out)
    if not (out / test).exists():
        raise Failure(f"the kernel's header test did not run:\n{log}")
    with tempfile.TemporaryDirectory() as work:
        (Path(work) / "use.cc").write_text(CPLUSPLUS)
        for bits in ("-m64", "-m32"):
            output(["g++", bits, "-std=c++11", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
                    f"-I{include}", "use.cc"], Path(work))
    return "".join(re.findall(r".*perf_event\.h:.*\n", log))


def flavours(target: Target, arches: list[str]) -> str:
    """Kconfig accepts each flavour's fragment."""
    for arch in arches:
        for name in (*FLAVOURS, "gdb"):
            kernel.configure(target.on(arch).flavoured(name))
        kernel.configure(target.on(arch).flavoured("small").flavoured("stress"))
    return ""


def run(options: Options) -> int:
    target = options.target.patched()
    checks: dict[str, Callable[[], str]] = {
        name: functools.partial(_variant, name, target) for name, variant in VARIANTS.items()
        if variant.arch in options.arches or len(options.arches) == len(ARCHES)
    }
    checks |= {
        "flavours": lambda: flavours(target, options.arches),
        "uapi": lambda: uapi(target),
        "sphinx": lambda: manual.build(tree.linux(target).path, target.dir / "manual"),
        "kselftest": lambda: kselftest.check(target.on("x86_64"), options.on("x86_64")[1]),
        "rpm": lambda: rpm.check(target.on("x86_64")),
    }
    return tap.run_checks(checks, options.given.selected(checks))
