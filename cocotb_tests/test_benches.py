"""Runs each cocotb bench in each of its configurations."""

from functools import cache
from pathlib import Path

import blocks
import pytest
from builds import SAMPLE, SERIAL_PROFILES, builds
from simulator import build_model, core_model, run_bench

from octacurve.sim.reference import EDWARDS
from octacurve.spec.build import PLAIN_BUILDS, PROFILES

FAST = PLAIN_BUILDS["fast"]
# The blocks are in two models, and `make test` compiles only the first. mote255 has 25519's field.
QUICK_ARITHMETIC = [*SERIAL_PROFILES, "fast-448", "compact-448", "fast-mote159", "compact-mote159"]
MORE_ARITHMETIC = ["fast-mote191", "compact-mote191", "fast-mote223", "compact-mote223"]
WIDE = ["turbo", "turbo-448"]  # `test_wide_addsub_proof.py` has their add/sub unit
NARROW = ["tiny", "tiny-448"]  # which have that of `compact`


@cache
def blocks_model(is_quick):
    more_blocks = [label for label in SAMPLE if label not in PROFILES]
    chosen = (
        (QUICK_ARITHMETIC, SERIAL_PROFILES)
        if is_quick
        else (MORE_ARITHMETIC + WIDE + NARROW, [*more_blocks, "tiny"])
    )
    key = [Path(blocks.__file__), repr(chosen)]
    return build_model("blocks", lambda: blocks.generate(*chosen), key, optimisation="-O1")


@pytest.mark.parametrize("effort", [1, pytest.param(20, marks=pytest.mark.full)])
@pytest.mark.parametrize(
    "build", builds(QUICK_ARITHMETIC + MORE_ARITHMETIC, quick=QUICK_ARITHMETIC)
)
@pytest.mark.parametrize("unit", ["multiplier", "addsub"])
def test_arithmetic(tmp_path, unit, build, effort):
    model = blocks_model(build.label in QUICK_ARITHMETIC)
    run_bench(model, f"bench_{unit}", tmp_path, build_label=build.label, effort=effort)


@pytest.mark.parametrize("build", builds(WIDE + NARROW))
def test_the_other_multipliers(tmp_path, build):
    run_bench(blocks_model(False), "bench_multiplier", tmp_path, build_label=build.label)


@pytest.mark.parametrize("build", builds(["fast", "fast-448", *WIDE], quick=["fast"]))
def test_divsteps(tmp_path, build):
    model = blocks_model(build.label in QUICK_ARITHMETIC)
    run_bench(model, "bench_divsteps", tmp_path, build_label=build.label)


@pytest.mark.parametrize("build", builds([*SAMPLE, "tiny"], quick=SERIAL_PROFILES))
@pytest.mark.parametrize("unit", ["register_file", "sequencer"])
def test_block(tmp_path, unit, build):
    model = blocks_model(build.label in SERIAL_PROFILES)
    run_bench(model, f"bench_{unit}", tmp_path, build_label=build.label)


def test_selector(tmp_path):
    run_bench(blocks_model(True), "bench_selector", tmp_path)


@pytest.mark.parametrize("build", builds([*SAMPLE, *WIDE, "tiny"], quick=SERIAL_PROFILES))
def test_core(tmp_path, build):
    benches = ["bench_core", *["bench_edwards"] * (build.curve.name in EDWARDS)]
    run_bench(core_model(build), benches, tmp_path, build_label=build.label)


@pytest.mark.full
def test_a_core_without_lut_ram(tmp_path):
    model = core_model(PLAIN_BUILDS["compact"].but(family="ice40"))
    run_bench(model, ["bench_core", "bench_edwards"], tmp_path)


@pytest.mark.parametrize(
    "core_period",
    [314, 3926, *(pytest.param(period, marks=pytest.mark.full) for period in (62, 998, 1618))],
)
def test_crossing(tmp_path, core_period):
    """The bus's period is 1000."""
    model = core_model(FAST, core_clock=True)
    run_bench(model, "bench_crossing", tmp_path, build_label=FAST.label, core_period=core_period)


@pytest.mark.full
def test_a_wide_engine_on_its_own_clock(tmp_path):
    model = core_model(PLAIN_BUILDS["turbo"], core_clock=True)
    run_bench(model, "bench_crossing", tmp_path, build_label="turbo", core_period=618)


@pytest.mark.parametrize("build", builds([*SAMPLE, "turbo", "tiny"], quick=["fast"]))
def test_interruption(tmp_path, build):
    model = core_model(build)
    run_bench(model, "bench_interruption", tmp_path, build_label=build.label, most_moments=4)


@pytest.mark.parametrize("build", builds(PROFILES))
def test_interruption_throughout_two_steps(tmp_path, build):
    """In every cycle, but for `tiny`, which would take hours."""
    model, most = core_model(build), 100 if build.profile.name == "tiny" else 2000
    run_bench(model, "bench_interruption", tmp_path, build_label=build.label, most_moments=most)
