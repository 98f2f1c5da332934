"""A block RAM that the synthesiser infers, on any chip."""

from collections.abc import Sequence
from typing import Any

from amaranth.hdl import Module, Signal, Value
from amaranth.lib.memory import Memory
from amaranth.utils import ceil_log2

# Beyond this depth, Yosys saves RAMs by stacking them behind a multiplexer. That comes between a
# RAM and its register, and costs a quarter of the clock rate. A power of two gives it no reason to.
_MOST_UNPADDED_DEPTH = 1024
AS_BLOCK_RAM = {"ram_style": "block", "no_rw_check": 1}


class InferredRam:
    def __init__(self, m: Module, name: str, width: int, depth: int, init: Sequence[int]) -> None:
        if depth > _MOST_UNPADDED_DEPTH:
            depth = 1 << ceil_log2(depth)
        self._memory = m.submodules[name] = Memory(
            shape=width, depth=depth, init=init, attrs=AS_BLOCK_RAM
        )

    def write_port(self, *, granularity: int | None = None) -> Any:
        return self._memory.write_port(granularity=granularity)

    def read(
        self, m: Module, address: Value, name: str, domain: str = "sync", enable: Value | int = 1
    ) -> Value:
        port = self._memory.read_port(domain=domain)
        word = Signal(len(port.data), name=name, reset_less=True)
        m.d.comb += [port.addr.eq(address), port.en.eq(enable)]
        with m.If(enable):
            m.d[domain] += word.eq(port.data)
        return word
