"""A block RAM made of the ECP5's DP16KD, as Yosys and nextpnr know it.

Yosys never infers the RAM's output register, without which a read takes 5.8 ns on speed grade 6.
It also leaves some RAMs in the mode READBEFOREWRITE, which is rated for a slower clock than NORMAL.
"""

from typing import Any

from amaranth.hdl import Cat, Const, Instance, Signal, Value
from amaranth.utils import exact_log2

from .ecp5_model import PRIMITIVE, simulation_model
from .primitive_ram import Byte, PrimitiveRam, padded, rows_of

_PORT_BITS, _ADDRESS_BITS = 18, 14
_ROWS = [f"INITVAL_{row:02X}" for row in range(64)]
_ROW_ENTRIES, _ENTRY_BITS = 16, 20  # an entry holds two bytes


class Ecp5Ram(PrimitiveRam):
    NAME, BYTE_BITS = PRIMITIVE, 9
    WIDEST = 4  # port A then only writes, and port B only reads
    HAS_STROBES = HAS_REGISTER = True
    model = staticmethod(simulation_model)

    def _primitive(self, own: list[Byte], output_name: str) -> tuple[Instance, Value]:
        output = Signal(2 * _PORT_BITS, name=output_name)
        within_word = 3 + exact_log2(self._bytes_each)  # an address counts bits, eight to a byte
        enable, address, data = self._writing(own)
        if self._write:  # the bytes' enables are the address's low bits
            has_lanes = len({byte.lane for byte in own}) > 1
            strobes = Cat(self._write.en[byte.lane] if has_lanes else 1 for byte in own)
            address = Cat(padded(strobes, within_word), address)
        write_clock, read_clock = self._clocks()
        settings: dict[str, Any] = {
            "i_CLKA": write_clock,
            "i_CEA": enable,
            "i_WEA": Const(self._write is not None),
            "i_CLKB": read_clock,
            "i_CEB": self._reading,
            "i_WEB": Const(0),
        }
        addresses = address, self._address.shift_left(within_word)
        for half, side in enumerate("AB"):
            settings |= {
                f"p_DATA_WIDTH_{side}": self._bytes_each * self.BYTE_BITS,
                f"p_REGMODE_{side}": "OUTREG",
                f"p_WRITEMODE_{side}": "NORMAL",
                f"i_OCE{side}": self._reading,
                f"i_RST{side}": Const(0),
                **_pins(f"i_CS{side}", Const(0), 3),
                **_pins(f"i_AD{side}", addresses[half], _ADDRESS_BITS),
                **_pins(f"i_DI{side}", data[half * _PORT_BITS :], _PORT_BITS),
                **_pins(f"o_DO{side}", output[half * _PORT_BITS :], _PORT_BITS),
            }
        image = 0
        for word, place, value in self._contents(own):
            entry, half = divmod(word * self._bytes_each + place, 2)
            image |= value << entry * _ENTRY_BITS + half * self.BYTE_BITS
        settings |= rows_of(image, _ROWS, _ROW_ENTRIES * _ENTRY_BITS)
        read = output if self._bytes_each == self.WIDEST else output[_PORT_BITS:]
        return Instance(self.NAME, p_GSR="AUTO", **settings), read


def _pins(prefix: str, value: Value, width: int) -> dict[str, Value]:
    return {f"{prefix}{n}": value[n] if n < len(value) else Const(0) for n in range(width)}
