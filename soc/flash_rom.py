"""A ROM for an iCE40 UltraPlus, whose block RAM the core needs: SPRAM, filled from the flash."""

from litex.gen import LiteXModule
from litex.soc.cores.ram import Up5kSPRAM
from litex.soc.interconnect import wishbone
from migen import Array, Cat, Constant, If, Mux, Record, Signal

ROM_BYTES = 64 * 1024
FLASH_OFFSET = 128 * 1024  # past an UP5K's bitstream

_HEADER_BITS = 128
_WAKE, _READ = 0xAB, 0x03  # the chip leaves its flash asleep


def _header() -> list[tuple[int, int]]:
    """Return the select, which is active low, and the data, for each bit before the ROM's first."""

    def sent(*octets: int) -> list[tuple[int, int]]:
        return [(0, octet >> bit & 1) for octet in octets for bit in reversed(range(8))]

    wake, read = [(1, 0), *sent(_WAKE)], sent(_READ, *FLASH_OFFSET.to_bytes(3, "big"), 0)[:-7]
    return [*wake, *[(1, 0)] * (_HEADER_BITS - len(wake) - len(read)), *read]


class FlashRom(LiteXModule):
    """`bus` waits until the ROM is full. `pins` are an SPI flash's, clocked at half of `sys`."""

    def __init__(self, pins: Record) -> None:
        self.bus = wishbone.Interface()
        self.spram = spram = Up5kSPRAM(size=ROM_BYTES)
        bit = Signal(min=-_HEADER_BITS, max=8 * ROM_BYTES + 1, reset=-_HEADER_BITS)
        in_header, is_full = bit[-1], bit[-2] & ~bit[-1]
        header = Array(Constant(select | data << 1, 2) for select, data in _header())
        next_pins, received = Signal(2), Signal(31, reset_less=True)
        pins.cs_n.reset = 1
        self.comb += next_pins.eq(header[bit[: (_HEADER_BITS - 1).bit_length()]])
        self.sync += [
            pins.clk.eq(~pins.clk & ~is_full),
            If(
                pins.clk,
                bit.eq(bit + 1),
                received.eq(Cat(pins.miso, received)),
                If(in_header, Cat(pins.cs_n, pins.mosi).eq(next_pins)),
            ),
            If(is_full, pins.cs_n.eq(1)),
        ]
        word = Cat(pins.miso, received)
        self.comb += [
            pins.wp.eq(1),
            pins.hold.eq(1),
            spram.bus.adr.eq(Mux(is_full, self.bus.adr, bit[5:])[: ROM_BYTES.bit_length() - 3]),
            spram.bus.dat_w.eq(Cat(word[low : low + 8] for low in (24, 16, 8, 0))),
            spram.bus.sel.eq(0b1111),
            spram.bus.we.eq(~is_full),  # the last write to each word has all its bits
            spram.bus.cyc.eq(1),
            spram.bus.stb.eq(1),
            self.bus.dat_r.eq(spram.bus.dat_r),
        ]
        self.sync += self.bus.ack.eq(is_full & self.bus.cyc & self.bus.stb & ~self.bus.ack)
