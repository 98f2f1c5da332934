"""Asks Yosys for every flip-flop, RAM, ROM and address line of the generated Verilog."""

import json
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from octacurve.sim.core.model import TOP
from octacurve.tools.cache import cached
from octacurve.tools.toolchain import run_tool
from octacurve.tools.toolsets import YOSYS

# A net has many names. Only straight after `proc` is it plain which one the Verilog assigns.
ELABORATION = f"""
    hierarchy -top {TOP}; proc -norom -noopt
    setattr -set stored 1 t:$dff %co1:+[Q] w:* %i
    flatten; opt_expr -mux_undef; opt_clean; memory_collect
"""
_SCRIPT = f"{ELABORATION}    write_json netlist.json\n"


class Kind(Enum):
    FLIP_FLOPS = "flip-flops"
    RAM = "RAM"
    ROM = "ROM"
    WIRE = "wire"

    @property
    def is_state(self) -> bool:
        return self in (Kind.FLIP_FLOPS, Kind.RAM)


class Signal(NamedTuple):
    """`path` leads from the top module through its instances to the Verilog's own name."""

    path: tuple[str, ...]
    kind: Kind
    width: int
    words: int = 1
    address_bits: int = 0  # a mask of the bits that are address lines of a RAM or a ROM

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def bits(self) -> int:
        return self.width * self.words


def signals(verilog: Path) -> list[Signal]:
    def elaborate(folder: Path) -> None:
        (folder / "list.ys").write_text(_SCRIPT)
        run_tool("yosys", "-q", "-f", "verilog", verilog, "-s", "list.ys", cwd=folder)

    key = (verilog, _SCRIPT, YOSYS.identity)
    folder = cached("netlist", key, elaborate, "Listing the flip-flops with Yosys")
    top = json.loads((folder / "netlist.json").read_text())["modules"][TOP]
    memories = {name: cell for name, cell in top["cells"].items() if cell["type"] == "$mem_v2"}
    found = [*_registers_and_lines(top, list(memories.values())), *_memories(memories)]
    return sorted(found, key=lambda signal: signal.path)


def path_of(name: str, item: Any) -> tuple[str, ...]:
    return tuple(item["attributes"].get("hdlname", name).split())


def _memories(memories: dict[str, Any]) -> Iterator[Signal]:
    for name, cell in memories.items():
        width, words, ports = (int(cell["parameters"][n], 2) for n in ("WIDTH", "SIZE", "WR_PORTS"))
        yield Signal(path_of(name, cell), Kind.RAM if ports else Kind.ROM, width, words)


def _registers_and_lines(top: Any, memories: list[Any]) -> Iterator[Signal]:
    """Each address line counts once: on its flip-flop if it has one, and otherwise on a wire."""
    unlisted = {
        bit
        for cell in top["cells"].values()
        for bit in cell["connections"].get("Q", ())  # of every kind of flip-flop and latch
    }
    lines = {
        bit
        for cell in memories
        for port in ("RD_ADDR", "WR_ADDR")
        for bit in cell["connections"][port]
        if isinstance(bit, int)  # and not a constant
    }
    named = [(name, net) for name, net in top["netnames"].items() if not net["hide_name"]]
    for name, net in sorted(named, key=lambda item: "stored" not in item[1]["attributes"]):
        bits = net["bits"]
        is_stored = "stored" in net["attributes"] and not unlisted.isdisjoint(bits)
        address_bits = sum(1 << bits.index(bit) for bit in lines.intersection(bits))
        lines.difference_update(bits)
        if is_stored:
            unlisted.difference_update(bits)
        if is_stored or address_bits:
            kind = Kind.FLIP_FLOPS if is_stored else Kind.WIRE
            yield Signal(path_of(name, net), kind, len(bits), address_bits=address_bits)
    if unlisted or lines:
        raise ValueError(f"{len(unlisted | lines)} flip-flops or address lines have no name.")
