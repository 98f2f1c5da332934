"""What a netlist costs in each FPGA family."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from . import ecp5, yosys
from .yosys import Netlist


class Area(NamedTuple):
    """`luts` counts logic, carry, LUT RAM and shift registers. A block RAM is 18 kbit."""

    luts: int = 0
    flip_flops: int = 0
    block_rams: int = 0
    dsps: int = 0


@dataclass(frozen=True)
class Family:
    """`costs` has patterns of cell types. No script forbids DSP blocks.

    `mapping` is the `--family` that users of these chips generate.
    """

    name: str
    script: str
    costs: dict[str, Area]
    mapping: str = "generic"

    def synthesise(self, verilog: Path, top: str) -> Netlist:
        return yosys.synthesise(self.script, [verilog], top)

    def area(self, cell_types: Iterable[str]) -> Area:
        total: Counter[str] = Counter()
        for cell_type in cell_types:
            total.update(self._cost(cell_type)._asdict())
        return Area(**total)

    def _cost(self, cell_type: str) -> Area:
        for patterns, cost in self.costs.items():
            if any(fnmatchcase(cell_type, pattern) for pattern in patterns.split()):
                return cost
        raise ValueError(f"The cost of the {self.name} cell {cell_type} is not known.")


ECP5 = Family(
    "ECP5",
    ecp5.SCRIPT,
    {
        "LUT4": Area(luts=1),
        "CCU2C": Area(luts=2),
        "TRELLIS_DPR16X4": Area(luts=6),
        "TRELLIS_FF": Area(flip_flops=1),
        "DP16KD": Area(block_rams=1),
        "MULT18X18D ALU54B": Area(dsps=1),
        "PFUMX L6MUX21 $scopeinfo": Area(),
    },
    mapping="ecp5",
)
SERIES_7 = Family(
    "7-series",
    "synth_xilinx -flatten",
    {
        "LUT? INV SRL16E SRLC32E RAM32X1S RAM64X1S": Area(luts=1),
        "RAM32X1D RAM64X1D RAM128X1S": Area(luts=2),
        "RAM32M RAM64M RAM128X1D RAM256X1S": Area(luts=4),
        "FD?E": Area(flip_flops=1),
        "RAMB18E1": Area(block_rams=1),
        "RAMB36E1": Area(block_rams=2),
        "DSP48E1": Area(dsps=1),
        "CARRY4 MUXF? BUFG IBUF OBUF $scopeinfo": Area(),
    },
)
GOWIN = Family(
    "Gowin",
    "synth_gowin -family gw2a",
    {
        "LUT? ALU": Area(luts=1),
        "RAM16SDP?": Area(luts=6),
        "DFF*": Area(flip_flops=1),
        "SP SPX9 SDPB SDPX9B DPB DPX9B pROM pROMX9": Area(block_rams=1),
        "MULT*": Area(dsps=1),
        "MUX2_LUT? GND VCC IBUF OBUF $scopeinfo": Area(),
    },
    mapping="gowin",
)
