"""Takes the requests, and gives each to a free engine."""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.build import Build
from octacurve.spec.packets import DIGEST
from octacurve.spec.regmap import OPERANDS

from ..lib.pipeline import register
from .digester import Digester
from .parser import Parser
from .ports import Packets, Receipt, load_port
from .scanner import Scanner


class Intake(wiring.Component):
    """A word is taken, looked at and used, a cycle each.

    A malformed packet gets an engine too, which runs nothing, and wipes what it was given.
    `receipt` is for `load.engine` when the load ends.
    """

    def __init__(self, build: Build) -> None:
        self._build = build
        super().__init__(
            {"requests": In(Packets), "load": Out(load_port(build)), "receipt": Out(Receipt)}
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        requests, load = self.requests, self.load
        m.submodules.scanner = scanner = Scanner(self._build)
        m.submodules.parser = parser = Parser(self._build)
        last = self._take(m, parser)
        may_use = Signal(init=1)
        may_end = Signal(init=1)

        with m.FSM() as step:
            with m.State("seeking"), m.If(scanner.found & ~load.ends):
                m.d.sync += requests.ready.eq(1)
                m.next = "taking"
            with m.State("taking"), m.If(requests.valid):
                m.d.sync += requests.ready.eq(0)
                m.next = "looking"
            with m.State("looking"), m.If(may_use):
                m.next = "using"
            with m.State("using"):
                m.d.sync += requests.ready.eq(~last)
                m.next = "taking"
                with m.If(last):
                    m.next = "judging"
            with m.State("judging"):
                m.next = "ending"
            with m.State("ending"), m.If(may_end):
                m.next = "seeking"

        m.d.comb += [
            scanner.ready.eq(load.free),
            scanner.served.eq(load.ends),
            load.engine.eq(scanner.engine),
            parser.restarts.eq(load.ends),
            parser.ends.eq(step.ongoing("judging")),
            self.receipt.eq(parser.receipt),
        ]
        m.d.sync += [
            parser.used.eq(step.ongoing("looking") & may_use),
            load.writes.eq(parser.stores),
            load.address.eq(parser.address),
            load.word.eq(Mux(parser.stores, parser.word, 0)),
            load.ends.eq(step.ongoing("ending") & may_end),
            load.job.eq(Mux(parser.receipt.flaw == 0, parser.command.code, 0)),
        ]
        if self._build.with_hash:
            m.d.comb += Cat(may_use, may_end).eq(self._hash(m, parser, step.ongoing("ending")))
        return m

    def _take(self, m: Module, parser: Parser) -> Value:
        """Return `last`. Bytes that a beat does not keep are zero, and all are once it is used."""
        beat, takes = self.requests.payload, self.requests.valid & self.requests.ready
        for lane, is_kept in enumerate(beat.keep):
            with m.If(parser.used):
                m.d.sync += parser.word.word_select(lane, 8).eq(0)
            with m.Elif(takes & is_kept):
                m.d.sync += parser.word.word_select(lane, 8).eq(beat.data.word_select(lane, 8))
        m.d.comb += parser.keep.eq(register(m, beat.keep, "keep", enable=takes))
        return register(m, beat.last, "last", enable=takes)

    def _hash(self, m: Module, parser: Parser, ending: Value) -> Value:
        """Return whether the word may be used, and whether the packet may end."""
        m.submodules.digester = digester = Digester()
        due = Signal()  # the packet needs the digester
        hashing = Signal()  # and has it
        m.d.comb += [
            digester.begins.eq(due & digester.idle & ~hashing),
            digester.options.eq(parser.command),
            digester.feeds.eq(parser.hashes),
            digester.word.eq(parser.word),
            digester.keep.eq(parser.hashed_bytes),
            digester.ends.eq(ending & digester.hungry),
            parser.overflowed.eq(digester.overflowed & hashing),
        ]
        m.d.sync += [due.eq(due | parser.begins_hash), hashing.eq(hashing | digester.begins)]
        with m.If(digester.delivers & hashing):
            (low, high), index = map(OPERANDS.index, DIGEST), digester.index
            m.d.sync += [
                self.load.writes.eq(1),
                self.load.address.eq(Cat(index[:-1], Mux(index[-1], high, low))),
                self.load.word.eq(digester.digest),
            ]
            with m.If(index.all()):
                m.d.sync += [due.eq(0), hashing.eq(0)]
        return Cat(~due | digester.hungry, ~due)
