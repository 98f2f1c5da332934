"""The modular add/sub unit."""

from itertools import groupby
from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, Shape, Signal, Value
from amaranth.lib import wiring

from octacurve.spec.field import ElementFormat

from ..lib.pipeline import Taps, add_with_carry, register
from ..lib.unit import ANNOUNCE_LEAD, unit_port
from ..machine import SERIAL_SUM_LATENCY


class AddSub(wiring.Component):
    """Computes a + b or a - b, a word at a time.

    `start` marks a preview of the operands' top words; all their words then follow, the lowest
    first. The preview gives a lower estimate of the result, which picks the multiple of p to take
    off, so that one pass turns weakly reduced operands into a weakly reduced result. With `plain`
    nothing is taken off, and the result is that of any two integers mod 2^element.bits.

    `mode` is `subtract` and then `plain`, and holds for two cycles from `start`; `tag` holds until
    `announce`. To subtract, `b` must arrive inverted. The result's words begin SERIAL_SUM_LATENCY
    cycles after `start`. Starts are at least words + 1 cycles apart.
    """

    def __init__(self, element: ElementFormat, tag_bits: int) -> None:
        self._element = element
        super().__init__(unit_port(element.word_bits, tag_bits))

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        element, (subtract, plain) = self._element, self.mode
        start = Taps(m, self.start, "start")
        m.d.comb += [
            self.announce.eq(start[SERIAL_SUM_LATENCY - ANNOUNCE_LEAD]),
            self.result_tag.eq(self.tag),
        ]

        # The preview gets no carry in, so that it is never above the true top word.
        # One more place at the bottom kills, passes or forces the carry without a gate.
        streaming = Cat(start[1 + word] for word in range(element.words - 1)).any()
        force = register(m, self.start & subtract, "force")
        allow = register(m, self.start & subtract | streaming, "allow")
        summing = register(m, self.start | streaming, "summing")
        raw = Signal(element.word_bits, reset_less=True)
        carry = Signal(reset_less=True)
        total = add_with_carry(Cat(force, self.a), Cat(allow, self.b), carry)
        m.d.sync += Cat(raw, carry).eq(total[1:])
        with m.If(~(self.start | summing)):
            m.d.sync += Cat(raw, carry).eq(0)

        borrow = subtract & ~carry
        correction = self._correction(m, Cat(raw, carry ^ subtract, borrow), plain)

        idle = register(m, ~summing, "idle")
        correction_carry = Signal(reset_less=True)
        corrected = add_with_carry(raw, correction, correction_carry)
        m.d.sync += correction_carry.eq(Mux(idle, 0, corrected[-1]))
        m.d.comb += self.result.eq(register(m, corrected[:-1], "result", clear=idle))
        return m

    def _correction(self, m: Module, top_word: Value, plain: Value) -> Value:
        """Return the words of -quotient * p, given the signed preview a cycle after `start`."""
        element = self._element
        shift = element.estimate_shift
        estimates = range((-element.limit >> shift) - 1, (2 * element.limit >> shift) + 1)
        estimate = top_word[shift - element.top_word_shift :][: Shape.cast(estimates).width]

        reducing = register(m, self.start & ~plain, "reducing")
        correction: Value = Const(0, element.word_bits)
        for quotient, group in groupby(estimates, lambda top: (top << shift) // element.field.p):
            matches = estimate.as_signed().matches(*group) & reducing
            chosen = Taps(m, matches, "chosen")
            for position, word in enumerate(element.split(-quotient * element.field.p)):
                correction |= Mux(chosen[position], word, 0)
        return register(m, correction, "correction")
