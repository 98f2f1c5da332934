"""An AHB-Lite subordinate."""

from typing import Any

from amaranth.hdl import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import BYTE_ADDRESS_BITS, WORD_BITS

from ..lib.pipeline import register
from .port import RegisterPort

WORD_SIZE = 0b010


class AhbLite(wiring.Component):
    """Addresses count bytes. Its only error is for a write of less than a word.

    It acts in a transfer's one wait state, so the cycle after that is the rest that a write needs.
    """

    s_ahb_hsel: In(1)
    s_ahb_haddr: In(BYTE_ADDRESS_BITS)
    s_ahb_htrans: In(2)
    s_ahb_hsize: In(3)
    s_ahb_hwrite: In(1)
    s_ahb_hwdata: In(WORD_BITS)
    s_ahb_hready: In(1)
    s_ahb_hreadyout: Out(1)
    s_ahb_hresp: Out(1)
    s_ahb_hrdata: Out(WORD_BITS)
    port: Out(RegisterPort)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        reads, writes, refuses, refused = Signal(), Signal(), Signal(), Signal()
        begins = self.s_ahb_hsel & self.s_ahb_htrans[1] & self.s_ahb_hready & self.s_ahb_hreadyout
        is_whole = self.s_ahb_hsize == WORD_SIZE
        m.d.sync += [
            reads.eq(begins & ~self.s_ahb_hwrite),
            writes.eq(begins & self.s_ahb_hwrite & is_whole),
            refuses.eq(begins & self.s_ahb_hwrite & ~is_whole),
            refused.eq(refuses),
        ]
        m.d.comb += [
            self.port.address.eq(register(m, self.s_ahb_haddr[2:], "address")),
            self.port.write.eq(writes),
            self.port.partial_write.eq(refuses),
            self.port.write_data.eq(self.s_ahb_hwdata),
            self.s_ahb_hrdata.eq(register(m, self.port.read_data, "read_data", clear=~reads)),
            self.s_ahb_hreadyout.eq(~(reads | writes | refuses)),
            self.s_ahb_hresp.eq(refuses | refused),
        ]
        return m
