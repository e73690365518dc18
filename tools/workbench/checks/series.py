# SPDX-License-Identifier: GPL-2.0
"""`make check-series`: `git am` on pristine trees, and a build at every commit and topic."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..base import git, tap
from ..base.process import Failure, digest, locked, outdated, output, say
from ..base.target import Target
from ..build import kernel, manual, objects, perf, programs, qemu
from ..options import Options
from ..trees import mail, stack, tree
from ..trees.patches import Patch

# Where code for one architecture alone is.
ONLY = {
    "x86_64": ("arch/x86/", f"{programs.SELFTESTS}/x86_"),
    "arm64": ("arch/arm64/", "drivers/perf/", f"{programs.SELFTESTS}/arm64_"),
}
NOT_KERNEL = ("tools/", "Documentation/", "MAINTAINERS", "scripts/")


@dataclass
class Symbols:
    """Compiling is not linking: find the patches that use what a later one defines."""

    # Per commit: its title, the objects built so far, and what those leave undefined.
    steps: list[tuple[str, set[Path], set[str]]] = field(default_factory=list)
    objects: set[Path] = field(default_factory=set)

    @staticmethod
    def _names(built: set[Path], which: str) -> set[str]:
        return set(output(["nm", "-gj", which, *built]).split()) if built else set()

    def note(self, title: str, built: list[Path]) -> None:
        self.objects |= set(built)
        self.steps.append((title, set(self.objects), self._names(self.objects, "--undefined-only")
                           - self._names(self.objects, "--defined-only")))

    def too_early(self, patches: list[Patch], object_of: Callable[[str], str]) -> str:
        """An object that is not built yet counts as missing only if a later patch brings it."""
        text = ""
        titles = [patch.message.partition("\n")[0] for patch in patches]
        for title, built, undefined in self.steps:
            new_files = {object_of(path) for patch in patches[titles.index(title) + 1 :]
                         for path in patch.values("File") if path.endswith(".c")}
            known = {path for path in self.objects
                     if path in built or any(str(path).endswith(f"/{name}") for name in new_files)}
            if early := undefined & self._names(known, "--defined-only"):
                text += f"'{title}' uses {', '.join(sorted(early))}, which a later patch defines\n"
        return text


def _pristine(work: tree.Tree, top: Path) -> None:
    if not (top / ".git/HEAD").exists():
        tree.init(top, work.source)
    if (top / ".git/rebase-apply").exists():
        git.git(top, "am", "--quit")
    say(f"  checking out {work.source.title} in {top}")
    git.git(top, "reset", "--hard", work.source.commit)


def _commits(work: tree.Tree, top: Path, out: Path) -> Iterator[tuple[str, list[str]]]:
    """Apply the mail to a pristine tree in top; yield each patch's title and files."""
    _pristine(work, top)
    patches = mail.write(work, out)
    for number, patch in enumerate(patches, 1):
        git.git(top, "am", patch)
        title = git.git(top, "log", "-1", "--format=%s")
        say(f"[{number}/{len(patches)}] {title}")
        yield title, git.git(top, "diff", "--name-only", "HEAD^", "HEAD").splitlines()
    if git.git(top, "rev-parse", "HEAD^{tree}") != work.git("rev-parse", f"{tree.SYNCED}^{{tree}}"):
        raise Failure(f"the mail in {out} does not give the tree that is tested")


def _kernel(target: Target, top: Path, paths: list[str], so_far: list[str]) -> list[Path]:
    out = top.with_name(target.arch.name)
    mine = [path for path in paths if not path.startswith(NOT_KERNEL)]
    if not mine:
        return []
    wanted = kernel.wanted_config(target)
    kconfigs = git.git(top, "ls-files", "--stage", "*Kconfig*")
    with outdated(out / "configured", digest(*wanted, kconfigs)) as due:
        if due:
            # Options that do not exist yet are dropped.
            kernel.configure_from(target, wanted, out, top=top)
    # A header or Kconfig shows its faults in the files that use it.
    sources = so_far if any(not path.endswith((".c", "Makefile")) for path in mine) else mine
    targets = objects.of_kernel(top, out, target.arch.name, sources)
    kernel.make(target, f"compiling {len(targets)} files for {out.name}", "W=e",
                *(targets or ["prepare"]), out=out, top=top)
    return [out / name for name in targets]


