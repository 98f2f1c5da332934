"""Fixed-against-random Welch t-tests on the core's switching activity."""

import inspect
from collections import Counter
from pathlib import Path
from random import Random
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.tools.cache import KeyPart, cached

from ..probe.model import SEQUENCER
from .batch import CHANNELS, LANES, Array, Batch, build_model
from .route import plan
from .scenes import SECRET_BYTES, Scene, Trial

FALSE_ALARM = 1e-5  # for a whole trace; for one cycle alone, this gives about the usual 4.5
_BATCHES = 8
PIECE = _BATCHES * LANES  # traces
_MOST_BEFORE_ENGINE = 50_000  # cycles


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
        self._cores = cores = Batch(build)
        self._scene = Scene(cores, build, command, hedged=experiment.hedged)
        cores.save()
        self._fixed = Random(command.name).randbytes(SECRET_BYTES)

        self._start(Random(0))
        bus_cycles = len(cores.take_toggles())
        self._lead = next(n for n in range(_MOST_BEFORE_ENGINE) if self._issues_or_runs_on())
        self.places = ["bus"] * bus_cycles + ["signer"] * self._lead + self._route.routines

    def piece(self, number: int) -> Array:
        def record(folder: Path) -> None:
            rng = Random(f"{name} {number}")
            np.savez_compressed(folder / "moments", sum(map(self._moments, [rng] * _BATCHES)))

        name = str(self._experiment)
        key: list[KeyPart] = [name, str(number), str(build_model(self._experiment.build))]
        key += (Path(inspect.getfile(each)) for each in (_Bench, Batch, Scene, plan))
        folder = cached("traces", key, record, f"Recording {name}, from trace {number * PIECE:,}")
        moments: Array = np.load(folder / "moments.npz")["arr_0"]
        return moments

    def _issues_or_runs_on(self) -> bool:
        issues = self._cores.peek(f"{SEQUENCER}.issue")
        self._cores.run(1 - issues)
        return bool(issues)

    def _moments(self, rng: Random) -> Array:
        self._start(rng)
        cores, time = self._cores, -self._lead
        for due, counter in self._route.cuts.items():
            cores.run(due - time)
            cores.poke(f"{SEQUENCER}.counter", counter)
            time = due
        cores.run(len(self._route.routines) - time)
        toggles = cores.take_toggles().reshape(-1, len(CHANNELS), 2, LANES // 2)
        totals = toggles.sum(axis=-1, dtype=np.int64)
        squares = np.einsum("...i,...i", toggles, toggles, dtype=np.int64)
        moments: Array = np.stack([np.full_like(totals, LANES // 2), totals, squares])
        return moments.transpose(0, 3, 2, 1)

    def _start(self, rng: Random) -> None:
        """The first half of the cores get the fixed secret."""
        secrets = [self._fixed] * (LANES // 2)
        secrets += [rng.randbytes(SECRET_BYTES) for _ in secrets]
        is_control = self._experiment.is_control
        self._cores.restore()
        self._scene.start([Trial(s, (Random(0) if is_control else rng).randbytes) for s in secrets])
