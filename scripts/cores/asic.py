"""An estimate of a core's area in silicon: Yosys's mapping to OSU's 0.18 µm cells, unplaced."""

import re
import shutil
import tempfile
from pathlib import Path

from octacurve.errors import UserError
from octacurve.sim.core.model import TOP, core_verilog
from octacurve.spec.build import Build
from octacurve.tools.toolchain import run_tool

_LIBRARY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
_SCRIPT = (
    f"read_verilog {TOP}.v; blackbox {TOP}_ram_*; synth -flatten -top {TOP};"
    " dfflibmap -liberty cells.lib; abc -liberty cells.lib; opt_clean;"
    " tee -o area.txt stat -liberty cells.lib"
)


def estimate(build: Build) -> dict[str, int]:
    """`gates` are two-input NANDs of the same area as all but the RAMs, which have `ram_bits`."""
    if not _LIBRARY.exists():
        raise UserError("the cell library is missing: install Debian's qflow-tech-osu018")
    verilog = core_verilog(build.but(family="asic"))
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(verilog, folder)
        shutil.copy(_LIBRARY, Path(folder, "cells.lib"))
        run_tool("yosys", "-q", "-p", _SCRIPT, cwd=Path(folder))
        (area,) = re.findall(r"Chip area .*: ([\d.]+)", Path(folder, "area.txt").read_text())
    (nand,) = re.findall(r"cell \(NAND2X1\) \{[^}]*?area : ([\d.]+)", _LIBRARY.read_text())
    rams = re.findall(rf"(?m)^  {TOP}_ram_(\d+)x(\d+)", verilog.read_text())
    return {
        "gates": round(float(area) / float(nand)),
        "ram_bits": sum(int(depth) * int(width) for depth, width in rams),
    }
