"""The iCE40 flow: stock Yosys and nextpnr."""

from dataclasses import dataclass
from pathlib import Path

from . import nextpnr
from .nextpnr import CONFIG_FILE, Report, Router
from .yosys import Netlist

SCRIPT = "synth_ice40"
ROUTER = Router("ice40", extra="ice40")
_CONSTRAINTS = "pins.pcf"


@dataclass(frozen=True)
class Ice40:
    size: str  # as nextpnr spells it: "up5k", "hx8k"
    package: str

    script, router, resources = SCRIPT, ROUTER, ("ICESTORM_LC", "ICESTORM_RAM")

    def place_and_route(self, netlist: Netlist, constraints: Path | None, mhz: float) -> Report:
        """Without `constraints`, a PCF file, the ports go to any pins."""
        design = [f"--{self.size}", "--package", self.package]
        design += ["--pcf", _CONSTRAINTS] if constraints else []
        inputs = {_CONSTRAINTS: constraints} if constraints else {}
        effort = ["--seed", "1", "--freq", f"{mhz:g}", "--asc", CONFIG_FILE]
        return ROUTER.route(netlist, design, effort, inputs, {})

    def pack(self, config: Path) -> Path:
        return nextpnr.pack(config, ROUTER.package, [*ROUTER.command("icepack"), CONFIG_FILE])
