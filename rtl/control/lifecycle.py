"""A command's life, from its start to the erasure of its operands."""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import ENGINE_OUTCOMES, Outcome

from .ports import SignerPort, command_port

_WIPE_ENTRY = Command.WIPE << 1 | Command.WIPE.bit_count() % 2


class Lifecycle(wiring.Component):
    """A command is a run and then an erasure; a stop is an erasure and then the wipe command.

    `run` is low while the engine is to be held in reset, and `running` is its echo. `run` stays
    low while `erasing` counts down through the mailbox, which is while its top bit is set. `entry`,
    the code's parity and then the code, is steady from `run` on, and `verdict` is read only with
    `finished`, so the engine may have its own clock.
    """

    def __init__(self, build: Build) -> None:
        self._has_signer, words = build.has_signer, build.mailbox_words
        super().__init__(
            {
                "command": In(command_port(build)),
                "lacks_operand": In(1),  # a cycle after `command.start`
                "erasing": Out(range(2 * words), init=2 * words - 1),
                "run": Out(1),
                "entry": Out((2 * max(build.entries)).bit_length(), init=_WIPE_ENTRY),
                "running": In(1),
                "finished": In(1),
                "verdict": In(ENGINE_OUTCOMES),
                "engine_was_reset": In(1),
            }
            | ({"signer": Out(SignerPort)} if build.has_signer else {})
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        command, erasing = self.command, self.erasing
        starts, stops, done, outcome = command.start, command.stops, command.done, command.outcome
        idle = Signal()
        wipe_due = Signal(init=1)
        silent = Signal(init=1)  # reset wipes too, but reports nothing
        awaiting = Signal()  # the engine's verdict; after a stop, the outcome is the stop's
        fault = Signal()
        refuses = Signal()  # a command that lacks an operand or randomness

        halted = ~self.run & ~erasing[-1] & ~self.running & ~self.finished
        reports = self.run & self.finished
        ends = halted & ~wipe_due & ~idle & ~awaiting
        # An idle engine is in reset anyway, and operands that are being written must survive.
        must_stop = command.abort | self.engine_was_reset & ~idle | fault | refuses
        illegal = Mux(idle, self.run | erasing[-1] | wipe_due, done) | awaiting & ~self.run
        refusal = Mux(awaiting, Outcome.MISSING_OPERAND, Outcome.NO_RANDOMNESS)
        stopped = Mux(fault, Outcome.FAULT, Mux(refuses, refusal, Outcome.ABORTED))
        if self._has_signer:
            signer = self.signer
            ends &= ~signer.active
            must_stop |= signer.refuses
            illegal |= signer.faulty | idle & signer.active
            stopped = Mux(signer.refuses & ~fault, signer.refusal, stopped)
            m.d.comb += [
                signer.starts.eq(starts),
                signer.code.eq(command.code),
                signer.stops.eq(stops),
                signer.fault.eq(fault),
                signer.busy.eq(~idle),
                signer.awaiting.eq(awaiting),
                signer.succeeded.eq(outcome == Outcome.OK),
            ]
        m.d.comb += [
            stops.eq(must_stop),
            command.busy.eq(~idle),
            command.completes.eq(ends & ~silent),
        ]
        starves = reports & (self.verdict == Outcome.NO_RANDOMNESS)
        m.d.sync += [
            fault.eq(~stops & (illegal | reports & (self.verdict == Outcome.FAULT))),
            refuses.eq(~stops & (awaiting & self.lacks_operand | starves)),
            silent.eq(silent & ~starts & ~command.abort),
            done.eq((done | command.completes) & ~starts & ~stops),
        ]

        with m.If(erasing[-1]):
            m.d.sync += erasing.eq(erasing - 1)
        with m.If(stops):
            m.d.sync += [self.run.eq(0), erasing.eq(erasing.init), wipe_due.eq(1), idle.eq(0)]
            m.d.sync += [self.entry.eq(self.entry.init), awaiting.eq(0), outcome.eq(stopped)]
        with m.Elif(starts):
            m.d.sync += [self.run.eq(1), idle.eq(0), awaiting.eq(1)]
            m.d.sync += self.entry.eq(Cat(command.is_odd, command.code))
            m.d.sync += outcome.eq(Outcome.FAULT)  # until the engine says otherwise
        with m.Elif(reports):
            m.d.sync += [self.run.eq(0), erasing[-1].eq(1), awaiting.eq(0)]
            with m.If(awaiting):
                m.d.sync += outcome.eq(self.verdict)
        with m.Elif(halted & wipe_due):
            m.d.sync += [self.run.eq(1), wipe_due.eq(0)]
        with m.Elif(ends):
            m.d.sync += idle.eq(1)
        return m
