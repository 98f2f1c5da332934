"""Whether a routed design meets timing. A failure names the path, and what to change."""

import math
from collections.abc import Collection, Mapping
from pathlib import Path

from octacurve.errors import ToolError, UserError
from octacurve.fpga.nextpnr import Clock, Crossing
from octacurve.tools.cache import progress

SMALLER = "a smaller core"


def check_clocks(clocks: Collection[Clock], remedies: Mapping[float, str], log: Path) -> None:
    """`remedies` has each clock that the design must have, in MHz."""

    # nextpnr rounds the periods that it derives from the PLL.
    def runs_at(clock: Clock, mhz: float) -> bool:
        return math.isclose(clock.target_mhz, mhz, rel_tol=1e-3)

    for mhz in remedies:
        if not any(runs_at(clock, mhz) for clock in clocks):
            raise ToolError(f"nextpnr did not time the {mhz:.1f} MHz clock: see {log}")
    for clock in clocks:
        finding = f"{clock.target_mhz:.1f} MHz clock may run at up to {clock.fmax_mhz:.1f} MHz"
        if clock.rated_mhz < min(clock.routed_mhz, clock.target_mhz):
            raise UserError(
                f"timing failed: the {finding}, the rating of its block RAMs; lower --core-mhz"
            )
        if clock.fmax_mhz < clock.target_mhz:
            change = next((remedies[mhz] for mhz in remedies if runs_at(clock, mhz)), SMALLER)
            raise UserError(
                f"timing failed: the {finding}, because of the path from {clock.path_start}"
                f" to {clock.path_end} (in full in {log}); try {change}"
            )
        progress(f"The {finding}")


def check_crossings(crossings: Collection[Crossing], bus_mhz: float, log: Path) -> None:
    """nextpnr sets no limit between clocks. The core's is one cycle of the bus."""
    if len({crossing.source for crossing in crossings}) < 2:
        raise ToolError(f"nextpnr did not time both ways between the clocks: see {log}")
    slowest, limit_ns = max(crossings, key=lambda crossing: crossing.delay_ns), 1000 / bus_mhz
    finding = f"crossing between the clocks takes {slowest.delay_ns:.1f} ns of {limit_ns:.1f}"
    if slowest.delay_ns > limit_ns:
        raise UserError(
            f"timing failed: the {finding}, from {slowest.path_start} to {slowest.path_end}"
            f" (in full in {log}); try another --core-mhz, which is placed afresh"
        )
    progress(f"The {finding}")
