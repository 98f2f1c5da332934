"""Welch's t-test at first order, between a fixed secret and random ones.

A trace has one sample a cycle: the number of flip-flops, RAM bits and address lines that change.
The address lines are also tested alone, since they would drown in the multiplier's activity. The
model has no noise, glitches, coupling or differences in load.

A trace runs from the first bus write to the last cycle before the result is unmasked. Most keep
only a few turns at each end of a loop, which leaves them every instruction; fewer are whole.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from octacurve.spec.build import PROFILES, Build
from octacurve.spec.commands import Command
from octacurve.tools.markdown import table

from ..report.sources import verilog
from ..report.study import Bar, Figures, Job, Study, scaled
from . import plot
from .batch import CHANNELS
from .ttest import PIECE, Experiment, assess

_TRACES = dict.fromkeys(PROFILES, 10_000) | {"fast": 100_000}
_TRACES_OF_CURVES = {"448": 1_000, "mote159": 2_000}  # the countermeasures are the same
_WHOLE_TRACES = 2_000
_ON_THE_BUS = (
    Command.EXCHANGE,
    Command.EXCHANGE_PUBLIC,
    Command.BASE_MULTIPLY,
    Command.POINT_MULTIPLY,
)
_IN_A_SLOT = (
    Command.KEY_EXCHANGE,
    Command.KEY_EXCHANGE_PUBLIC,
    Command.KEY_PUBLIC,
    Command.SIGN_BEGIN,
    Command.SIGN_END,
)


def _twins(build: Build, commands: tuple[Command, ...]) -> list[Experiment]:
    return [Experiment(build, build.twins[each]) for each in commands if each in build.twins]


def _experiments() -> Iterator[tuple[Experiment, int]]:
    for profile, traces in _TRACES.items():
        plain, masked = Build.named(profile), Build.named(profile, with_hash=True, masked=True)
        for each in (
            *_twins(plain, _ON_THE_BUS),
            Experiment(plain, Command.EXCHANGE_CONFIRM),
            *_twins(masked, _IN_A_SLOT),
            Experiment(masked, Command.KEY_EXCHANGE_CONFIRM),
        ):
            yield each, traces
            if profile == "fast":
                yield each._replace(whole=True), _WHOLE_TRACES
                yield each._replace(is_control=True), PIECE
    for curve, traces in _TRACES_OF_CURVES.items():
        yield from ((each, traces) for each in _twins(Build.named("fast", curve), _ON_THE_BUS))
    for masked_hash in (False, True):
        build = Build.named("fast", with_hash=True, masked=masked_hash)
        yield Experiment(build, Command.PROTECTED_SIGN_BEGIN, hedged=True), _WHOLE_TRACES


def _measure(experiment: Experiment, traces: int) -> dict[str, Any]:
    """Constant randomness must leak, or the test is blind. So must a hash that is not masked."""
    is_bare = experiment.command.uses_slot and not experiment.build.masked
    return {"must_leak": experiment.is_control or is_bare} | assess(experiment, traces)


def _jobs(effort: float) -> dict[str, Job]:
    return {
        str(each): Job(
            partial(_measure, each, scaled(traces, effort, PIECE)), [verilog(each.build)]
        )
        for each, traces in _experiments()
    }


def _bars(figures: Figures) -> Iterator[Bar]:
    for name, found in figures.items():
        over = sum(sum(found[channel]["over"].values()) for channel in CHANNELS)
        yield Bar(
            f"{name}: leaking cycles", over, *((">=", 1) if found["must_leak"] else ("<=", 0))
        )


def _tables(figures: Figures) -> dict[str, str]:
    """The JSON says in which routines it leaks."""

    def peak(found: dict[str, Any]) -> str:
        return f"{found['peak']} ({sum(found['over'].values()):,} over)"

    columns = ("traces", "cycles", "threshold")
    rows = (
        (name, *map(found.get, columns), *(peak(found[channel]) for channel in CHANNELS))
        for name, found in figures.items()
    )
    heading = ("Command", *map(str.title, columns), *(f"Highest t, {c}" for c in CHANNELS))
    return {"leakage": table(heading, rows)}


STUDY = Study("leakage", _jobs, _bars, _tables, {"leakage.svg": plot.draw})
