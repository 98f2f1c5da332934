"""A block RAM made of a chip's own primitives."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

from amaranth.hdl import Cat, ClockSignal, Const, Elaboratable, Instance, Module, Signal, Value
from amaranth.lib.memory import WritePort
from amaranth.utils import ceil_log2

BYTES = 2048  # of every family's primitive


class Byte(NamedTuple):
    """Bits of the word that share a write enable."""

    start: int
    stop: int
    lane: int


class PrimitiveRam(Elaboratable):
    """Primitives stand side by side, each as deep as the whole, so no multiplexer follows them.

    A *byte* is a primitive's word when it is at its deepest.
    """

    NAME: ClassVar[str]  # of the primitive
    BYTE_BITS: ClassVar[int]
    WIDEST: ClassVar[int]  # in bytes
    HAS_STROBES: ClassVar[bool] = False
    HAS_REGISTER: ClassVar[bool] = False

    def __init__(self, m: Module, name: str, width: int, depth: int, init: Sequence[int]) -> None:
        if depth > BYTES:
            raise ValueError(f"{self.NAME} makes RAMs of up to {BYTES} words, not {depth}.")
        self._init = init
        self._bytes_each = min(self.WIDEST, BYTES >> ceil_log2(depth))
        self._address, self._word = Signal(range(depth), name="address"), Signal(width, name="word")
        self._domain = "sync"
        self._reading: Value = Const(1)
        self._write: Any = None
        m.submodules[name] = self

    def write_port(self, *, granularity: int | None = None) -> Any:
        self._write = WritePort.Signature(
            addr_width=len(self._address), shape=len(self._word), granularity=granularity
        ).create(path=("write",))
        return self._write

    def read(
        self, m: Module, address: Value, name: str, domain: str = "sync", enable: Value | int = 1
    ) -> Value:
        self._domain, self._word.name, self._reading = domain, name, Value.cast(enable)
        m.d.comb += self._address.eq(address)
        if self.HAS_REGISTER:
            return self._word
        word = Signal.like(self._word, name=name, reset_less=True)
        with m.If(enable):
            m.d[domain] += word.eq(self._word)
        return word

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        for index, own in enumerate(self._shares()):
            m.submodules[f"block{index}"], read = self._primitive(own, f"output{index}")
            for place, byte in enumerate(own):
                m.d.comb += self._word[byte.start : byte.stop].eq(read[place * self.BYTE_BITS :])
        return m

    @staticmethod
    def model(module: str) -> str:
        """Return the primitive as Verilog-2001, for simulators that lack the vendor's library."""
        raise NotImplementedError

    def _primitive(self, own: list[Byte], output_name: str) -> tuple[Instance, Value]:
        """Return the primitive that holds those bytes, and what it reads."""
        raise NotImplementedError

    def _shares(self) -> Iterator[list[Byte]]:
        for _, group in groupby(self._bytes(), lambda byte: self.HAS_STROBES or byte.lane):
            run = list(group)
            for first in range(0, len(run), self._bytes_each):
                yield run[first : first + self._bytes_each]

    def _bytes(self) -> Iterator[Byte]:
        lanes = len(self._write.en) if self._write else 1
        bits = len(self._word) // lanes
        for lane in range(lanes):
            end = (lane + 1) * bits
            for start in range(lane * bits, end, self.BYTE_BITS):
                yield Byte(start, min(start + self.BYTE_BITS, end), lane)

    def _clocks(self) -> tuple[Value, Value]:
        """Of the write port, and of the read port."""
        return ClockSignal("sync" if self._write else self._domain), ClockSignal(self._domain)

    def _writing(self, own: list[Byte]) -> tuple[Value, Value, Value]:
        """Return the enable, the address and the data that write those bytes."""
        if not (write := self._write):
            return Const(0), Const(0), Const(0, 0)
        return (
            Cat(write.en[lane] for lane in sorted({byte.lane for byte in own})).any(),
            write.addr,
            Cat(padded(write.data[byte.start : byte.stop], self.BYTE_BITS) for byte in own),
        )

    def _contents(self, own: list[Byte]) -> Iterator[tuple[int, int, int]]:
        """Yield the address, the place in the primitive's word, and the value of each byte."""
        for address, word in enumerate(self._init):
            for place, byte in enumerate(own):
                yield address, place, word % (1 << byte.stop) >> byte.start


def padded(value: Value, width: int) -> Value:
    return Cat(value, Const(0, width - len(value)))


def rows_of(image: int, names: Sequence[str], bits: int) -> dict[str, Const]:
    """Cut a primitive's contents into its parameters. Those that are zero are left out."""
    rows = {name: image >> row * bits & (1 << bits) - 1 for row, name in enumerate(names)}
    return {f"p_{name}": Const(row, bits) for name, row in rows.items() if row}


def declare_contents(names: Sequence[str], bits: int) -> str:
    """For a model: those parameters, and all of them as CONTENTS."""
    return (
        f"parameter [{bits - 1}:0] {listed([f'{name} = 0' for name in names])};\n"
        f"  localparam [{len(names) * bits - 1}:0] CONTENTS = {{{listed(names[::-1])}}};"
    )


def listed(names: Sequence[str]) -> str:
    return "\n      ".join(textwrap.wrap(", ".join(names)))
