"""The memories of each family of chips. A block RAM has a register after it, as timing needs."""

from collections.abc import Sequence
from typing import Any, Protocol

from amaranth.hdl import Module, Value
from amaranth.lib.memory import Memory

from .ecp5_ram import Ecp5Ram
from .family import family, shuns_lut_ram
from .gowin_ram import GowinRam
from .ice40_ram import Ice40Ram
from .inferred_ram import AS_BLOCK_RAM, InferredRam
from .primitive_ram import PrimitiveRam


class BlockRam(Protocol):
    """One read port and at most one write port. A read of the word being written gives junk."""

    def write_port(self, *, granularity: int | None = None) -> Any:
        """Return `addr`, `data` and `en` in `sync`, as Amaranth's memories have them."""

    def read(
        self, m: Module, address: Value, name: str, domain: str = "sync", enable: Value | int = 1
    ) -> Value:
        """Return the word at `address`, RAM_LATENCY cycles with `enable` later."""


PRIMITIVES: dict[str, type[PrimitiveRam]] = {"ecp5": Ecp5Ram, "ice40": Ice40Ram, "gowin": GowinRam}


def block_ram(m: Module, name: str, width: int, depth: int, init: Sequence[int] = ()) -> BlockRam:
    return PRIMITIVES.get(family.get(), InferredRam)(m, name, width, depth, init)


def small_ram(width: int, depth: int, *, in_block: bool = False) -> Memory:
    """LUT RAM or else flip-flops, which are read without a clock; unless it is `in_block` RAM."""
    attrs = {"ram_style": "registers"} if shuns_lut_ram.get() else {}
    return Memory(shape=width, depth=depth, init=[], attrs=AS_BLOCK_RAM if in_block else attrs)
