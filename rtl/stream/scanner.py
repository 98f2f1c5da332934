"""Finds the next engine that is ready."""

from typing import Any

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.build import Build

from .ports import ROUND_TRIP, engine_bits


class Scanner(wiring.Component):
    """Goes round until it has `found` one, and stays there until that is `served`."""

    def __init__(self, build: Build) -> None:
        self._engines = build.engines
        super().__init__(
            {
                "ready": In(build.engines),
                "served": In(1),
                "found": Out(1),
                "engine": Out(engine_bits(build)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        rest = ROUND_TRIP + 3  # until `ready` shows what has been done
        pause = Signal(range(rest + 1), init=rest)
        is_ready = Signal()
        onward = self.engine.eq(Mux(self.engine == self._engines - 1, 0, self.engine + 1))
        m.d.sync += is_ready.eq(self.ready.bit_select(self.engine, 1))
        with m.If(self.served):
            m.d.sync += [self.found.eq(0), pause.eq(rest), onward]
        with m.Elif(pause != 0):
            m.d.sync += pause.eq(pause - 1)
        with m.Elif(is_ready):
            m.d.sync += self.found.eq(1)
        with m.Elif(~self.found):
            m.d.sync += [pause.eq(1), onward]
        return m
