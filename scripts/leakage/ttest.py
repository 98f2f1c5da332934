"""Fixed-against-random Welch t-tests on the core's switching activity."""

import inspect
from collections import Counter
from functools import cached_property
from pathlib import Path
from random import Random
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.tools.cache import KeyPart, cached

from ..probe.model import SEQUENCER, Probe, build_model
from .route import plan
from .scenes import SECRET_BYTES, Scene

FALSE_ALARM = 1e-5  # for a whole trace; for one cycle alone, this gives about the usual 4.5
CHANNELS = ("all", "addresses")
PIECE = 250  # traces
_MOST_BEFORE_ENGINE = 50_000  # cycles

Array = np.ndarray[Any, Any]


class Experiment(NamedTuple):
    """One class of traces has a fixed secret, and the other a random one."""

    build: Build
    command: Command
    hedged: bool = False
    whole: bool = False  # no loop is cut short
    is_control: bool = False  # every trace has the same masks and random operands

    def __str__(self) -> str:
        kinds = {"hedged": self.hedged, "whole": self.whole, "constant randomness": self.is_control}
        return ", ".join([f"{self.build.label} {self.command.name}", *filter(kinds.get, kinds)])


def threshold(cycles: int) -> float:
    """Bonferroni's bound, which holds however the cycles are correlated."""
    return -NormalDist().inv_cdf(FALSE_ALARM / (2 * cycles))


def welch(moments: Array) -> Array:
    """`moments` has the sums of the samples' powers 0, 1 and 2, each for the two classes."""
    count, total, squares = moments.astype(float)
    mean = total / count
    variance = (squares - total * mean) / (count - 1)
    with np.errstate(divide="ignore", invalid="ignore"):  # where no trace differs from another
        t = (mean[0] - mean[1]) / np.sqrt((variance / count).sum(axis=0))
    finite: Array = np.nan_to_num(t, posinf=1e9, neginf=-1e9)
    return finite


def assess(experiment: Experiment, traces: int) -> dict[str, Any]:
    """The cache keeps each piece, so a run that is stopped goes on from there."""
    bench, pieces = _Bench(experiment), -(-traces // PIECE)
    t = np.abs(welch(sum(map(bench.piece, range(1, pieces)), bench.piece(0))))
    limit = threshold(len(bench.places))
    found = {
        channel: {
            "peak": round(float(each.max()), 1),
            "over": Counter(bench.places[cycle] for cycle in np.flatnonzero(each > limit)),
        }
        for channel, each in zip(CHANNELS, t, strict=True)
    }
    about = {"traces": pieces * PIECE, "cycles": len(bench.places), "threshold": round(limit, 2)}
    return about | found | {"t": t[0].round(1).tolist()}


class _Bench:
    def __init__(self, experiment: Experiment) -> None:
        build, command = experiment.build, experiment.command
        self._experiment, self._route = experiment, plan(build, command, whole=experiment.whole)
        self._probe = Probe(build)
        self._scene = Scene(self._probe, build, command, hedged=experiment.hedged)
        self._probe.save()
        self._fixed = Random(command.name).randbytes(SECRET_BYTES)

        scratch: Array = np.empty((len(CHANNELS), _MOST_BEFORE_ENGINE), np.int16)
        self._start(self._fixed, Random(0), scratch)
        self._bus_cycles = self._probe.stop_recording()
        self._lead = next(n for n in range(_MOST_BEFORE_ENGINE) if self._issues_or_runs_on())

    @cached_property
    def places(self) -> list[str]:
        """Where the command is in each cycle."""
        return ["bus"] * self._bus_cycles + ["signer"] * self._lead + self._route.routines

    def piece(self, number: int) -> Array:
        def record(folder: Path) -> None:
            np.savez_compressed(folder / "moments", self._moments(Random(f"{name} {number}")))

        name = str(self._experiment)
        key: list[KeyPart] = [name, str(number), str(build_model(self._experiment.build).library)]
        key += (Path(inspect.getfile(each)) for each in (_Bench, Scene, plan))
        folder = cached("traces", key, record, f"Recording {name}, from trace {number * PIECE:,}")
        moments: Array = np.load(folder / "moments.npz")["arr_0"]
        return moments

    def _issues_or_runs_on(self) -> bool:
        issues = self._probe.peek(f"{SEQUENCER}.issue")
        self._probe.run(not issues)
        return bool(issues)

    def _moments(self, rng: Random) -> Array:
        trace: Array = np.empty((len(CHANNELS), len(self.places)), np.int16)
        moments: Array = np.zeros((3, 2, *trace.shape), np.int64)
        for _ in range(PIECE):
            is_random = rng.getrandbits(1)
            secret = rng.randbytes(SECRET_BYTES) if is_random else self._fixed
            self._start(secret, Random(0) if self._experiment.is_control else rng, trace)
            self._run()
            moments[0, is_random] += 1
            moments[1, is_random] += trace
            moments[2, is_random] += np.square(trace, dtype=np.int32)
        return moments

    def _start(self, secret: bytes, rng: Random, trace: Array) -> None:
        self._probe.restore()
        self._scene.prepare(secret, rng.randbytes)
        self._probe.record(*(channel.ctypes.data for channel in trace))
        self._scene.start(secret, rng.randbytes)

    def _run(self) -> None:
        probe, time = self._probe, -self._lead
        for due, counter in self._route.cuts.items():
            probe.run(due - time)
            probe.poke(f"{SEQUENCER}.counter", counter)
            time = due
        probe.run(len(self._route.routines) - time)
        probe.stop_recording()
