"""The Gowin flow: stock Yosys, nextpnr and Apicula."""

import sys
from dataclasses import dataclass
from pathlib import Path

from . import nextpnr
from .nextpnr import CONFIG_FILE, Report, Router
from .yosys import Netlist

ROUTER = Router("himbaechel-gowin", extra="gowin")
_CONSTRAINTS = "pins.cst"


@dataclass(frozen=True)
class Gowin:
    part: str
    die: str  # as Apicula names it
    has_lut_ram: bool = True

    router, resources = ROUTER, ("LUT4", "BSRAM")

    @property
    def script(self) -> str:
        """Wide LUTs tie up their neighbours, and a full chip then can't be placed."""
        return "synth_gowin -nowidelut" + " -nolutram" * (not self.has_lut_ram)

    def place_and_route(self, netlist: Netlist, constraints: Path, mhz: float) -> Report:
        """`constraints` is a CST file."""
        design = ["--device", self.part, "--vopt", f"family={self.die}"]
        design += ["--vopt", f"cst={_CONSTRAINTS}"]
        effort = ["--seed", "1", "--freq", f"{mhz:g}", "--write", CONFIG_FILE]
        return ROUTER.route(netlist, design, effort, {_CONSTRAINTS: constraints}, {})

    def pack(self, config: Path) -> Path:
        command = [sys.executable, "-m", "apycula.gowin_pack", "-d", self.die, CONFIG_FILE, "-o"]
        return nextpnr.pack(config, "apycula", command)
