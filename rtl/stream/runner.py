"""Takes one worker through job after job, as a driver would."""

from typing import Any

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from octacurve.spec.build import Build
from octacurve.spec.regmap import Outcome

from ..control.worker import Worker
from ..lib.pipeline import Taps, register
from .ports import fetch_port, load_port


class Runner(wiring.Component):
    """Its ports are those of a single engine, and have a register each way.

    Every job ends in a wipe, once its answer has been read. A worker that is busy from one `tick`
    to the next is aborted, and its job ends in FAULT.
    """

    def __init__(self, build: Build) -> None:
        self._build = alone = build.but(engines=1)
        self._worker = Worker(alone, "sync")
        shared = {name: m for name, m in self._worker.signature.members.items() if name == "loan"}
        super().__init__(
            {"load": In(load_port(alone)), "fetch": In(fetch_port(alone)), "tick": In(1)} | shared
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.worker = worker = self._worker
        if "loan" in self.signature.members:
            wiring.connect(m, worker.loan, wiring.flipped(self.loan))
        load, fetch, command = self.load, self.fetch, worker.command
        outcome = Signal.like(fetch.reply.outcome)
        spoilt = Signal()  # a fault has met the operands
        overdue = Signal()  # a tick has passed
        m.d.sync += [
            overdue.eq(command.busy & (overdue ^ self.tick)),
            command.start.eq(0),
            command.abort.eq(overdue & self.tick | fetch.ends),
            command.code.eq(load.job),
            command.is_odd.eq(load.job.xor()),
        ]
        with m.FSM() as life:
            with m.State("wiping"), m.If(~command.busy & ~command.abort):
                m.d.sync += spoilt.eq(0)
                m.next = "free"
            with m.State("free"):
                m.d.sync += [spoilt.eq(spoilt | command.busy), outcome.eq(Outcome.FAULT)]
                with m.If(load.ends & (load.job != 0) & ~spoilt & ~command.busy & ~command.stops):
                    m.d.sync += command.start.eq(1)
                    m.next = "running"
                with m.Elif(load.ends):
                    m.next = "done"
            with m.State("running"), m.If(~command.busy & ~command.start):
                with m.If(command.done & (command.outcome < Outcome.ABORTED)):
                    m.d.sync += outcome.eq(command.outcome)
                m.next = "done"
            with m.State("done"), m.If(fetch.ends):
                m.next = "wiping"

        writes = Signal()
        shows = Taps(m, fetch.reads & (outcome == Outcome.OK), "shows")
        is_late = self._build.has_late_result
        m.d.sync += [
            writes.eq(load.writes),
            load.free.eq(life.ongoing("free")),
            fetch.done.eq(life.ongoing("done")),
        ]
        m.d.comb += [
            worker.operands.write.eq(writes & ~command.busy),
            worker.operands.address.eq(register(m, load.address, "address")),
            worker.operands.word.eq(register(m, load.word, "word", clear=~load.writes)),
            worker.frozen.eq(fetch.done),
            worker.result_address.eq(
                fetch.address if is_late else register(m, fetch.address, "at")
            ),
            fetch.reply.word.eq(register(m, worker.result, "result", clear=~shows[1])),
            fetch.reply.outcome.eq(register(m, Mux(fetch.reads, outcome, 0), "shown")),
        ]
        if is_late:
            m.d.comb += worker.result_enable.eq(1)
        return m
