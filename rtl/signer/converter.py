"""Turns shares whose exclusive or is a secret into the engine's, which differ by it."""

from typing import Any

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import WORD_BITS

from ..lib.gadgets import Gadgets
from ..lib.pipeline import Taps, register


class Converter(wiring.Component):
    """Adds a random mask to `shares` a bit at a time, and only then joins the sum's shares.

    `shares` must hold from the cycle after `start` until `busy` falls. Meanwhile `word` shows the
    sum, then zero, and then the mask. The carry goes on to the next word, unless the number `ends`.
    """

    start: In(1)
    shares: In(2 * WORD_BITS)
    masks: In(1)  # or else the sum is the secret itself
    leaves_room: In(1)  # the mask's top bit is clear, so that no carry is lost
    ends: In(1)
    random: In(3)
    busy: Out(1)
    word: Out(WORD_BITS)
    is_sum: Out(1)
    is_mask: Out(1)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        position = Signal(range(WORD_BITS))
        picking = Signal()
        is_top = picking & position.all()
        picked, topped = Taps(m, picking, "picked"), Taps(m, is_top, "topped")
        sum_is_due, mask_is_due, is_over = topped[3], topped[5], topped[6]
        m.d.sync += [
            picking.eq(self.start | picking & ~is_top),
            position.eq(position + picking),
            self.busy.eq(self.start | self.busy & ~is_over),
            self.is_sum.eq(sum_is_due & self.busy),
            self.is_mask.eq(mask_is_due & self.busy & self.masks),
        ]
        halves = (self.shares.word_select(n, WORD_BITS) for n in range(2))
        bit = register(m, Cat(half.bit_select(position, 1) for half in halves), "bit")
        is_blank = ~self.masks | self.leaves_room & is_top
        mask_bit = register(m, self.random[0], "mask_bit", clear=is_blank)
        total = Gadgets(m, self.random[1:]).add(bit, Cat(mask_bit, 0), "sum", self.ends, picked[1])

        shown = []
        for name, newest, shifts, is_due in (
            ("sum", total.xor(), picked[2], sum_is_due),
            ("mask", mask_bit, picked[1], mask_is_due),
        ):
            word = Signal(WORD_BITS, name=f"{name}_word", reset_less=True)
            with m.If(~self.busy):
                m.d.sync += word.eq(0)
            with m.Elif(shifts):
                m.d.sync += word.eq(Cat(word[1:], newest))
            shown.append(register(m, word, f"shown_{name}", clear=~is_due))
        m.d.comb += self.word.eq(shown[0] | shown[1])
        return m
