"""A block RAM made of the ECP5's DP16KD, as Yosys and nextpnr know it.

Yosys never infers the RAM's output register, without which a read takes 5.8 ns on speed grade 6.
It also leaves some RAMs in the mode READBEFOREWRITE, which is rated for a slower clock than NORMAL.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from amaranth.hdl import Cat, ClockSignal, Const, Elaboratable, Instance, Module, Signal, Value
from amaranth.lib.memory import WritePort
from amaranth.utils import ceil_log2, exact_log2

_BYTE_BITS = 9
_BYTES = 2048
_WIDEST = 4  # bytes; port A then only writes, and port B only reads
_PORT_BITS, _ADDRESS_BITS = 18, 14
_ROWS, _ROW_ENTRIES, _ENTRY_BITS = 64, 16, 20  # of INITVAL; an entry holds two bytes


class _Byte(NamedTuple):
    """Bits of the word that share a write enable."""

    start: int
    stop: int
    lane: int


class Ecp5Ram(Elaboratable):
    """Primitives stand side by side, each as deep as the whole, so no multiplexer follows them."""

    def __init__(self, m: Module, name: str, width: int, depth: int, init: Sequence[int]) -> None:
        if depth > _BYTES:
            raise ValueError(f"The ecp5 family maps RAMs of up to {_BYTES} words, not {depth}.")
        self._init = init
        self._bytes_each = min(_WIDEST, _BYTES >> ceil_log2(depth))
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
        return self._word

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        every_byte = list(self._bytes())
        for index, first in enumerate(range(0, len(every_byte), self._bytes_each)):
            own = every_byte[first : first + self._bytes_each]
            output = Signal(2 * _PORT_BITS, name=f"output{index}")
            m.submodules[f"block{index}"] = self._primitive(own, output)
            read = output if self._bytes_each == _WIDEST else output[_PORT_BITS:]
            for place, byte in enumerate(own):
                m.d.comb += self._word[byte.start : byte.stop].eq(read[place * _BYTE_BITS :])
        return m

    def _bytes(self) -> Iterator[_Byte]:
        lanes = len(self._write.en) if self._write else 1
        bits = len(self._word) // lanes
        for lane in range(lanes):
            end = (lane + 1) * bits
            for start in range(lane * bits, end, _BYTE_BITS):
                yield _Byte(start, min(start + _BYTE_BITS, end), lane)

    def _primitive(self, own: list[_Byte], output: Signal) -> Instance:
        width = self._bytes_each * _BYTE_BITS
        within_word = 3 + exact_log2(self._bytes_each)  # an address counts bits, eight to a byte
        enable, address, data = self._writing(own, within_word)
        settings: dict[str, Any] = {
            "i_CLKA": ClockSignal("sync" if self._write else self._domain),
            "i_CEA": enable,
            "i_WEA": Const(self._write is not None),
            "i_CLKB": ClockSignal(self._domain),
            "i_CEB": self._reading,
            "i_WEB": Const(0),
        }
        addresses = address, self._address.shift_left(within_word)
        for half, side in enumerate("AB"):
            settings |= {
                f"p_DATA_WIDTH_{side}": width,
                f"p_REGMODE_{side}": "OUTREG",
                f"p_WRITEMODE_{side}": "NORMAL",
                f"i_OCE{side}": self._reading,
                f"i_RST{side}": Const(0),
                **_pins(f"i_CS{side}", Const(0), 3),
                **_pins(f"i_AD{side}", addresses[half], _ADDRESS_BITS),
                **_pins(f"i_DI{side}", data[half * _PORT_BITS :], _PORT_BITS),
                **_pins(f"o_DO{side}", output[half * _PORT_BITS :], _PORT_BITS),
            }
        return Instance("DP16KD", p_GSR="AUTO", **settings, **self._contents(own))

    def _writing(self, own: list[_Byte], within_word: int) -> tuple[Value, Value, Value]:
        """Return port A's enable, its address with the bytes' enables in the low bits, and data."""
        if not (write := self._write):
            return Const(0), Const(0), Const(0, 2 * _PORT_BITS)
        lanes = sorted({byte.lane for byte in own})
        strobes = Cat(write.en[byte.lane] if len(lanes) > 1 else 1 for byte in own)
        return (
            Cat(write.en[lane] for lane in lanes).any(),
            Cat(_padded(strobes, within_word), write.addr),
            _padded(
                Cat(_padded(write.data[byte.start : byte.stop], _BYTE_BITS) for byte in own),
                2 * _PORT_BITS,
            ),
        )

    def _contents(self, own: list[_Byte]) -> dict[str, Const]:
        image = 0
        for address, word in enumerate(self._init):
            for at, byte in enumerate(own, address * self._bytes_each):
                value = word % (1 << byte.stop) >> byte.start
                image |= value << at // 2 * _ENTRY_BITS + at % 2 * _BYTE_BITS
        bits = _ROW_ENTRIES * _ENTRY_BITS
        rows = (image >> row * bits & (1 << bits) - 1 for row in range(_ROWS))
        return {f"p_INITVAL_{n:02X}": Const(row, bits) for n, row in enumerate(rows) if row}


def _padded(value: Value, width: int) -> Value:
    return Cat(value, Const(0, width - len(value)))


def _pins(prefix: str, value: Value, width: int) -> dict[str, Value]:
    return {f"{prefix}{n}": value[n] if n < len(value) else Const(0) for n in range(width)}
