"""Brings what overflows 2^k back in, multiplied by c."""

from functools import reduce
from operator import add

from amaranth.hdl import Cat, Module, Value

from octacurve.spec.multiplier_plan import FIRST_CHAIN, TERMS_PER_STAGE, Plan

from ..lib.pipeline import Taps, register
from .skewed import Skew, Skewed


class Fold:
    """Takes each step's overflow, `plan.sum_time + plan.segments` cycles into the step.

    Most overflows re-enter the adder tree `plan.lag` steps later. Those of the last `plan.lag`
    steps come too late for that: they add up to the *tail*, which joins the result as it leaves.
    """

    def __init__(self, m: Module, plan: Plan, skew: Skew, overflow: Value) -> None:
        self._m, self._plan, self._skew = m, plan, skew
        self._terms = plan.element.field.fold
        self._scaled = {factor: self._scale(overflow, factor) for factor in dict(self._terms)}

    def _scale(self, overflow: Value, factor: int) -> Value:
        plan = self._plan
        width = (factor * plan.overflow_maximum).bit_length()
        terms = [overflow.shift_left(n) for n in range(factor.bit_length()) if factor >> n & 1]
        for stage in range(plan.fold_time - plan.sum_time - plan.segments):
            groups = [terms[n : n + TERMS_PER_STAGE] for n in range(0, len(terms), TERMS_PER_STAGE)]
            terms = [register(self._m, reduce(add, g)[:width], f"scaled{stage}") for g in groups]
        return terms[0]

    def reentry(self, skip: Value) -> Skewed:
        """The adder tree's extra operand. `skip` marks, at `plan.fold_time`, steps to leave out."""
        m, plan = self._m, self._plan
        taps = {
            factor: Taps(m, register(m, scaled, "reentry", clear=skip), "reentry")
            for factor, scaled in self._scaled.items()
        }
        terms = [(taps[factor], shift + plan.lag * plan.step_bits) for factor, shift in self._terms]
        delay = plan.fold_entry_time + plan.lag - plan.fold_time - 1
        return self._skew.place(terms, plan.tail_maximum, delay)

    def tail(self, skip: Taps) -> list[Value]:
        """The tail's words, each valid only in the cycle after its last step."""
        m, plan = self._m, self._plan
        # One segment for each word of the result, in step with it. The first has no carry to wait
        # for, so it takes over the `head` of the next word, and shortens that one's chain.
        word_bits = plan.element.word_bits
        head = max(word_bits - FIRST_CHAIN, 0) // 2
        skew = Skew(m, [0, *range(word_bits + head, plan.element.bits, word_bits)])
        maximum = plan.element.field.c * plan.overflow_maximum * plan.tail_weight
        taps = {factor: Taps(m, scaled, "late") for factor, scaled in self._scaled.items()}
        terms = [(taps[factor], shift) for factor, shift in self._terms]
        late = skew.place(terms, plan.element.field.c * plan.overflow_maximum, delay=0)
        tail = skew.recurrence(
            lambda tail: skew.add(
                skew.shift_left(tail, plan.step_bits, "tail"), late, "tail", maximum, skip
            ),
            maximum,
            clear=skip,
            name="tail",
        )
        words, early = [], Cat()
        for segment in tail.segments:
            bits = Cat(early, segment)
            words.append(bits[:word_bits])
            early = register(m, bits[word_bits:], "tail_head")
        return words
