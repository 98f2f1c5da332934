"""The core's ECP5 netlist under Verilator, without delays, with a count of its nets' toggles."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from itertools import count, product
from pathlib import Path

from octacurve.rtl import regmap
from octacurve.rtl.curves import CURVE25519, Curve
from octacurve.rtl.profiles import Profile
from octacurve.sim import core_model
from octacurve.sim.cache import KeyPart, cached
from octacurve.sim.core import CoreTarget
from octacurve.sim.core_model import TOP, CoreModel, core_verilog
from octacurve.sim.toolchain import run_tool, tool
from octacurve.sim.toolsets import YOSYS
from octacurve.sim.verilator import verilate

from . import ecp5
from .output_registers import Bit, Cell, Module
from .yosys import Netlist

_MODELS = Path(__file__).with_suffix(".v")
_HARNESS = Path(core_model.__file__).with_name("core_harness.cpp")
_TOGGLES = regmap.Register("toggles", 0x7FC, "read", "Changes of nets, mod 2^32.")
_NETS_PER_COUNTER = 64
_RAM_MODES = ("DATA_WIDTH_A", "DATA_WIDTH_B", "REGMODE_A", "REGMODE_B", "CLKAMUX", "CLKBMUX")
_RAM_VECTORS = {"AD": 14, "CS": 3, "DI": 18, "DO": 18}

# Compiling takes far longer than simulating. Flat cells and short functions shorten it.
_CELL_MODELS = ("common_sim.vh", "ccu2c_sim.vh")
_FLATTEN = (
    f"read_verilog -DNO_INCLUDES {' '.join(_CELL_MODELS)}; read_json gates.json;"
    " hierarchy -top gates; proc; opt_reduce; flatten -wb; hierarchy -top gates -purge_lib;"
    " opt_expr -fine; opt_clean -purge; write_verilog -noattr gates.v"
)
_VERILATOR_FLAGS = ("-Wno-lint", "-Wno-MULTIDRIVEN", "--output-split-cfuncs", "500")


class GateLevelModel(CoreModel):
    """One running simulation of a netlist, out of reset and idle."""

    def __init__(self, netlist: Netlist, curve: Curve = CURVE25519) -> None:
        self._map = regmap.RegisterMap(curve)
        pipe = subprocess.PIPE
        program = _compile(netlist)
        self._process = subprocess.Popen([program], stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        self.wait_while_busy()
        self._write(regmap.EV_ENABLE, regmap.EV_ENABLE.field("done").mask)

    def toggles(self, after_cycles: int = 0) -> int:
        """The count so far, mod 2^32. The core's bus is idle meanwhile."""
        for _ in range(after_cycles):
            self._write(_TOGGLES, 0)
        return self._read(_TOGGLES)[0]

    def start(self, command: regmap.Command) -> None:
        self._write(regmap.COMMAND, command)

    def abort(self) -> None:
        self._write(regmap.ABORT, regmap.ABORT.field("abort").mask)
        self.wait_while_busy()


class GateLevelTarget(CoreTarget):
    """The `core` target on the synthesised and folded netlist."""

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile)
        netlist = ecp5.synthesise([core_verilog(profile)], TOP)
        self.model = GateLevelModel(netlist, profile.curve)
        self._models[profile.curve] = self.model


def _compile(netlist: Netlist) -> Path:
    def write_verilog(folder: Path) -> None:
        module = json.loads(netlist.file.read_text())["modules"][netlist.top]
        (folder / "gates.json").write_text(json.dumps({"modules": {"gates": _instrument(module)}}))
        for name in _CELL_MODELS:
            shutil.copy(tool("yosys").parents[1] / "share" / "yosys" / "ecp5" / name, folder)
        run_tool("yosys", "-q", "-p", _FLATTEN, cwd=folder)

    key: list[KeyPart] = [netlist.file, Path(__file__), YOSYS.identity]
    gates = cached("gates-verilog", key, write_verilog, "Writing the netlist as Verilog")
    sources = [_MODELS, gates / "gates.v", _HARNESS]
    return verilate("gates", TOP, sources, _VERILATOR_FLAGS, optimisation="-Og")


def _instrument(module: Module) -> Module:
    """Return the module with modelled block RAMs, and a counter on every net between cells."""
    cells = [cell for cell in module["cells"].values() if cell["type"] != "$scopeinfo"]
    driven = _nets(cells, "output")
    nets: list[Bit] = [*sorted(driven & _nets(cells, "input"))]
    spare = count(1 + max(driven | _nets(cells, "input")))
    cells = [_modelled_ram(cell, spare) if cell["type"] == "DP16KD" else cell for cell in cells]
    clock = module["ports"]["clk"]["bits"]
    for first in range(0, len(nets), _NETS_PER_COUNTER):
        group = nets[first : first + _NETS_PER_COUNTER]
        group += ["0"] * (_NETS_PER_COUNTER - len(group))
        cells.append({"type": "toggle_counter", "connections": {"clk": clock, "nets": group}})
    return {"ports": module["ports"], "cells": {f"cell{n}": cell for n, cell in enumerate(cells)}}


def _nets(cells: list[Cell], direction: str) -> set[int]:
    return {
        bit
        for cell in cells
        for pin, bits in cell["connections"].items()
        for bit in bits
        if cell["port_directions"][pin] == direction and isinstance(bit, int)
    }


def _modelled_ram(ram: Cell, spare_nets: Iterator[int]) -> Cell:
    pins, parameters = dict(ram["connections"]), ram["parameters"]
    for (name, width), side in product(_RAM_VECTORS.items(), "AB"):
        bits = [pins.pop(f"{name}{side}{n}", None) for n in range(width)]
        pins[name + side] = [
            bit[0] if bit else next(spare_nets) if name == "DO" else "0" for bit in bits
        ]
    modes = {name: parameters[name] for name in _RAM_MODES}
    rows = sorted((name for name in parameters if name.startswith("INITVAL_")), reverse=True)
    contents = "".join(parameters[row] for row in rows)
    return {"type": "block_ram", "parameters": modes | {"INITVAL": contents}, "connections": pins}
