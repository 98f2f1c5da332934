"""One divstep unit for several engines, each of which needs it for a twentieth of an exchange."""

from functools import reduce
from operator import or_
from typing import Any

from amaranth.hdl import Cat, Module, Mux, ResetInserter, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.field import ElementFormat

from ..lib.pipeline import Taps, register
from ..machine import INVERTER_HOPS, Machine
from .divsteps import Divsteps


def loan_port(element: ElementFormat) -> wiring.Signature:
    """The engine issues its inversion in the cycle after the loan `begins`.

    `a` must be zero unless the loan `lasts`, and the rest is another engine's at other times.
    """
    return wiring.Signature(
        {
            "asks": Out(1),
            "begins": In(1),
            "lasts": In(1),
            "a": Out(element.word_bits),
            "announce": In(1),
            "result": In(element.word_bits),
        }
    )


class SharedDivsteps(wiring.Component):
    """Lends the unit in turn. A loan has a fixed length, whatever its engine does meanwhile."""

    def __init__(self, machine: Machine, engines: int) -> None:
        self._machine = machine
        super().__init__({"loans": In(loan_port(machine.element)).array(engines)})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        machine, loans = self._machine, self.loans
        length = machine.drain_cycles + machine.inverse_write + 2 * machine.element.words
        turn = Signal(len(loans), init=1)
        asking = Signal(len(loans))
        idle = Signal(init=1)
        elapsed = Signal(range(length + 2))
        begins = Signal()
        ends = Signal()
        m.d.sync += [
            asking.eq(Cat(loan.asks for loan in loans)),
            elapsed.eq(Mux(idle, 0, elapsed + 1)),
            begins.eq(elapsed == machine.drain_cycles),
            ends.eq(elapsed == length),
            idle.eq(Mux(idle, ~(turn & asking).any(), ends)),
        ]
        with m.If(Mux(idle, ~(turn & asking).any(), ends)):
            m.d.sync += turn.eq(turn.rotate_left(1))

        divsteps = Divsteps(machine.element, tag_bits=1)
        m.submodules.divsteps = ResetInserter(register(m, idle, "rests"))(divsteps)
        issue = 2  # cycles after `begins`
        m.d.comb += [
            divsteps.start.eq(
                Taps(m, begins, "begun")[issue + machine.inverse_start + INVERTER_HOPS]
            ),
            divsteps.a.eq(register(m, reduce(or_, (loan.a for loan in loans)), "operand")),
        ]
        announce, result = (
            register(m, divsteps.announce, "announce"),
            register(m, divsteps.result, "result"),
        )
        for loan, has_turn in zip(loans, turn, strict=True):
            m.d.sync += [loan.begins.eq(begins & has_turn), loan.lasts.eq(~idle & has_turn)]
            m.d.comb += [loan.announce.eq(announce), loan.result.eq(result)]
        return m
