"""An Avalon memory-mapped agent."""

from typing import Any

from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import ADDRESS_BITS, WORD_BITS

from ..lib.pipeline import register
from .port import RegisterPort, write_strobed


class Avalon(wiring.Component):
    """`avs_address` counts words. A read's word comes in the next cycle.

    It waits in reset, and for a cycle after each write. With no response signal, only the status
    register tells of a partial write.
    """

    avs_address: In(ADDRESS_BITS)
    avs_read: In(1)
    avs_write: In(1)
    avs_byteenable: In(WORD_BITS // 8)
    avs_writedata: In(WORD_BITS)
    avs_waitrequest: Out(1, init=1)
    avs_readdata: Out(WORD_BITS)
    avs_readdatavalid: Out(1)
    port: Out(RegisterPort)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        reads, writes = (each & ~self.avs_waitrequest for each in (self.avs_read, self.avs_write))
        m.d.sync += [self.avs_waitrequest.eq(writes), self.avs_readdatavalid.eq(reads)]
        m.d.comb += [
            self.port.address.eq(self.avs_address),
            *write_strobed(self.port, writes, self.avs_byteenable),
            self.port.write_data.eq(self.avs_writedata),
            self.avs_readdata.eq(register(m, self.port.read_data, "read_data", clear=~reads)),
        ]
        return m
