"""Block RAM with a register straight after it, as timing needs."""

from collections.abc import Sequence

from amaranth.hdl import Module, Value
from amaranth.lib.memory import Memory
from amaranth.utils import ceil_log2

from .pipeline import register

READ_LATENCY = 2

# Beyond this depth, Yosys saves RAMs by stacking them behind a multiplexer. That comes between a
# RAM and its register, and costs a quarter of the clock rate. A power of two gives it no reason to.
_MOST_UNPADDED_DEPTH = 1024


def block_ram(m: Module, name: str, width: int, depth: int, init: Sequence[int] = ()) -> Memory:
    """Nothing may rely on a read of the word being written, so no bypass logic is built."""
    if depth > _MOST_UNPADDED_DEPTH:
        depth = 1 << ceil_log2(depth)
    attrs = {"ram_style": "block", "no_rw_check": 1}
    memory = m.submodules[name] = Memory(shape=width, depth=depth, init=init, attrs=attrs)
    return memory


def read(m: Module, memory: Memory, address: Value, name: str) -> Value:
    """Return the word at `address`, READ_LATENCY cycles later."""
    port = memory.read_port()
    m.d.comb += port.addr.eq(address)
    return register(m, port.data, name)
