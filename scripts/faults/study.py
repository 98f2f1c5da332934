"""The C library, compiled for the host, drives the Verilog. In each call one bit flips once.

Nine bits in ten are RAM, so the flips are stratified. No wrong result in n flips bounds the rate
at 3 / n, with 95 % confidence. Not assessed: two faults in a call, glitches, flips in the FPGA's
configuration, and faults in the CPU.

A flip in a ROM lasts, and the next call meets it in both passes. That call may fail, but may not
give a wrong result.

With slots, the next call counts as right only if no other slot was filled or unlocked, and no mark
or lock has changed without a fault.
"""

from collections.abc import Iterator
from functools import partial

from octacurve.spec.build import Build
from octacurve.tools.markdown import table

from ..report.sources import c_library, verilog
from ..report.study import Bar, Figures, Job, Study, scaled
from .campaign import Aim, Campaign, conduct
from .outcomes import NEXT_CALL_FAILED, OUTPUT_LEFT, Effect, total

# With protection, and without
_FLIPS = {
    Build.named("fast"): (80_000, 1_600),
    Build.named("compact"): (3_000, 0),
    Build.named("turbo"): (3_000, 0),
    Build.named("fast", "448"): (190, 190),
    Build.named("fast", "mote159"): (600, 300),
    Build.named("fast", with_hash=True): (8_000, 1_000),
    Build.named("fast", with_hash=True, masked=True): (1_000, 0),
}
# Without protection: half of them at random, and half aimed
_FLIPS_WHILE_SIGNING = {
    Build.named("fast"): 12_000,
    Build.named("fast", with_hash=True): 4_000,
    Build.named("compact"): 2_000,
    Build.named("turbo"): 2_000,
    Build.named("fast", "448"): 200,
}
_FLIPS_IN_ROMS = {Build.named("fast"): 4_000, Build.named("fast", with_hash=True): 1_000}
_LEAST_FLIPS = {True: 20, False: 190}  # without protection, some result must come out wrong
_FORBIDDEN = (
    Effect.WRONG_RESULT.value,
    Effect.UNREPORTED_HANG.value,
    OUTPUT_LEFT,
    NEXT_CALL_FAILED,
)


def _jobs(effort: float) -> dict[str, Job]:
    campaigns = {
        f"{build.label}, {'protected' if protect else 'unprotected'}": Campaign(
            build, protect, scaled(most, effort, _LEAST_FLIPS[protect])
        )
        for build, flips in _FLIPS.items()
        for protect, most in zip((True, False), flips, strict=True)
        if most
    } | {
        f"{build.label}, unprotected {aim.value}": Campaign(
            build, False, scaled(most // 2, effort, _LEAST_FLIPS[True]), aim
        )
        for build, most in _FLIPS_WHILE_SIGNING.items()
        for aim in (Aim.SIGNING, Aim.NONCE)
    }
    for build, most in _FLIPS_IN_ROMS.items():
        flips = scaled(most, effort, _LEAST_FLIPS[True])
        campaigns[f"{build.label}, protected, ROMs"] = Campaign(build, True, flips, Aim.ROMS)
        aim = Aim.SIGNING_ROMS
        campaigns[f"{build.label}, unprotected {aim.value}"] = Campaign(build, False, flips, aim)
    return {
        name: Job(partial(conduct, each), [verilog(each.build), c_library])
        for name, each in campaigns.items()
    }


def _bars(figures: Figures) -> Iterator[Bar]:
    for name, campaign in figures.items():
        counts, wrong = total(campaign["calls"].values()), Effect.WRONG_RESULT.value
        if campaign["must_hold"]:
            yield from (Bar(f"{name}: {each}", counts[each], "<=", 0) for each in _FORBIDDEN)
        else:
            yield Bar(f"{name}: {wrong}, or the campaign is blind", counts[wrong], ">=", 1)


def _tables(figures: Figures) -> dict[str, str]:
    """The JSON also has the counts by call and by stratum."""
    effects = [effect.value for effect in Effect]
    outcomes = [*effects, OUTPUT_LEFT, NEXT_CALL_FAILED]
    rows = (
        (name, sum(counts[each] for each in effects), *(counts[each] for each in outcomes))
        for name, campaign in figures.items()
        for counts in [total(campaign["calls"].values())]
    )
    return {"faults": table(("Campaign", "Flips", *outcomes), rows)}


STUDY = Study("faults", _jobs, _bars, _tables)
