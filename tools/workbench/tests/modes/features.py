# SPDX-License-Identifier: GPL-2.0
"""The rows of the table: what each feature takes, and its known answer for server.c."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

PERIOD = 200003
# The instructions of one call with the loop around it. Which of the two a sample hits is chance.
CALL = 37
SAMPLES = 1000000 * CALL / PERIOD
SIMD = {"before": "fp/1x64", "after": "fp/4x32"}


@dataclass(frozen=True)
class Phase:
    """A line of a server's log; the dates are in nanoseconds."""

    name: str
    phase: str
    pid: int
    start: int
    end: int

    @property
    def function(self) -> str:
        return f"{self.name}_{self.phase}"


@dataclass(frozen=True)
class Sample:
    """What a reader shows of one; None for what that reader has no place for."""

    comm: str
    function: str
    dso: str | None = None
    pid: int | None = None
    namespace: int | None = None
    date: int | None = None
    simd: str | None = None
    cycles: list[int] | None = None


@dataclass
class Profile:
    """A reader's samples of both servers from all files, in its order, and what they logged."""

    log: list[Phase]
    # The oldest samples have been overwritten.
    is_partial: bool
    samples: list[Sample] = field(default_factory=list)

    def of(self, phase: Phase) -> list[Sample]:
        return [sample for sample in self.samples if sample.function == phase.function]


def names(profile: Profile) -> Iterator[str]:
    for phase in profile.log:
        count = sum(sample.function.removeprefix("run_") == phase.function
                    for sample in profile.samples)
        if not (5 if profile.is_partial else 0.9 * SAMPLES) <= count <= 1.1 * SAMPLES:
            yield f"{phase.function} and its loop have {count} samples of {SAMPLES:.0f}"
    wrong = Counter(
        (sample.comm, sample.function, sample.dso) for sample in profile.samples
        if sample.function.removeprefix("run_").endswith(tuple(f"_{each}" for each in SIMD))
        and (sample.comm not in sample.function or sample.dso not in (None, "server")))
    yield from (f"{count} samples are {what}" for what, count in wrong.items())


def ids(profile: Profile) -> Iterator[str]:
    namespaces: dict[int, str] = {}
    for phase in profile.log:
        own = {(sample.pid, sample.namespace) for sample in profile.of(phase)}
        if len(own) != 1 or min(own)[0] not in (None, phase.pid):
            yield f"{phase.function} ran as pid {phase.pid}, and has the ids {own}"
        elif (namespace := min(own)[1]) is not None and \
                namespaces.setdefault(namespace, phase.name) != phase.name:
            yield f"both containers are in the namespace {namespace}"


def dates(profile: Profile) -> Iterator[str]:
    for phase in profile.log:
        if wrong := [sample.date for sample in profile.of(phase)
                     if sample.date is not None and not phase.start <= sample.date <= phase.end]:
            yield f"{len(wrong)} samples are dated like {wrong[0]}, outside {phase}"


def order(profile: Profile) -> Iterator[str]:
    yield from dates(profile)
    phases = [sample.function.rpartition("_")[2] for sample in profile.samples
              if sample.date is not None]
    if "after" in phases and "before" in phases[phases.index("after"):]:
        yield "samples from before the step come after later ones"


def simd(profile: Profile) -> Iterator[str]:
    for phase in profile.log:
        words = Counter(sample.simd for sample in profile.of(phase) if sample.simd is not None)
        if words and (set(words) - {"none", SIMD[phase.phase]}
                      or words[SIMD[phase.phase]] < 0.5 * words.total()):
            yield f"24 in 34 instructions of {phase.function} are {SIMD[phase.phase]}: {words}"


def cycles(profile: Profile) -> Iterator[str]:
    for phase in profile.log:
        shown = [sample.cycles for sample in profile.of(phase) if sample.cycles is not None]
        # An interrupt makes one call longer, and the oldest has no start.
        counts = Counter(each for stack in shown for each in stack)
        if shown and counts[CALL] <= 0.5 * counts.total():
            yield f"a call of {phase.function} takes {CALL} cycles: {counts.most_common(4)}"


@dataclass(frozen=True)
class Feature:
    options: str
    # The fields of a Sample that show it.
    fields: tuple[str, ...]
    # Yields what is wrong.
    check: Callable[[Profile], Iterator[str]]


# The first is in every recording: without it the containers' functions have no names.
FEATURES = {
    "names": Feature("--sample-task-id", (), names),
    "ids": Feature("--sample-tgid", ("pid",), ids),
    "dates": Feature("--clock-records", ("date",), dates),
    "order": Feature("--clock-records -k realtime", ("date",), order),
    "simd": Feature("--sample-simd=op", ("simd",), simd),
    "cycles": Feature("-j any_call,u,cycles_sum", ("cycles",), cycles),
}
