"""The word-serial end of the radix-8 interleaved multiplier. It needs no RAM."""

from functools import reduce
from operator import or_
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.utils import exact_log2

from octacurve.spec.narrow_plan import (
    FEEDBACK_TIME,
    FOLDED_TIME,
    RESULT_TIME,
    SCALED_TIME,
    SUM_TIME,
    NarrowPlan,
)

from ..lib.pipeline import Taps, add_with_carry, register
from ..lib.unit import ANNOUNCE_LEAD, unit_port
from .terms import Term, total

PAIR = 2  # a step and a word are both whole pairs of bits


class NarrowMultiplier(wiring.Component):
    """Computes X * Y mod p, weakly reduced, from weakly reduced operands.

    The accumulator's words circle in the pipeline itself. Each pass shifts them left by a step,
    adds the step's digits times Y, and folds in what overflowed 2^k in the pass before. A last
    pass has no digits and only folds; its shift is taken back as the words leave.

    Y is `a` and X is `b`, both shown as the plan says. `start` takes `mode` and `tag`. Bit 0 of
    `mode` asks for a short product: its X has SMALL_BITS bits at most.
    """

    def __init__(self, plan: NarrowPlan, tag_bits: int) -> None:
        self._plan = plan
        super().__init__(unit_port(plan.word_bits, tag_bits))

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        plan, words = self._plan, self._plan.element.words
        # Tap n + 1 of these two comes n cycles after a top word has been on the port.
        digits, turns, ends = self._feed_digits(m)
        in_pass, feeds_back = Signal(), Signal()
        passed = Taps(m, turns[0] & in_pass, "passed")
        with m.If(turns[0]):
            m.d.sync += in_pass.eq(~ends[0])
        with m.If(passed[0] | ends[words]):
            m.d.sync += feeds_back.eq(passed[0])

        accumulator = Signal(plan.word_bits, reset_less=True)
        word, overflow = self._carry(m, self._sum_rows(m, digits, accumulator), turns, passed)
        folded = Taps(m, self._fold(m, word, overflow, turns, passed), "folded")
        returning = folded[FEEDBACK_TIME + words - FOLDED_TIME - 1]
        m.d.sync += accumulator.eq(Mux(Taps(m, feeds_back, "kept")[FEEDBACK_TIME], returning, 0))

        leaves = Taps(m, feeds_back & ~in_pass, "leaves")[RESULT_TIME]
        unshifted = Cat(folded[1], folded[0])[plan.step_bits :][: plan.word_bits]
        tag = register(m, self.tag, "running_tag", enable=self.start)
        m.d.comb += [
            self.result.eq(register(m, unshifted, "product", clear=~leaves)),
            self.announce.eq(ends[2 + RESULT_TIME - ANNOUNCE_LEAD]),
            self.result_tag.eq(register(m, tag, "leaving_tag", enable=ends[0])),
        ]
        return m

    def _feed_digits(self, m: Module) -> tuple[Value, Taps, Taps]:
        """Pick each pass's digits out of X as it goes by in the round before.

        Return them, a pulse before each round's top word, and a pulse before the last of those.
        """
        plan, top = self._plan, self._plan.element.words - 1
        step_pairs, word_pairs = plan.step_bits // PAIR, plan.word_bits // PAIR
        first = [plan.passes(short=short) * step_pairs - 1 for short in (True, False)]
        word, running = Signal(range(top + 1)), Signal()
        position = Signal(range(-1, first[-1] + 1))  # of the step's top pair
        turns = Taps(m, running & (word == top - 1), "turns")
        ends = Taps(m, turns[0] & position[-1], "ends")
        with m.If(running):
            m.d.sync += word.eq(Mux(word == top, 0, word + 1))
        with m.If(turns[0]):
            m.d.sync += [position.eq(position - step_pairs), running.eq(~ends[0])]
        with m.If(self.start):
            m.d.sync += [position.eq(Mux(self.mode[0], *first)), word.eq(top), running.eq(1)]

        def narrowed(window: Value, offset: Value, low: int) -> Value:
            for bit in reversed(range(len(offset))):
                distance = PAIR << low + bit
                window = Mux(offset[bit], window[distance:], window)[:-distance]
            return window

        offset, wanted = position[: exact_log2(word_pairs)], position[exact_log2(word_pairs) : -1]
        below = register(m, self.b[PAIR - plan.step_bits :], "x_below")
        passes_by, split = running & (word == wanted[: len(word)]), len(offset) // 2
        window = narrowed(Cat(below, self.b), offset[split:], split)
        window = register(m, window, "x_window", enable=passes_by)
        # A pair above the top word has been looked for in word 0.
        fine = Cat(offset[:split], wanted[len(word) :].any())
        fine = register(m, fine, "x_offset", enable=passes_by)
        digits = narrowed(window, fine[:-1], 0)
        digits = Cat(digits[:-PAIR], Mux(fine[-1], 0, digits[-PAIR:]))
        return register(m, digits, "digits", enable=turns[1], clear=ends[1]), turns, ends

    def _sum_rows(self, m: Module, digits: Value, accumulator: Value) -> Value:
        most = (1 << self._plan.word_bits) - 1
        terms = [Term.of(m, accumulator, most, len(digits), FEEDBACK_TIME, "accumulator")]
        for shift, bit in enumerate(digits):
            row = register(m, self.a, f"row{shift}", clear=~bit)
            terms.append(Term.of(m, row, most, shift, 1, f"row{shift}"))
        return total(m, terms, "sum").at(SUM_TIME)

    def _carry(self, m: Module, rows: Value, turns: Taps, passed: Taps) -> tuple[Value, Value]:
        """Return whole words, less each pass's overflow; and that, which holds for a pass."""
        plan, cut = self._plan, self._plan.overflow_shift
        carry = Signal(len(rows) - plan.word_bits, reset_less=True)
        exact, is_top = rows + carry, passed[1 + SUM_TIME]
        m.d.sync += carry.eq(Mux(turns[1 + SUM_TIME], 0, exact[plan.word_bits :]))
        overflow = exact[cut:][: plan.overflow_maximum.bit_length()]
        low, high = exact[:cut], exact[cut : plan.word_bits]
        word = Cat(register(m, low, "low"), register(m, high, "high", clear=is_top))
        return word, register(m, overflow, "overflow", enable=is_top)

    def _fold(self, m: Module, word: Value, overflow: Value, turns: Taps, passed: Taps) -> Value:
        plan, shares = self._plan, []
        for factor, shift in plan.element.field.fold:
            index, place = divmod(shift + plan.step_bits, plan.word_bits)
            terms = [
                Term.of(m, overflow, plan.overflow_maximum, n, SUM_TIME + 1, "overflow")
                for n in range(factor.bit_length())
                if factor >> n & 1
            ]
            scaled = total(m, terms, "scaled").at(SCALED_TIME).shift_left(place)
            shares.append(Mux(passed[1 + SCALED_TIME + index], scaled, 0))
        share = register(m, reduce(or_, shares), "share")
        carry = Signal(reset_less=True)
        waiting = Taps(m, word, "waiting")[FOLDED_TIME - SUM_TIME - 2]
        folded = add_with_carry(waiting, share, carry)
        m.d.sync += carry.eq(Mux(turns[FOLDED_TIME], 0, folded[plan.word_bits]))
        return register(m, folded[: plan.word_bits], "folded")
