"""The cores' tables, and the points of their plot."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from octacurve.spec.build import Build
from octacurve.tools.markdown import table

from ..report.sources import ROOT
from ..report.study import Figures
from .measure import BUILDS, PLAIN, fmax

_RIVALS = ROOT / "docs" / "figures" / "rivals.json"
_TIMED = {
    "exchange": "Key exchange",
    "exchange_public": "Its public key",
    "public": "Signing, or its public key",
    "verify": "Verification",
}


class Point(NamedTuple):
    """A routed X25519 core."""

    name: str
    luts: int
    dsps: int
    mhz: float
    cycles: int

    @property
    def microseconds(self) -> float:
        return self.cycles / self.mhz

    @property
    def lut_seconds(self) -> float:
        return self.luts * self.microseconds / 1e6


def our_points(figures: Figures, *, default_options: bool) -> list[Point]:
    points = []
    for build in PLAIN:
        name, area, mhz = build.label, figures[f"{build.label} ECP5"], fmax(figures, build)
        if default_options:
            area = figures.get(f"{name} default options")
            mhz = area and area["fmax_mhz"]
        if mhz:
            cycles = figures[f"{name} cycles"]["exchange"]
            points.append(Point(name, area["luts"], area["dsps"], mhz, cycles))
    return points


def rivals() -> list[Point]:
    return [Point(**core) for core in json.loads(_RIVALS.read_text())["routed"]["cores"]]


def tables(figures: Figures) -> dict[str, str]:
    def of(job: str, key: str) -> Callable[[Build], object]:
        return lambda build: figures.get(f"{build.label} {job}", {}).get(key)

    def mhz(build: Build) -> float | None:
        rate = fmax(figures, build)
        return rate and round(rate, 1)

    def microseconds(operation: str) -> Callable[[Build], object]:
        def time(build: Build) -> float | None:
            rate = fmax(figures, build)
            return rate and round(figures[f"{build.label} cycles"][operation] / rate)

        return time

    def by_build(title: str, builds: Sequence[Build], rows: Figures) -> str:
        heading = (title, *(f"`{build.label}`" for build in builds))
        return table(heading, ((name, *map(cell, builds)) for name, cell in rows.items()))

    headline = {
        "LUT4s": of("ECP5", "luts"),
        "Fmax, MHz": mhz,
        "X25519, µs": microseconds("exchange"),
        "Ed25519 public key, µs": microseconds("public"),
        "Ed25519 verification, µs": microseconds("verify"),
    }
    cores = {
        "ECP5 LUT4s": of("ECP5", "luts"),
        "Flip-flops": of("ECP5", "flip_flops"),
        "Block RAMs": of("ECP5", "block_rams"),
        "Fmax, MHz": mhz,
        **{f"{title}, cycles": of("cycles", key) for key, title in _TIMED.items()},
        "Key exchange, µs": microseconds("exchange"),
        "7-series LUTs": of("7-series", "luts"),
        "Gowin LUT4s": of("Gowin", "luts"),
    }
    return {
        "headline": by_build("ECP5, speed grade 6", PLAIN, headline),
        "cores": by_build("Build", BUILDS, cores),
        "rivals": _against_rivals(figures),
    }


def _against_rivals(figures: Figures) -> str:
    def row(core: Point, name: str) -> tuple[object, ...]:
        time = round(core.mhz, 1), core.cycles, round(core.microseconds)
        return name, core.luts, core.dsps, *time, f"{core.lut_seconds:.2f}"

    rows = [
        row(core, f"`{core.name}`, {options} options")
        for options in ("our", "default")
        for core in our_points(figures, default_options=options == "default")
    ]
    rows += (row(core, core.name) for core in rivals())
    return table(("X25519", "LUT4s", "DSPs", "MHz", "Cycles", "µs", "LUT4·s"), rows)
