# SPDX-License-Identifier: GPL-2.0
"""`make fuzz`: the harnesses in this folder, under libFuzzer, ASan and UBSan."""

import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...base import tap
from ...base.machines import Machine
from ...base.process import Failure, locked, step
from ...base.target import Target
from ...build import host_c
from ...options import Options

FUZZ = Path(__file__).parent
SUFFIX = "_fuzz.c"
DEFAULT_RUNS = 10_000_000
TEST_SECONDS = 3
SANITIZE = ("-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all")


def recipe(name: str) -> host_c.Recipe:
    return host_c.recipe(FUZZ / f"{name}.toml")


def _names() -> list[str]:
    return sorted(path.name.removesuffix(SUFFIX) for path in FUZZ.glob(f"*{SUFFIX}"))


def _fuzz(target: Target, name: str, limit: str, seed: int) -> str:
    """Run one harness from an empty corpus, and say what it did. A finding is a Failure."""
    how = recipe(name)
    work = target.patched().dir / "fuzz" / name
    with locked(work):
        host_c.build(target, how, work / "fuzzer", *SANITIZE, FUZZ / f"{name}{SUFFIX}")
        shutil.rmtree(work / "corpus", ignore_errors=True)
        (work / "corpus").mkdir()
        log = step(f"fuzzing {name}",
                   [work / "fuzzer", limit, f"-seed={seed}", f"-max_len={how.max_len}",
                    "-timeout=60", f"-artifact_prefix={work}/", work / "corpus"],
                   work / "fuzz.log", work)
    done = re.search(r"^#(\d+)\s+DONE\s+cov: (\d+)", log, re.MULTILINE)
    if not done:
        raise Failure(f"{name} ended early; see {work / 'fuzz.log'}")
    return f"{int(done[1]):,} inputs, {done[2]} edges covered, no finding"


def _cases(target: Target, names: list[str], limit: str, seed: int) -> Iterator[tap.Case]:
    for name in names:
        try:
            yield tap.judged(name, True, f"{name}: {_fuzz(target, name, limit, seed)}")
        except Failure as error:
            yield tap.judged(name, False, str(error))


def check(seed: int, target: Target, _: Machine) -> Iterable[tap.Case]:
    """For `make test`: a few seconds of each harness."""
    return _cases(target, _names(), f"-max_total_time={TEST_SECONDS}", seed)


def run(options: Options) -> int:
    runs = options.given.number("RUNS", DEFAULT_RUNS, 1, 2**31 - 1)
    seed = options.given.number("SEED", 1, 1, 2**32 - 1)
    names = options.given.selected(_names())
    return tap.total(tap.show(_cases(options.target, names, f"-runs={runs}", seed)))
