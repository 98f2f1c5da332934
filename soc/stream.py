"""The core as a pair of LiteX's stream endpoints."""

from litex.gen import LiteXModule
from litex.soc.integration.soc import SoC
from litex.soc.interconnect import stream
from migen import ClockSignal, Instance, ResetSignal

from octacurve.spec.build import Build
from octacurve.spec.regmap import WORD_BITS

from .files import write_core

_LANES = WORD_BITS // 8


class StreamCore(LiteXModule):
    """Requests go to `sink`, whose `keep` is all ones unless it is driven."""

    def __init__(self, soc: SoC, name: str, build: Build, clock_domain: str) -> None:
        self.sink = sink = stream.Endpoint([("data", WORD_BITS), ("keep", _LANES)])
        self.source = source = stream.Endpoint([("data", WORD_BITS)])
        sink.keep.reset = 2**_LANES - 1
        ports = {f"i_s_axis_t{n}": getattr(sink, n) for n in ("data", "keep", "last", "valid")}
        ports |= {f"o_m_axis_t{n}": getattr(source, n) for n in ("data", "last", "valid")}
        self.specials += Instance(
            f"{name}_core",
            i_clk=ClockSignal(clock_domain),
            i_aresetn=~ResetSignal(clock_domain),
            o_s_axis_tready=sink.ready,
            i_m_axis_tready=source.ready,
            **ports,
        )
        self._arguments = soc, name, build  # or LiteX would take the SoC for a submodule

    def do_finalize(self) -> None:
        write_core(*self._arguments, others={})
