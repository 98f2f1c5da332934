"""The generated Verilog as single gates, and those as the C++ that batch.h runs."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from octacurve.sim.core.model import TOP
from octacurve.tools.toolchain import run_tool

from ..probe.netlist import ELABORATION, path_of, signals

# No pass may merge or drop a flip-flop or an address line, since each one's toggles count.
_SCRIPT = f"""{ELABORATION}
    setattr -set keep 1 w:*; techmap -dont_map $lcu; setattr -set keep 1 t:$_DFF_P_
    opt_expr -mux_bool -fine t:$_DFF_P_ %n; opt_merge t:$_DFF_P_ %n; opt_clean
    write_json gates.json
"""
_GATES = {
    "$_NOT_": ("~{0}", "A"),
    "$_AND_": ("{0} & {1}", "AB"),
    "$_OR_": ("{0} | {1}", "AB"),
    "$_XOR_": ("{0} ^ {1}", "AB"),
    "$_MUX_": ("({0} & ~{2}) | ({1} & {2})", "ABS"),
}
_STEPS_IN_A_FUNCTION = 400  # the compiler's time grows faster than a function
Net = int | str


class Step(NamedTuple):
    """A gate's C++, with a place for each input; or the statement that reads a memory."""

    code: str
    inputs: list[Net]
    outputs: list[Net]
    is_gate: bool = True


class Layout(NamedTuple):
    """Each stored bit, and each net that outlives its function, has a *row* in the simulator."""

    rows: int
    ones: list[int]  # the rows that are set at power-up
    words: dict[str, list[list[int]]]  # of the ports, registers and memories


def translate(verilog: Path, folder: Path) -> tuple[str, Layout]:
    (folder / "gates.ys").write_text(_SCRIPT)
    run_tool("yosys", "-q", "-f", "verilog", verilog, "-s", "gates.ys", cwd=folder)
    circuit = _Circuit(json.loads((folder / "gates.json").read_text())["modules"][TOP])
    source = circuit.source({each.name: each.address_bits for each in signals(verilog)})
    return source, circuit.layout()


