"""Which nets of a flat netlist can depend on which others."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from octacurve.tools.cache import cached
from octacurve.tools.toolchain import run_tool
from octacurve.tools.toolsets import YOSYS

Net = int | str  # Yosys numbers its nets, and writes constants as "0", "1" and "x"
_READER = "verilog -nosynthesis"  # a primitive then has its model
# Nothing is merged or renamed. Adders, shifters and memories stay whole.
_SCRIPT = (
    "hierarchy -auto-top; proc -norom; memory_collect; flatten; pmuxtree; simplemap;"
    " write_json netlist.json"
)


class Cell(NamedTuple):
    kind: str
    inputs: dict[str, list[Net]]
    outputs: list[Net]

    @property
    def stores(self) -> bool:
        return "DFF" in self.kind


class Circuit:
    """Any output of a cell is taken to depend on all its inputs, unless a constant rules that out.

    So a RAM's every read depends on every address, enable and word that it is given.
    """

    def __init__(self, verilog: Path) -> None:
        folder = cached(
            "flat-netlist",
            [YOSYS.identity, _SCRIPT, verilog],
            lambda folder: run_tool("yosys", "-qf", _READER, "-p", _SCRIPT, verilog, cwd=folder),
            "Flattening the design",
        )
        (module,) = json.loads((folder / "netlist.json").read_text())["modules"].values()
        self.wires = {name: wire["bits"] for name, wire in module["netnames"].items()}
        self.cells, self._readers = {}, defaultdict(list)
        for name, raw in module["cells"].items():
            ports, directions = raw["connections"], raw.get("port_directions", {})
            inputs = {port: nets for port, nets in ports.items() if directions[port] == "input"}
            outputs = [net for port, nets in ports.items() if port not in inputs for net in nets]
            cell = self.cells[name] = Cell(raw["type"], inputs, outputs)
            for net in {net for nets in inputs.values() for net in nets}:
                self._readers[net].append(cell)

    def nets(self, *names: str) -> set[Net]:
        return {net for name in names for net in self.wires[name] if isinstance(net, int)}

    def matching(self, pattern: str) -> set[Net]:
        """The nets of the wires whose names match, without the numbers that Amaranth adds."""
        plain = {name: re.sub(r"\$\d+", "", name) for name in self.wires}
        nets = self.nets(*(name for name in plain if re.fullmatch(pattern, plain[name])))
        assert nets, pattern
        return nets

    def tie(self, name: str, value: int) -> dict[Net, int]:
        return {net: value >> bit & 1 for bit, net in enumerate(self.wires[name])}

    def constants(self, ties: Mapping[Net, int]) -> dict[Net, int]:
        """The nets that `ties` decide within one cycle."""
        known = {"0": 0, "1": 1, **ties}
        fresh = list(known)
        while fresh:
            for cell in self._readers[fresh.pop()]:
                if (value := _evaluate(cell, known)) is not None and cell.outputs[0] not in known:
                    known[cell.outputs[0]] = value
                    fresh += cell.outputs
        return known

    def cone(
        self,
        sources: Iterable[Net],
        ties: Mapping[Net, int],
        public: Iterable[Net] = (),
        *,
        one_cycle: bool = False,
    ) -> set[Net]:
        """Every net that `sources` can reach while `ties` hold, other than through `public`."""
        known = self.constants(ties)
        barred = {*known, *public}
        reached = set(sources)
        fresh = list(reached)
        while fresh:
            net = fresh.pop()
            for cell in self._readers[net]:
                if not (one_cycle and cell.stores) and not _is_deselected(cell, net, known):
                    outputs = [n for n in cell.outputs if n not in reached and n not in barred]
                    reached.update(outputs)
                    fresh += outputs
        return reached

    def flip_flops(self) -> dict[Net, Net]:
        """The input of each, by its output."""
        return {cell.outputs[0]: cell.inputs["D"][0] for cell in self.cells.values() if cell.stores}


def _is_deselected(cell: Cell, net: Net, known: Mapping[Net, int]) -> bool:
    if cell.kind != "$_MUX_" or (select := known.get(cell.inputs["S"][0])) is None:
        return False
    return net != cell.inputs["AB"[select]][0]


def _evaluate(cell: Cell, known: Mapping[Net, int]) -> int | None:
    a, b, select = (known.get(cell.inputs[p][0]) if p in cell.inputs else None for p in "ABS")
    match cell.kind:
        case "$_NOT_" if a is not None:
            return 1 - a
        case "$_XOR_" if None not in (a, b):
            return a ^ b
        case "$_AND_":
            return 0 if 0 in (a, b) else 1 if a == b == 1 else None
        case "$_OR_":
            return 1 if 1 in (a, b) else 0 if a == b == 0 else None
        case "$_MUX_":
            return (a, b)[select] if select is not None else a if a == b else None
    return None
