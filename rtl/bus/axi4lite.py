"""An AXI4-Lite slave."""

from typing import Any

from amaranth.hdl import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import BYTE_ADDRESS_BITS, WORD_BITS

from ..lib.pipeline import register
from .port import RegisterPort, write_strobed

OKAY, SLVERR = 0b00, 0b10


class Axi4Lite(wiring.Component):
    """Addresses count bytes. A partial write gets SLVERR. No output follows an input in one cycle.

    It takes a write's address and data together, so it need store neither. An idle cycle follows
    each access, and waiting reads and writes take turns.
    """

    s_axi_awaddr: In(BYTE_ADDRESS_BITS)
    s_axi_awprot: In(3)
    s_axi_awvalid: In(1)
    s_axi_awready: Out(1)
    s_axi_wdata: In(WORD_BITS)
    s_axi_wstrb: In(WORD_BITS // 8)
    s_axi_wvalid: In(1)
    s_axi_wready: Out(1)
    s_axi_bresp: Out(2)
    s_axi_bvalid: Out(1)
    s_axi_bready: In(1)
    s_axi_araddr: In(BYTE_ADDRESS_BITS)
    s_axi_arprot: In(3)
    s_axi_arvalid: In(1)
    s_axi_arready: Out(1)
    s_axi_rdata: Out(WORD_BITS)
    s_axi_rresp: Out(2)
    s_axi_rvalid: Out(1)
    s_axi_rready: In(1)
    port: Out(RegisterPort)

    @property
    def holds_answer(self) -> Value:
        """The other adaptors show a word for just one cycle."""
        return Value.cast(self.s_axi_rvalid)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        writing, reading = Signal(), Signal()
        idle = ~writing & ~reading
        write_waits = self.s_axi_awvalid & self.s_axi_wvalid & ~self.s_axi_bvalid
        read_waits = self.s_axi_arvalid & ~self.s_axi_rvalid
        m.d.sync += [
            writing.eq(idle & write_waits),
            reading.eq(idle & read_waits & ~write_waits),
            self.s_axi_bvalid.eq(writing | self.s_axi_bvalid & ~self.s_axi_bready),
            self.s_axi_rvalid.eq(reading | self.s_axi_rvalid & ~self.s_axi_rready),
        ]

        taken = ~reading & ~self.s_axi_rvalid  # a word of a shared secret must not linger
        read_data = register(m, self.port.read_data, "read_data", enable=reading, clear=taken)
        refused = Signal()
        with m.If(writing):
            m.d.sync += refused.eq(self.port.partial_write)

        m.d.comb += [
            self.s_axi_awready.eq(writing),
            self.s_axi_wready.eq(writing),
            self.s_axi_arready.eq(reading),
            self.s_axi_bresp.eq(Mux(refused, SLVERR, OKAY)),
            self.s_axi_rresp.eq(OKAY),
            self.port.address.eq(Mux(writing, self.s_axi_awaddr, self.s_axi_araddr)[2:]),
            *write_strobed(self.port, writing, self.s_axi_wstrb),
            self.port.write_data.eq(self.s_axi_wdata),
            self.s_axi_rdata.eq(read_data),
        ]
        return m