class _Circuit:
    def __init__(self, module: Any) -> None:
        self._rows, self._ones = count(2), [1]
        self._row: dict[Net, int] = {"0": 0, "x": 0, "1": 1}
        self._named = {".".join(path_of(*each)): each[1] for each in module["netnames"].items()}
        self._drivers: dict[Net, Step] = {}
        self._writes: list[str] = []
        self._memories: dict[str, list[list[int]]] = {}
        pins = [cell["connections"] for cell in module["cells"].values()]
        self._stored = [net for each in pins for net in each.get("Q", ())]
        self._wanted: list[Net] = [f"toggle {net}" for net in self._stored]
        self._place(self._stored + self._wanted)  # these two, and a read's data, in one piece each
        self._place([net for each in pins for net in each.get("RD_DATA", ())])
        self._want([net for port in module["ports"].values() for net in port["bits"]])
        for name, cell in module["cells"].items():
            self._add_cell(name, cell)

    def source(self, address_bits: dict[str, int]) -> str:
        lines = [
            self._named[name]["bits"][bit]
            for name, mask in address_bits.items()
            for bit in range(mask.bit_length())
            if mask >> bit & 1
        ]
        self._place([f"kept {n}" for n in range(len(lines))])
        about = (
            len(self._stored),
            self._row[self._stored[0]],
            self._want(lines),
            self._row["kept 0"],
        )
        steps, size = list(self._in_order()), _STEPS_IN_A_FUNCTION
        parts = [steps[at : at + size] for at in range(0, len(steps), size)]
        for part in parts:
            own = {net for step in part for net in step.outputs}
            self._place([net for step in part for net in step.inputs if net not in own])
        functions = {f"PART part{n}(Lanes *v)": self._body(each) for n, each in enumerate(parts)}
        functions["void settle(Lanes *v)"] = (f"part{n}(v)" for n in range(len(parts)))
        functions["void write_memories(Lanes *v, Toggles &toggles)"] = iter(self._writes)
        return "\n".join(
            [
                '#include "batch.h"',
                "const Circuit kCircuit{{{}, {}, {}, {}}};".format(*about),
                *(f"{head} {{ {'; '.join(body)}; }}" for head, body in functions.items()),
            ]
        )

    def layout(self) -> Layout:
        words, ones = dict(self._memories), list(self._ones)
        for name, net in self._named.items():
            if all(bit in self._row for bit in net["bits"]):
                words[name] = [[self._row[bit] for bit in net["bits"]]]
            initial = zip(net["bits"], net["attributes"].get("init", "")[::-1], strict=False)
            ones += (self._row[n] for n, bit in initial if bit == "1" and n in self._row)
        return Layout(next(self._rows), ones, words)

    def _add_cell(self, name: str, cell: Any) -> None:
        pins: dict[str, list[Net]] = cell["connections"]
        match cell["type"]:
            case "$_DFF_P_":
                self._drive(Step("{0} ^ {1}", pins["D"] + pins["Q"], [f"toggle {pins['Q'][0]}"]))
            case "$lcu":  # an adder's carries, which take the fewest gates when they ripple
                chain = zip(pins["G"], pins["P"], pins["CI"] + pins["CO"], pins["CO"], strict=False)
                for *inputs, carry in chain:
                    self._drive(Step("{0} | ({1} & {2})", inputs, [carry]))
            case "$mem_v2":
                self._add_memory(".".join(path_of(name, cell)), cell["parameters"], pins)
            case "$scopeinfo":
                pass
            case gate:
                code, ports = _GATES[gate]
                self._drive(Step(code, [pins[each][0] for each in ports], pins["Y"]))

    def _add_memory(self, name: str, parameters: Any, pins: dict[str, list[Net]]) -> None:
        width, depth, bits = (int(parameters[n], 2) for n in ("WIDTH", "SIZE", "ABITS"))
        words = [[next(self._rows) for _ in range(width)] for _ in range(depth)]
        self._memories[name], first = words, words[0][0]
        self._ones += (first + n for n, bit in enumerate(parameters["INIT"][::-1]) if bit == "1")

        def ports(pin: str, size: int) -> list[list[Net]]:
            return [pins[pin][at : at + size] for at in range(0, len(pins[pin]), size)]

        memory = f"Memory{{v, {first}, {width}, {depth}}}"
        for address, data in zip(ports("RD_ADDR", bits), ports("RD_DATA", width), strict=True):
            code = f"{memory}.read({self._want(address)}, {self._row[data[0]]})"
            self._drive(Step(code, address, data, is_gate=False))
        inputs = ports("WR_ADDR", bits), ports("WR_EN", width), ports("WR_DATA", width)
        for port in zip(*inputs, strict=True):
            self._writes.append(f"{memory}.write({', '.join(map(self._want, port))}, toggles)")

    def _in_order(self) -> Iterator[Step]:
        """Depth first, so that most nets live briefly, in the host's registers."""
        waiting, undone = self._wanted[::-1], dict(self._drivers)
        while waiting:
            if step := undone.get(net := waiting.pop()):
                if missing := [each for each in step.inputs if each in undone]:
                    waiting += [net, *missing]
                else:
                    yield step
                    for output in step.outputs:
                        del undone[output]

    def _body(self, steps: list[Step]) -> Iterator[str]:
        def name(net: Net) -> str:
            return f"v[{self._row[net]}]" if net in self._row else f"n{net}"

        for code, inputs, (output, *_), is_gate in steps:
            target = f"{'' if output in self._row else 'const Lanes '}{name(output)}"
            yield f"{target} = {code.format(*map(name, inputs))}" if is_gate else code

    def _drive(self, step: Step) -> None:
        self._drivers |= dict.fromkeys(step.outputs, step)

    def _want(self, nets: list[Net]) -> str:
        """Have them computed, and return their rows as a C++ list."""
        self._wanted += nets
        self._place(nets)
        return f"{{{', '.join(str(self._row[net]) for net in nets)}}}"

    def _place(self, nets: list[Net]) -> None:
        for net in nets:
            if net not in self._row:
                self._row[net] = next(self._rows)
