# SPDX-License-Identifier: GPL-2.0
"""Our features, crossed with perf record's modes and with its readers.

The guest records the same two containers in each mode, and the host reads the files. A
cell is right or fails: an empty answer is wrong, and so is a refusal that is not listed.
"""

import shlex
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ... import build, vm
from ...base.image import Files
from ...base.machines import Machine
from ...base.process import output
from ...base.tap import Case, judged
from ...base.target import Target
from ...build import perf, programs
from .features import FEATURES, PERIOD, Phase, Profile
from .readers import READERS, Reading, Refused

SUITE = Path(__file__).parent
# The words of record.sh, and perf record's options.
MODES = {
    "file": ("", ""),
    "pipe": ("pipe", "-z"),
    "tracepoint-pipe": ("pipe", "-e sched:sched_process_exit"),
    "compressed": ("", "-z"),
    "threads": ("early", "-a --threads"),
    "switch-output": ("rotate", "--switch-output"),
    "overwrite": ("rotate", "--overwrite --switch-output -m PAGES"),
    "per-thread": ("attached", "--per-thread -p PIDS"),
    "pid": ("attached", "-B -p PIDS"),
    "all-cpus": ("early", "-a"),
    "cgroup": ("early", "-a -G containers"),
    "control": ("control", "--control fifo:ctl,ack"),
    "unprivileged": ("user", ""),
}
# The features that an event of a mode cannot have, and the reason. perf drops it, or gives up.
REFUSED = {("tracepoint-pipe", "cycles"): "branch stack"}


def _possible(mode: str, features: list[str]) -> list[str]:
    """A feature that is refused is tried alone, and must not take the others along."""
    return [name for name in features if (mode, name) not in REFUSED or len(features) == 2]


def _record(target: Target, machine: Machine, sets: list[list[str]], out: Path) -> None:
    """Leave in out a folder MODE-N for each mode and each of these sets of features."""
    script = "mkdir /out\n"
    for mode, (how, options) in MODES.items():
        for n, features in enumerate(sets):
            own = " ".join(FEATURES[name].options for name in _possible(mode, features))
            # Room for about half of a phase's samples.
            sized = options.replace("PAGES", "32" if "cycles" in features else "4")
            # A guest that says nothing for long counts as hung.
            script += (f"echo {mode}-{n}; /record.sh /out/{mode}-{n} {shlex.quote(how)} "
                       f"-e instructions/period={PERIOD}/u {own} {sized}\n")
    files: Files = {**perf.files(target), "/record.sh": SUITE / "record.sh",
                    "/bin/server": programs.build(target, SUITE / "server.c")}
    job = vm.Job("modes", f"cd /tmp\n{script}tar -cf /share/out.tar -C /out .", files, share=out)
    # One instruction is one cycle.
    exact = replace(machine, icount=True, cpu=f"{machine.cpu},core-frequency=1000000000")
    vm.boot(build.image(target, [*perf.RUNTIME, "crun"]), exact, job).checked()
    output(["tar", "--no-same-owner", "-xf", "out.tar"], out)


def _cells(target: Target, mode: str, features: list[str], folder: Path) -> Iterator[Case]:
    log = [Phase(name, phase, int(pid), int(start), int(end)) for name, phase, pid, start, end
           in map(str.split, "".join(map(Path.read_text, folder.glob("log"))).splitlines())]
    messages = (folder / "messages").read_text()
    files = sorted(folder.glob("data*"), key=lambda path: messages.find(path.name))
    features = _possible(mode, features)
    has_failed = (folder / "status").read_text().strip() != "0"
    if reason := REFUSED.get((mode, features[-1])):
        yield judged(f"{features[-1]}, {mode}, refused", reason in messages, messages)
        return
    fields = {field for name in features for field in FEATURES[name].fields}

    for column, reader in READERS.items():
        profile, problems = Profile(log, mode == "overwrite"), []
        if has_failed:
            problems.append(f"perf record failed: {messages}")
        for data in [] if problems else files:
            with tempfile.TemporaryDirectory() as home:
                shutil.copytree(folder / "home", home, symlinks=True, dirs_exist_ok=True)
                try:
                    profile.samples += reader.read(Reading(
                        data, Path(home), [str(perf.on_host(target))], perf.debians(),
                        f"{target.arch.cross}objdump", fields, log, "pipe" in mode))
                except Refused as refusal:
                    problems.append(f"refused: {refusal}")
        for name in features:
            feature = FEATURES[name]
            if not set(feature.fields) <= set(reader.shows):
                continue
            wrong = [*problems, *feature.check(profile)]
            wrong += [f"{phase.function} shows no {field}" for phase in log
                      for field in ("function", *feature.fields)
                      if all(getattr(sample, field) is None for sample in profile.of(phase))]
            yield judged(f"{name}, {mode}, {column}", not wrong, "\n".join(wrong))


def _table(target: Target, machine: Machine, sets: list[list[str]]) -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as out:
        _record(target, machine, sets, Path(out))
        for mode in MODES:
            for n, features in enumerate(sets):
                for case in _cells(target, mode, features, Path(out) / f"{mode}-{n}"):
                    beside = f" (with {features[-1]} alone)" * (len(sets) > 1)
                    yield replace(case, name=case.name + beside)


def _features(target: Target) -> list[str]:
    has_cycles = target.arch.name != "arm64" or not target.lacks("brbe")
    return [name for name in FEATURES if name != "cycles" or has_cycles]


def pairwise(target: Target, machine: Machine) -> Iterator[Case]:
    """One recording for each mode, with all features at once."""
    return _table(target, machine, [_features(target)])


def whole(target: Target, machine: Machine) -> Iterator[Case]:
    """One for each mode and feature."""
    first, *others = _features(target)
    return _table(target, machine, [[first], *([first, name] for name in others)])
