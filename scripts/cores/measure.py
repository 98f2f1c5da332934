"""How a core is synthesised, routed and timed."""

from statistics import median
from typing import Any

from octacurve.fpga import ecp5, ice40, yosys
from octacurve.fpga.area import ECP5, GOWIN, SERIES_7, Family
from octacurve.sim.core.model import TOP, core_verilog
from octacurve.sim.core.target import CoreTarget
from octacurve.spec.build import Build
from octacurve.spec.regmap import Subset

from ..report.study import Figures
from ..report.workload import cases, most_cycles

PLAIN = tuple(map(Build.named, ("compact", "fast", "turbo")))
WITH_HASH = tuple(build.but(with_hash=True) for build in PLAIN[:2])
FOR_448 = tuple(Build.named(build.profile.name, "448") for build in PLAIN[:2])
TINY = Build.named("tiny")
PROFILES = (TINY, *PLAIN)
MASKED = WITH_HASH[1].but(masked=True)
BUILDS = (*PROFILES, *WITH_HASH, MASKED, *FOR_448)
ON_ICE40 = (TINY, *(TINY.but(subset=subset) for subset in Subset if subset), PLAIN[0])
IN_SILICON = (TINY, PLAIN[0])

_DEVICE = ecp5.Device("85k", "CABGA381", speed_grade=6)
_TARGET_MHZ, _ICE40_TARGET_MHZ = 200, 100


def families(build: Build) -> tuple[Family, ...]:
    if build.profile.is_wide:  # too large for most of Gowin's chips
        return ECP5, SERIES_7
    return (ECP5, SERIES_7, GOWIN) if build in PROFILES else (ECP5,)


def seeds(build: Build) -> tuple[int, ...]:
    """A route takes minutes."""
    return (1,) if build in (MASKED, *FOR_448) else (1, 2, 3)


def area(build: Build, family: Family) -> dict[str, int]:
    verilog = core_verilog(build.but(family=family.mapping))
    return family.area(family.synthesise(verilog, TOP).cells().values())._asdict()


def on_ice40(build: Build) -> dict[str, Any]:
    """Routed on an HX8K, which has pins enough for a bus."""
    netlist = yosys.synthesise(ice40.SCRIPT, [core_verilog(build)], TOP)
    report = ice40.Ice40("hx8k", "ct256").place_and_route(netlist, None, _ICE40_TARGET_MHZ)
    (clock,) = report.clocks.values()
    cells, rams = (report.usage[name].used for name in ice40.Ice40.resources)
    return {"cells": cells, "block_rams": rams, "fmax_mhz": round(clock.fmax_mhz, 2)}


def cycles(build: Build) -> dict[str, int]:
    return most_cycles(CoreTarget(build), cases(build.curve))


def route(build: Build, seed: int, placer: str = ecp5.BEST_PLACER) -> dict[str, Any]:
    netlist = ecp5.synthesise([core_verilog(build)], TOP)
    report = ecp5.place_and_route(
        netlist, _DEVICE, target_mhz=_TARGET_MHZ, seed=seed, placer=placer
    )
    used = ECP5.area(netlist.cells().values())
    assert used.luts == report.usage["LUT4"].used, "our count of LUT4s is not nextpnr's"
    (clock,) = report.clocks.values()
    return used._asdict() | {
        "fmax_mhz": round(clock.fmax_mhz, 2),
        "routed_mhz": round(clock.routed_mhz, 2),  # before the RAMs' rating caps it
        "critical_path": [clock.path_start, clock.path_end],
    }


def fmax(figures: Figures, build: Build) -> float | None:
    """The median of the seeds, unless the build has changed since it was routed."""
    routes = [figures.get(f"{build.label} seed {seed}") for seed in seeds(build)]
    return median(each["fmax_mhz"] for each in routes if each) if all(routes) else None
