"""Run Verilator's lint on the Verilog of every build, and of every bus."""

import sys
from concurrent.futures import ProcessPoolExecutor

from octacurve.errors import UserError
from octacurve.sim.core.model import core_verilog
from octacurve.spec.build import (
    BUSES,
    FAMILIES,
    PLAIN_BUILDS,
    STREAM_BUS,
    Build,
    every_curve_and_profile,
)
from octacurve.spec.regmap import Subset
from octacurve.tools.toolchain import run_tool


def lint(build: Build) -> str:
    """Return the line to report."""
    title = f"{build.label}, {build.bus}, {build.family}"
    try:
        run_tool("verilator", "--lint-only", "-Wall", core_verilog(build))
    except UserError as error:
        raise UserError(f"{title}: {error}") from None
    return f"{title}: no warnings"


def main() -> None:
    builds = list(every_curve_and_profile())
    for plain in PLAIN_BUILDS.values():  # no option depends on the curve
        builds += [plain.but(with_hash=True), plain.but(family="ecp5")]
    small = PLAIN_BUILDS["compact"]
    builds += [small.but(bus=bus) for bus in BUSES[1:]]
    builds += [small.but(with_hash=True, masked=True)]
    builds += [small.but(family=family, with_hash=True) for family in FAMILIES[2:]]
    builds += [PLAIN_BUILDS["fast"].but(subset=subset) for subset in Subset if subset]
    streams = (PLAIN_BUILDS["fast"].but(with_hash=True), PLAIN_BUILDS["tiny"].but(family="ice40"))
    builds += [each.but(bus=STREAM_BUS, engines=n) for n, each in zip((2, 1), streams, strict=True)]
    with ProcessPoolExecutor() as pool:
        for report in pool.map(lint, builds):
            print(report)


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(str(error))
