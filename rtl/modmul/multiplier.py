"""The radix-8 interleaved modular multiplier."""

from functools import reduce
from operator import or_
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring

from octacurve.spec.multiplier_plan import DIGIT_BITS, Plan, tree_split

from ..lib.family import has_lut_ram
from ..lib.pipeline import Taps, add_with_carry, register, relay
from ..lib.unit import ANNOUNCE_LEAD, unit_port
from .accumulator import accumulate
from .added_rows import AddedRows
from .digits import feed_digits
from .fold import Fold
from .skewed import Skew, Skewed
from .table import Table

LUT_INPUTS = 4


class Multiplier(wiring.Component):
    """Computes X * Y mod p, weakly reduced, from weakly reduced operands.

    Each step shifts the accumulator left by `plan.digits` digits, adds the multiples of Y that
    the next digits of X pick (the *rows*), and folds what overflows 2^k back in.

    Y is `a`, whose first word `start` marks; it also takes `mode` and `tag`. X is `b`, and runs
    X_DELAY cycles behind. The product's words begin `plan.latency` cycles after `start`, and starts
    are at least `plan.period` apart. Bit 0 of `mode` asks for a short product, which is quicker:
    its X has SMALL_BITS bits at most.
    """

    def __init__(self, plan: Plan, tag_bits: int) -> None:
        self._plan = plan
        super().__init__(unit_port(plan.element.word_bits, tag_bits))

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        plan, element = self._plan, self._plan.element
        skew = Skew(m, plan.edges)
        start = Taps(m, self.start, "start")
        fold_delay = plan.fold_time - plan.sum_time

        # The step counter runs in the time of the accumulator's lowest segment.
        request = relay(
            m, Cat(self.mode[0], self.tag), start, plan.sum_time - 1, plan.short_steps, "request"
        )
        steps_left = Signal(range(plan.steps + 1))
        is_last, in_tail, in_body = Signal(), Signal(), Signal()
        m.d.sync += is_last.eq(steps_left == 2)
        with m.If(is_last):
            m.d.sync += in_tail.eq(0)
        with m.If(steps_left == plan.lag + 1):
            m.d.sync += [in_body.eq(0), in_tail.eq(1)]
        with m.If(start[plan.sum_time - 1]):
            m.d.sync += [
                steps_left.eq(Mux(request[0], plan.short_steps, plan.steps)),
                in_body.eq(1),
            ]
        with m.Elif(in_body | in_tail):
            m.d.sync += steps_left.eq(steps_left - 1)
        running_tag = register(m, request[1:], "running_tag", enable=start[plan.sum_time - 1])
        last = Taps(m, is_last, "last")
        finished = Taps(m, is_last | ~(in_body | in_tail), "finished")

        overflow = Signal(plan.overflow_maximum.bit_length(), reset_less=True)
        fold = Fold(m, plan, skew, overflow)
        reentry = fold.reentry(skip=Taps(m, ~in_body, "outside_body")[fold_delay])
        tail = fold.tail(skip=Taps(m, Taps(m, ~in_tail, "outside_tail")[fold_delay], "skip_tail"))
        addend = self._sum_tree(skew, [*self._rows(m, skew, start), reentry], "sum")

        beyond, shadow = accumulate(m, plan, skew, addend, last, clear=finished)
        m.d.sync += overflow.eq(beyond)

        out_of_turn = Taps(m, ~last[fold_delay - 1], "out_of_turn")  # as a clear, it needs no LUT
        turns = [~out_of_turn[2 + word] for word in range(element.words)]
        words = [shadow.word_select(n, element.word_bits) for n in range(element.words)]
        words = [  # a flip-flop's clear picks the first few, so that one LUT can join them
            register(m, word, "turn", clear=out_of_turn[1 + n])
            if n < LUT_INPUTS
            else Mux(turns[n], word, 0)
            for n, word in enumerate(words)
        ]
        self._drain(m, turns, words, tail)
        announced = fold_delay + 3 - ANNOUNCE_LEAD
        m.d.comb += [
            self.announce.eq(~out_of_turn[announced + 1 - fold_delay]),
            self.result_tag.eq(relay(m, running_tag, last, announced, plan.short_steps, "tag")),
        ]
        return m

    def _rows(self, m: Module, skew: Skew, start: Taps) -> list[Skewed]:
        plan = self._plan
        table = (Table if has_lut_ram() else AddedRows)(m, plan, skew, start, self.a)
        short = register(m, self.mode[0], "short", enable=start[0])
        return [
            skew.shift_left(
                table.row(row, digit, delay=plan.read_times[row] - plan.digits_time),
                row * DIGIT_BITS,
                f"row{row}",
            )
            for row, digit in enumerate(feed_digits(m, plan, start, self.b, short))
        ]

    def _sum_tree(self, skew: Skew, leaves: list[Skewed], name: str) -> Skewed:
        if len(leaves) == 1:
            return leaves[0]
        split = tree_split(len(leaves))
        low = self._sum_tree(skew, leaves[:split], f"{name}_low")
        high = self._sum_tree(skew, leaves[split:], f"{name}_high")
        return skew.register(skew.add(low, high, name), name)

    def _drain(self, m: Module, turns: list[Value], shadow: list[Value], tail: list[Value]) -> None:
        """Add the tail to the shadow, whose words are zero out of turn. The plan bounds the sum."""
        tail = [Mux(turn, word, 0) for turn, word in zip(turns, tail, strict=True)]
        shadow_word = register(m, reduce(or_, shadow), "shadow_word")
        carry = Signal(reset_less=True)
        total = add_with_carry(shadow_word, register(m, reduce(or_, tail), "tail_word"), carry)
        product = Signal.like(self.result, reset_less=True)
        m.d.sync += Cat(product, carry).eq(total)
        with m.If(register(m, ~Cat(turns).any(), "drained")):
            m.d.sync += Cat(product, carry).eq(0)
        m.d.comb += self.result.eq(product)
