# SPDX-License-Identifier: GPL-2.0
"""`make lint`: style and type checks of our own code, and of nothing else."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ..base import git, packages, tap
from ..base.process import Command, Failure, digest, outdated, step, write_if_changed
from ..base.target import BASES, CACHE, ROOT, WORKBENCH, Target
from ..build import kernel, objects
from ..options import Options
from ..trees import tree

# Debian's sparse predates __typeof_unqual__, without which Kbuild turns it away.
SPARSE = "sparse -D__typeof_unqual__=__typeof__"
# The submitter signs off, and MAINTAINERS has patterns that cover our new files.
CHECKPATCH = ("--strict", "--no-signoff", "--ignore", "FILE_PATH_CHANGES", "--show-types")
# Names that C, ELF, Arm, Python, zlib and libFuzzer fix; commits, since our trees have no history;
# a help text that was already split; and macros for the rows of a table, which no parentheses hold.
NOT_OURS = re.compile(
    r"Avoid CamelCase: <((PRI|SCN)[ux]64|Elf(32|64)_\w+|_Alignas|\w*PMSVer\w*|PyLong_\w+"
    r"|GElf_Shdr|Dwfl_Module|Dwarf_(Addr|Die)|PyObject|_?PyUnicode_\w+"
    r"|BRBINFx_EL1\w*|LLVMFuzzerTestOneInput|gzFile)>"
    r"|UNKNOWN_COMMIT_ID:"
    r"|SPLIT_STRING:.*\n.*tools/perf/builtin-script\.c"
    r"|(COMPLEX_MACRO|MACRO_ARG_\w+):.*\n.*\n\+#define (OPT_SAMPLE_|SAMPLE_|DEFINE_ID_KEY)"
)
NOT_OURS_IN_QEMU = re.compile(
    r"does MAINTAINERS need updating"
    r"|Macros with .*\n.*\n\+#define (VMSTATE_\w+|\w+_EVENTS|ARM_EVENT_ENUM|WATCH_FOR_EVENT)\b"
)


def _complaints(cmd: Command, cwd: Path = ROOT, stdin: bytes = b"") -> str:
    """What a checker printed, if it failed."""
    done = subprocess.run(cmd, cwd=cwd, input=stdin, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, check=False)
    if not done.returncode:
        return ""
    return done.stdout.decode(errors="replace") or f"{cmd[0]}: exit status {done.returncode}"


def _ours(*patterns: str) -> list[Path]:
    found = (path for pattern in patterns for path in ROOT.glob(pattern))
    return sorted(path for path in found if path.is_file())


def _checkpatch(work: tree.Tree, flags: tuple[str, ...], excused: re.Pattern[str],
                files: list[Path]) -> str:
    """Check each commit and each of files. The answer for the same text is kept."""
    script = work.path / "scripts/checkpatch.pl"

    def check(item: str | Path) -> str:
        if isinstance(item, Path):
            title, text, args = item.name, item.read_bytes(), ["--file", str(item)]
        else:
            title, args = work.git("log", "-1", "--format=%s", item), ["-"]
            text = git.raw(work.path, "format-patch", "--stdout", "--zero-commit", "-1", item)
        answer = CACHE / "checkpatch" / digest(text, script, *flags, title)
        if not answer.exists():
            # The SPDX check needs Debian's Python, which has the packages.
            command = ["env", f"PATH=/usr/bin:{os.environ['PATH']}", str(script), "--quiet",
                       *flags, *args]
            write_if_changed(answer, _complaints(command, work.path, text).encode())
        # A note ends at an empty line, but for the essay that follows one about a macro.
        said = re.sub(r"(?s)BUT SEE:.*?our heuristics\.\n", "", answer.read_text())
        notes = [
            note for note in said.split("\n\n")
            if note.strip() and not re.match(r"\s*(total:|NOTE:|Your patch)", note)
            and not excused.search(note)
        ]
        return "\n\n".join([f"== {title}", *notes, ""]) if notes else ""

    commits = work.git("rev-list", "--reverse", f"{work.source.commit}..{tree.SYNCED}").split()
    items: list[str | Path] = [*commits, *files]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return "".join(pool.map(check, items))


def _without_get_maintainer(work: tree.Tree) -> Path:
    """A view of the tree in which checkpatch cannot spend seconds per file on its status."""
    root = work.path.with_name("checkpatch-root")
    shutil.rmtree(root, ignore_errors=True)
    (root / "scripts").mkdir(parents=True)
    for path in [*work.path.iterdir(), *(work.path / "scripts").iterdir()]:
        if path.name not in ("scripts", "get_maintainer.pl"):
            (root / path.relative_to(work.path)).symlink_to(path)
    return root


def checkpatch(target: Target) -> str:
    packages.require("python3-git", "python3-ply")
    work = tree.linux(target)
    return _checkpatch(work, (*CHECKPATCH, f"--root={_without_get_maintainer(work)}"), NOT_OURS,
                       _ours("tools/workbench/**/*.[ch]"))


def qemu_checkpatch(target: Target) -> str:
    return _checkpatch(tree.qemu(target), ("--no-signoff",), NOT_OURS_IN_QEMU, [])


def shellcheck() -> str:
    packages.require("shellcheck")
    return _complaints(["shellcheck", "-x", "--source-path=SCRIPTDIR",
                        *_ours("**/*.sh", ".ci/run")])


def _ruff() -> str | Path:
    """Debian has no ruff."""
    if found := shutil.which("ruff"):
        return found
    prefix = CACHE / "ruff"
    with outdated(CACHE / "ruff.done", "") as due:
        if due:
            if not shutil.which("micromamba"):
                raise Failure("ruff is missing: put it, or micromamba to fetch it, on the PATH")
            shutil.rmtree(prefix, ignore_errors=True)
            step("installing ruff",
                 ["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "--no-deps",
                  "ruff"], CACHE / "ruff.log")
    return prefix / "bin/ruff"


def ruff() -> str:
    return _complaints([_ruff(), "check", "--no-cache", "--output-format=concise",
                        "--config", WORKBENCH / "ruff.toml", *_ours("**/*.py")])


def mypy(target: Target) -> str:
    packages.require("mypy")
    return _complaints(["mypy", "--strict", f"--cache-dir={target.out}/mypy",
                        "--exclude=/test_[^/]*$", "workbench",
                        *_ours("tools/perf/**/*.py")], WORKBENCH.parent)


def _compile(target: Target, what: str, *args: str) -> str:
    checked = target.flavoured("lint")
    kernel.configure(checked)
    return objects.kernel_files(checked, kernel.build_dir(checked), target.arch.name,
                                f"{what} for {target.arch.name}", *args)


def sparse(target: Target, arches: list[str]) -> str:
    packages.require("sparse")
    return "".join(_compile(target.on(arch), "sparse and W=1", "C=1", f"CHECK={SPARSE}")
                   for arch in arches)


def other_bases(target: Target, arches: list[str]) -> str:
    """The series applies to each other base, and what it touches there compiles."""
    text = ""
    for base in BASES:
        if base != target.base:
            other = replace(target, base=base, ksrc=None, release="")
            text += "".join(_compile(other.on(arch), f"W=1 on {base}") for arch in arches)
            objects.perf_files(other.on("x86_64"), "x86_64", "DEBUG=1")
    return text


def perf_optimized(target: Target) -> str:
    """The guests' perf is built with -O1, and gcc warns about more at perf's own -O3."""
    objects.perf_files(target.on("x86_64"), "O3", "-k")
    return ""


def run(options: Options) -> int:
    target = options.target.patched()
    checks = {
        "shellcheck": shellcheck,
        "ruff": ruff,
        "mypy": lambda: mypy(target),
        "checkpatch": lambda: checkpatch(target),
        "qemu-checkpatch": lambda: qemu_checkpatch(target),
        "sparse": lambda: sparse(target, options.arches),
        "perf-O3": lambda: perf_optimized(target),
        "other-bases": lambda: other_bases(target, options.arches),
    }
    return tap.run_checks(checks, options.given.selected(checks))
