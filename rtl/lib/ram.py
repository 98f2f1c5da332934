"""Block RAM with a register straight after it, as timing needs, for each family of chips."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

from amaranth.hdl import Module, Value

from .ecp5_ram import Ecp5Ram
from .inferred_ram import InferredRam


class BlockRam(Protocol):
    """One read port and at most one write port. A read of the word being written gives junk."""

    def write_port(self, *, granularity: int | None = None) -> Any:
        """Return `addr`, `data` and `en` in `sync`, as Amaranth's memories have them."""

    def read(
        self, m: Module, address: Value, name: str, domain: str = "sync", enable: Value | int = 1
    ) -> Value:
        """Return the word at `address`, RAM_LATENCY cycles with `enable` later."""


_MAPPINGS: dict[str, Callable[[Module, str, int, int, Sequence[int]], BlockRam]] = {
    "generic": InferredRam,
    "ecp5": Ecp5Ram,
}
_family = ContextVar("family", default="generic")


@contextmanager
def mapped_for(family: str) -> Iterator[None]:
    """Whatever is elaborated meanwhile gets that family's RAMs, so no block need pass it down."""
    token = _family.set(family)
    try:
        yield
    finally:
        _family.reset(token)


def block_ram(m: Module, name: str, width: int, depth: int, init: Sequence[int] = ()) -> BlockRam:
    return _MAPPINGS[_family.get()](m, name, width, depth, init)
