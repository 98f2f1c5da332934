"""Sends the answers, in the order in which it finds them."""

from typing import Any

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.build import Build
from octacurve.spec.packets import HEADER_WORDS, Malformed

from ..lib.pipeline import register
from .ports import ROUND_TRIP, Packets, Receipt, fetch_port
from .scanner import Scanner


class Outlet(wiring.Component):
    """Fetches a word at a time, so that no buffer holds a result. `receipt` is `fetch.engine`'s."""

    def __init__(self, build: Build) -> None:
        self._build = build
        super().__init__(
            {"answers": Out(Packets), "fetch": Out(fetch_port(build)), "receipt": In(Receipt)}
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        answers, fetch, beat = self.answers, self.fetch, self.answers.payload
        m.submodules.scanner = scanner = Scanner(self._build)
        header = Signal(HEADER_WORDS, init=1)  # a bit for the word of it that is next
        travelling = Signal(ROUND_TRIP + 1)
        passes = Signal()
        m.d.comb += [
            scanner.ready.eq(fetch.done),
            scanner.served.eq(fetch.ends),
            fetch.engine.eq(scanner.engine),
            fetch.reads.eq(scanner.found),
        ]
        m.d.sync += [
            beat.keep.eq(-1),
            passes.eq(answers.valid & answers.ready),
            fetch.ends.eq(answers.valid & answers.ready & beat.last),
            travelling.eq(Mux(scanner.found & ~answers.valid, travelling << 1 | 1, 0)),
        ]

        flaw = register(m, self.receipt.flaw, "flaw")
        outcome = Mux(flaw == 0, fetch.reply.outcome, min(Malformed) | flaw - 1)
        word = Mux(header[0], self.receipt.tag, Mux(header[1], outcome[:8], fetch.reply.word))
        with m.If(answers.valid & answers.ready):
            m.d.sync += [answers.valid.eq(0), beat.data.eq(0)]
        with m.Elif(travelling[-1] & ~answers.valid):
            is_last = (header == 0) & (fetch.address == self._build.operand_words - 1)
            m.d.sync += [answers.valid.eq(1), beat.data.eq(word), beat.last.eq(is_last)]
        with m.If(fetch.ends):
            m.d.sync += [header.eq(header.init), fetch.address.eq(0)]
        with m.Elif(passes):
            m.d.sync += [header.eq(header << 1), fetch.address.eq(fetch.address + (header == 0))]
        return m
