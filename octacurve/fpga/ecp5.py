"""The ECP5 flow: stock Yosys and nextpnr."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import nextpnr, ratings, yosys
from .nextpnr import CONFIG_FILE, Report, Router
from .yosys import Netlist

SCRIPT = "synth_ecp5"
ROUTER = Router("ecp5", extra="ecp5")
STOCK_PLACER = "heap"
BEST_PLACER = "static"  # keeps neighbouring carry chains closer
_CONSTRAINTS = "pins.lpf"


@dataclass(frozen=True)
class Device:
    size: str  # as nextpnr spells it: "25k", "85k", "um5g-85k"
    package: str
    speed_grade: int


def synthesise(sources: Sequence[Path], top: str) -> Netlist:
    """Run plain `synth_ecp5`, which may infer DSP blocks."""
    return yosys.synthesise(SCRIPT, sources, top)


def place_and_route(
    netlist: Netlist,
    device: Device,
    *,
    constraints: Path | None = None,
    target_mhz: float | None = None,
    seed: int = 1,
    placer: str = BEST_PLACER,
) -> Report:
    """Without `constraints`, an LPF file, the design is routed out of context.

    `target_mhz` is for clocks that nothing else constrains. Missing a target is no error here.
    """
    design = [f"--{device.size}", "--package", device.package, "--speed", str(device.speed_grade)]
    design += ["--lpf", _CONSTRAINTS] if constraints else ["--out-of-context"]
    effort = ["--seed", str(seed)]
    effort += ["--placer", placer] if placer != STOCK_PLACER else []
    effort += ["--freq", f"{target_mhz:g}"] if target_mhz else []
    effort += ["--textcfg", CONFIG_FILE] if constraints else []
    inputs = {_CONSTRAINTS: constraints} if constraints else {}
    rated_mhz = ratings.clock_ratings(netlist, device.speed_grade)
    return ROUTER.route(netlist, design, effort, inputs, rated_mhz)


def pack(config: Path) -> Path:
    command = [*ROUTER.command("ecppack"), "--compress", CONFIG_FILE]
    return nextpnr.pack(config, ROUTER.package, command)