def _selftests(target: Target, top: Path, paths: list[str]) -> None:
    touched = [top / path for path in paths if path.startswith(programs.SELFTESTS)]
    out = top.with_name(f"selftests-{target.arch.name}")
    if touched:
        names = [path.stem for path in programs.for_arch(target, touched) if path.suffix == ".c"]
        programs.make_selftests(top, out, kernel.export_headers(target, out, top=top), names,
                                f"ARCH={target.arch.name}", f"CC={target.arch.cross}gcc")


def _build(
    target: Target, arches: list[str], top: Path, paths: list[str], so_far: list[str]
) -> dict[str, list[Path]]:
    """Build what one commit touches; return the objects of each architecture, and of perf."""
    built = {}
    own = [arch for arch in arches if any(path.startswith(ONLY[arch]) for path in paths)]
    for arch in own or arches[:1]:
        built[arch] = _kernel(target.on(arch), top, paths, so_far)
        _selftests(target.on(arch), top, paths)
    if any(path.startswith(perf.SOURCES) for path in paths):
        built["perf"] = perf.objects(target.on("x86_64"), top, top.with_name("perf"), paths,
                                     "DEBUG=1")
    for path in paths:
        if path.startswith("scripts/package/") and not path.endswith(("rules", ".spec")):
            output(["sh", "-n", path], top)
    if any(path.endswith(".rst") for path in paths) and (
        warnings := manual.build(top, top.with_name("manual"))
    ):
        raise Failure(warnings)
    return built


def linux(target: Target, arches: list[str]) -> str:
    work = tree.linux(target)
    top = target.out / f"check-series-{target.base}/linux"
    symbols = {name: Symbols() for name in (*arches, "perf")}
    so_far: list[str] = []
    patches = [layer.patch for layer in work.layers()]
    text = ""
    with locked(top):
        for title, paths in _commits(work, top, mail.directory(target, work)):
            so_far = sorted({*so_far, *paths})
            try:
                for part, built in _build(target, arches, top, paths, so_far).items():
                    symbols[part].note(title, built)
            except Failure as error:
                say(str(error))
                text += f"'{title}': {error}\n"
        return text + "".join(each.too_early(patches, perf.object_of) for each in symbols.values())


def topic(target: Target, arches: list[str], name: str) -> str:
    """Apply its mail to a pristine tree and what it needs, and build what it touches."""
    work = tree.linux(replace(target, topics=()))
    top = target.out / f"check-series-{target.base}/linux"
    whole = work.layers()
    needs = stack.only(whole, work.series.patches_of(work.series.topics()[name].needs), work.source)
    with locked(top):
        _pristine(work, top)
        base = [work.source.commit, *stack.commit(top, work.source.commit, needs, "refs/needs")][-1]
        git.git(top, "reset", "--hard", base)
        git.git(top, "am", *mail.write_topic(work, whole, name,
                                             mail.topic_directory(target, work, name)))
        paths = git.git(top, "diff", "--name-only", base, "HEAD").splitlines()
        _build(replace(target, topics=(name,)), arches, top, paths, paths)
    return ""


def qemu_series(target: Target) -> str:
    work = tree.qemu(target)
    copy = replace(work, path=target.out / "check-series-qemu/src")
    symbols = Symbols()
    so_far: set[str] = set()
    with locked(copy.path):
        for title, paths in _commits(work, copy.path, mail.directory(target, work)):
            so_far |= set(paths)
            if all(path.startswith(("docs/", "MAINTAINERS")) for path in paths):
                continue
            out = qemu.ninja(copy, "reading QEMU's build files", "build.ninja")
            sources = so_far if any(not path.endswith(".c") for path in paths) else set(paths)
            # Only the files of the patch's own target see its headers.
            places = {"/".join(path.split("/")[:2]) for path in paths}
            targets = [
                entry["output"] for entry in json.loads((out / "compile_commands.json").read_text())
                if (name := os.path.relpath(out / entry["file"], copy.path)) in sources
                and "/".join(name.split("/")[:2]) in places
            ]
            qemu.ninja(copy, f"compiling {len(targets)} files", "build.ninja", *targets)
            symbols.note(title, [out / name for name in targets])
        return symbols.too_early(work.patches, lambda source: source.replace("/", "_") + ".o")


def run(options: Options) -> int:
    target = options.target.patched()
    checks: dict[str, Callable[[], str]] = {
        "linux": lambda: linux(target, options.arches), "qemu": lambda: qemu_series(target),
    }
    for name in mail.postings(tree.linux_series(target)):
        checks[name] = partial(topic, target, options.arches, name)
    return tap.run_checks(checks, options.given.selected(checks))
