"""The cores' tables, and the points of their plot."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from octacurve.spec.build import FAMILIES, Build
from octacurve.tools.markdown import table

from ..report.sources import ROOT
from ..report.study import Figures
from .measure import BUILDS, PROFILES, fmax

_RIVALS = ROOT / "docs" / "figures" / "rivals.json"
_TIMED = {
    "exchange": "Key exchange",
    "exchange_public": "Its public key",
    "public": "Signing, or its public key",
    "verify": "Verification",
}

_COSTS = {
    "iCE40": "{cells:,} logic cells, {block_rams} RAMs",
    "Gowin": "{luts:,} LUT4s, {block_rams} RAMs",
    "ECP5": "{luts:,} LUT4s, {block_rams} RAMs",
    "7-series": "{luts:,} LUTs, {block_rams} RAMs",
    "ASIC": "An estimated {gates:,} gate equivalents, and {ram_bits:,} bits of RAM",
}
# The chips, the build to pick, and the family that its cost is measured in
_CHIPS = (
    ("iCE40 UP5K", "tiny", "iCE40"),
    ("The same, for a WireGuard peer", "tiny-exchange", "iCE40"),
    ("The same, for a boot ROM", "tiny-verify", "iCE40"),
    ("iCE40 HX8K", "compact", "iCE40"),
    ("Gowin GW1N-4, GW1NSR-4C", "tiny", "Gowin"),
    ("Gowin GW1N-9", "compact", "Gowin"),
    ("Gowin GW2A", "fast", "Gowin"),
    ("ECP5 25F", "fast", "ECP5"),
    ("ECP5 45F, 85F", "turbo", "ECP5"),
    ("The smallest Spartan-7", "compact", "7-series"),
    ("Artix-7 35T, Zynq 7010", "fast", "7-series"),
    ("Artix-7 100T, Zynq 7020", "turbo", "7-series"),
    ("ASIC", "tiny", "ASIC"),
    ("The same, quicker", "compact", "ASIC"),
)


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
    for build in PROFILES:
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
    }
    return {
        "headline": by_build("ECP5, speed grade 6", PROFILES, headline),
        "cores": by_build("Build", BUILDS, cores),
        "rivals": _against_rivals(figures),
        "chips": _by_chip(figures),
    }


def _by_chip(figures: Figures) -> str:
    def row(chip: str, label: str, family: str) -> tuple[str, str, str | None]:
        profile, *subset = label.split("-")
        options = [f"--profile {profile}", *(f"--commands {each}" for each in subset)]
        options += [f"--family {family.lower()}"] * (family.lower() in FAMILIES)
        cost = figures.get(f"{label} {family}")
        return chip, f"`{' '.join(options)}`", cost and _COSTS[family].format(**cost)

    return table(("Your chip", "Pick", "It costs"), (row(*each) for each in _CHIPS), text=True)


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
