"""Memories for an ASIC: a ROM is logic, and a RAM is a module that a macro can replace."""

from typing import Any, NamedTuple

from amaranth.hdl import ClockSignal, Const, Instance, Module, Shape, Signal, Value
from amaranth.lib.memory import Memory

_MODULE = """\
// {purpose}
// To use a macro, define {guard}, and give a module of this name and these ports.
`ifndef {guard}
module {name} (
    input write_clk,
    input [{lanes}-1:0] write_enable,
    input [{address_bits}-1:0] write_address,
    input [{width}-1:0] write_data,{read_controls}
    input [{address_bits}-1:0] read_address,
    output {kind} [{width}-1:0] read_data
);
  reg [{width}-1:0] words [0:{depth}-1];
{writes}
  {read}
endmodule
`endif
"""
_CLOCKED = {
    "purpose": "A RAM. A read of the word that is being written may give anything.",
    "read_controls": "\n    input read_clk,\n    input read_enable,",
    "kind": "reg",
    "read": "always @(posedge read_clk) if (read_enable) read_data <= words[read_address];",
}
_UNCLOCKED = {
    "purpose": "A register file, which is read without a clock.",
    "read_controls": "",
    "kind": "wire",
    "read": "assign read_data = words[read_address];",
}


class _Ram(NamedTuple):
    is_clocked: bool
    depth: int
    width: int
    lanes: int

    def name(self, prefix: str) -> str:
        kind, lanes = "ram" if self.is_clocked else "registers", f"_{self.lanes}_lanes"
        return f"{prefix}_{kind}_{self.depth}x{self.width}{lanes * (self.lanes > 1)}"

    def verilog(self, prefix: str) -> str:
        bits = self.width // self.lanes
        writes = (
            f"  always @(posedge write_clk) if (write_enable[{lane}])\n"
            f"    words[write_address][{lane * bits}+:{bits}] <= write_data[{lane * bits}+:{bits}];"
            for lane in range(self.lanes)
        )
        return _MODULE.format(
            name=self.name(prefix),
            guard=f"{self.name(prefix).upper()}_MACRO",
            address_bits=(self.depth - 1).bit_length(),
            writes="\n".join(writes),
            **self._asdict(),
            **(_CLOCKED if self.is_clocked else _UNCLOCKED),
        )


class AsicMemories:
    """An Amaranth platform. Without a `prefix` for their modules, RAMs stay Amaranth's memories."""

    def __init__(self, prefix: str | None = None) -> None:
        self._prefix = prefix
        self._rams: set[_Ram] = set()

    def verilog(self) -> str:
        """The modules of the RAMs that have been elaborated."""
        assert self._prefix
        return "".join(ram.verilog(self._prefix) for ram in sorted(self._rams))

    def get_memory(self, memory: Memory) -> Any:
        if not memory.write_ports:
            return _as_logic(memory)
        if self._prefix is None:
            return memory.elaborate(None)
        m, (write,) = Module(), memory.write_ports
        for index, read in enumerate(memory.read_ports):
            ram = _Ram(read.domain != "comb", memory.depth, len(read.data), len(write.en))
            self._rams.add(ram)
            controls = {}
            if ram.is_clocked:
                controls = {"i_read_clk": ClockSignal(read.domain), "i_read_enable": read.en}
            m.submodules[f"ram{index}"] = Instance(
                ram.name(self._prefix),
                i_write_clk=ClockSignal(write.domain),
                i_write_enable=write.en,
                i_write_address=write.addr,
                i_write_data=write.data,
                i_read_address=read.addr,
                o_read_data=read.data,
                **controls,
            )
        return m


def _as_logic(rom: Memory) -> Module:
    m, (read,) = Module(), rom.read_ports
    word = Signal(Shape.cast(rom.shape))
    with m.Switch(read.addr):
        for address, row in enumerate(rom.init):
            with m.Case(address):
                m.d.comb += word.eq(Const(row, rom.shape))
    if read.domain != "comb":
        late = Signal.like(word, reset_less=True)
        with m.If(read.en):
            m.d[read.domain] += late.eq(word)
        word = late
    m.d.comb += Value.cast(read.data).eq(word)
    return m
