"""Every figure here depends on generated Verilog alone, so no edit of the C makes one stale."""

from collections.abc import Iterator
from functools import partial

from octacurve.fpga import ice40
from octacurve.fpga.ecp5 import ROUTER, STOCK_PLACER

from ..report.sources import files, pinned, verilog
from ..report.study import Bar, Figures, Job, Study
from . import asic, plot
from .measure import (
    BUILDS,
    FOR_448,
    IN_SILICON,
    ON_ICE40,
    PLAIN,
    WITH_HASH,
    area,
    cycles,
    families,
    fmax,
    on_ice40,
    route,
    seeds,
)
from .tables import our_points, tables

_YOSYS, _ROUTER = pinned("yosys"), pinned(ROUTER.package)

# The most for `compact`, `fast` and `turbo`
_MOST = {
    ("cycles", "exchange"): (235_783, 48_000, None),
    ("cycles", "public"): (91_624, 16_000, 8_000),
    ("cycles", "verify"): (272_000, 62_000, 28_000),
    ("ECP5", "luts"): (2_300, 6_000, 22_000),
    ("ECP5", "flip_flops"): (2_700, 7_000, None),
    ("ECP5", "block_rams"): (6, 12, None),
    ("7-series", "luts"): (2_400, 5_500, None),
    ("7-series", "dsps"): (0, 0, 0),
}
_MOST_ON_SMALL_CHIPS = {
    ("tiny cycles", "exchange"): 1_100_000,
    ("tiny ECP5", "luts"): 1_400,
    ("tiny iCE40", "cells"): 2_600,
    ("tiny iCE40", "block_rams"): 24,
    ("compact iCE40", "block_rams"): 32,
}
_LUT_SECONDS = {"compact": 2.5, "fast": 1.45}
_MICROSECONDS = {"turbo": 115}
_LUTS_OF_HASH = (3_500, 5_500)
_X448_CYCLES = (780_000, 180_000)
_LEAST_MHZ = dict(
    zip((*PLAIN[:2], *WITH_HASH, *FOR_448), (190, 180, 170, 170, 120, 120), strict=True)
)


def _jobs(_effort: float) -> dict[str, Job]:
    jobs = {}
    for build in BUILDS:
        jobs[f"{build.label} cycles"] = Job(partial(cycles, build), [verilog(build)])
        for family in families(build):
            sources = [verilog(build.but(family=family.mapping)), _YOSYS]
            jobs[f"{build.label} {family.name}"] = Job(partial(area, build, family), sources)
        mapped = build.but(family="ecp5")
        for seed in seeds(build):
            sources = [verilog(mapped), _YOSYS, _ROUTER]
            routing = partial(route, mapped, seed)
            jobs[f"{build.label} seed {seed}"] = Job(routing, sources, is_dear=True)
    for build in PLAIN[:2]:
        as_rivals = partial(route, build, 1, STOCK_PLACER)
        sources = [verilog(build), _YOSYS, _ROUTER]
        jobs[f"{build.label} default options"] = Job(as_rivals, sources, is_dear=True)
    for build in (each.but(family="ice40") for each in ON_ICE40):
        sources = [verilog(build), _YOSYS, pinned(ice40.ROUTER.package)]
        jobs[f"{build.label} iCE40"] = Job(partial(on_ice40, build), sources, is_dear=True)
    for build in IN_SILICON:
        sources = [
            verilog(build.but(family="asic")),
            _YOSYS,
            files("recipe", "scripts/cores/asic.py"),
        ]
        jobs[f"{build.label} ASIC"] = Job(partial(asic.estimate, build), sources)
    return jobs


def _bars(figures: Figures) -> Iterator[Bar]:
    def at_most(job: str, key: str, limit: int) -> Bar:
        return Bar(f"{job}, {key}", figures.get(job, {}).get(key), "<=", limit)

    for (job, key), limits in _MOST.items():
        for build, limit in zip(PLAIN, limits, strict=True):
            if limit is not None:
                yield at_most(f"{build.label} {job}", key, limit)
    for (job, key), most in _MOST_ON_SMALL_CHIPS.items():
        yield at_most(job, key, most)
    for index, (with_hash, for_448) in enumerate(zip(WITH_HASH, FOR_448, strict=True)):
        luts = figures[f"{PLAIN[index].label} ECP5"]["luts"]
        yield at_most(f"{with_hash.label} ECP5", "luts", luts + _LUTS_OF_HASH[index])
        yield at_most(f"{for_448.label} ECP5", "luts", 2 * luts)
        yield at_most(f"{for_448.label} cycles", "exchange", _X448_CYCLES[index])
    for build in BUILDS:
        yield at_most(f"{build.label} ECP5", "dsps", 0)
    for build, least in _LEAST_MHZ.items():
        yield Bar(f"{build.label} ECP5, MHz", fmax(figures, build), ">=", least)
    routed = {point.name: point for point in our_points(figures, default_options=False)}
    for name, lut_seconds in _LUT_SECONDS.items():
        product = round(routed[name].lut_seconds, 3) if name in routed else None
        yield Bar(f"{name} X25519, LUT4·s", product, "<=", lut_seconds)
    for name, most in _MICROSECONDS.items():
        time = round(routed[name].microseconds, 1) if name in routed else None
        yield Bar(f"{name} X25519, µs", time, "<=", most)


STUDY = Study("cores", _jobs, _bars, tables, {"area-time.svg": plot.draw}, is_published=True)
