# SPDX-License-Identifier: GPL-2.0
"""`make fuzz`: the harnesses of tools/fuzz, under libFuzzer, ASan and UBSan."""

import re
import shutil
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import host, tree
from .process import Failure, capture, locked, output, step, write_if_changed
from .settings import ROOT, Settings

FUZZ = ROOT / "tools/fuzz"
SUFFIX = "_fuzz.c"
DEFAULT_RUNS = 10_000_000
TEST_SECONDS = 3
SANITIZE = ("-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all")


@dataclass(frozen=True)
class Recipe:
    """NAME.toml, beside NAME_fuzz.c. Paths start at the top of the patched kernel tree."""

    name: str
    sources: list[str] = field(default_factory=list)
    include: list[str] = field(default_factory=lambda: [str(FUZZ / "include"), "tools/include"])
    cflags: list[str] = field(default_factory=list)
    libs: list[str] = field(default_factory=list)
    # Files to put on the include path, each with the command that prints it.
    generate: dict[str, list[str]] = field(default_factory=dict)
    max_len: int = 4096


def recipe(name: str) -> Recipe:
    path = FUZZ / f"{name}.toml"
    try:
        return Recipe(name, **(tomllib.loads(path.read_text()) if path.exists() else {}))
    except (ValueError, TypeError) as error:
        raise Failure(f"{path}: {error}") from error


def compile_for_host(settings: Settings, how: Recipe, target: Path, *args: str | Path) -> None:
    """Build a recipe's sources, with more arguments for clang."""
    host.require(*host.FUZZING)
    top = tree.linux(replace(settings, stock=False)).path
    generated = target.parent / "generated"
    generated.mkdir(parents=True, exist_ok=True)
    for name, command in how.generate.items():
        write_if_changed(generated / name, capture(command, top))
    paths = [f"-I{path}" for path in (generated, *how.include, ".")]
    output(["clang", "-g", "-O2", "-Wall", "-fno-strict-aliasing", *paths, *how.cflags,
            f"-DLINUX_{settings.base.replace('.', '_')}", "-o", target, *args, *how.sources,
            *how.libs], top)


def _names() -> list[str]:
    return sorted(path.name.removesuffix(SUFFIX) for path in FUZZ.glob(f"*{SUFFIX}"))


def _fuzz(settings: Settings, name: str, limit: str) -> str:
    """Run one harness from an empty corpus, and say what it did. A finding is a Failure."""
    how = recipe(name)
    work = replace(settings, stock=False).kernel_dir / "fuzz" / name
    with locked(work):
        compile_for_host(settings, how, work / "fuzzer", *SANITIZE, FUZZ / f"{name}{SUFFIX}")
        shutil.rmtree(work / "corpus", ignore_errors=True)
        (work / "corpus").mkdir()
        seed = settings.number("SEED", 1, 1, 2**32 - 1)
        log = step(f"fuzzing {name}",
                   [work / "fuzzer", limit, f"-seed={seed}", f"-max_len={how.max_len}",
                    "-timeout=60", f"-artifact_prefix={work}/", work / "corpus"],
                   work / "fuzz.log", work)
    done = re.search(r"^#(\d+)\s+DONE\s+cov: (\d+)", log, re.MULTILINE)
    if not done:
        raise Failure(f"{name} ended early; see {work / 'fuzz.log'}")
    return f"{int(done[1]):,} inputs, {done[2]} edges covered, no finding"


def _tap(settings: Settings, names: list[str], limit: str) -> list[str]:
    lines = [f"1..{len(names)}"]
    for number, name in enumerate(names, 1):
        try:
            lines += [f"# {name}: {_fuzz(settings, name, limit)}", f"ok {number} {name}"]
        except Failure as error:
            lines += [f"# {line}" for line in str(error).splitlines()]
            lines.append(f"not ok {number} {name}")
    return lines


def check(settings: Settings) -> str:
    """For `make test`: a few seconds of each harness."""
    return "\n".join(_tap(settings, _names(), f"-max_total_time={TEST_SECONDS}"))


def run(settings: Settings) -> int:
    runs = settings.number("RUNS", DEFAULT_RUNS, 1, 2**31 - 1)
    lines = _tap(settings, settings.selected(_names()), f"-runs={runs}")
    print(*lines, sep="\n")
    return int(any(line.startswith("not ok") for line in lines))
