"""The radix-8 interleaved modular multiplier for whole elements."""

from dataclasses import replace
from functools import reduce
from itertools import zip_longest
from operator import or_
from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring

from octacurve.spec.wide_plan import TREE_LEVELS, Part, WidePlan

from ..lib.pipeline import Taps, register, relay
from ..lib.unit import ANNOUNCE_LEAD, unit_port
from .terms import Term, total
from .wide_rows import Rows


class WideMultiplier(wiring.Component):
    """Computes X * Y mod p as `Multiplier` does, but `start` takes X as well as Y.

    Each step moves the accumulator up by one column and adds the rows, and the limb that leaves it
    is folded while the next steps run. A carry goes at most to the next column, and only at the
    end, so no column waits for another. A short product is no quicker.
    """

    def __init__(self, plan: WidePlan, tag_bits: int) -> None:
        self._plan = plan
        super().__init__(unit_port(plan.word_bits, tag_bits))

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        plan, start = self._plan, Taps(m, self.start, "start")
        rows = Rows(m, plan, start, self.b, self.a)
        of_digits, of_carries = list(rows.of_digits()), rows.of_carries()
        edges, sums = [*plan.edges, plan.steps * plan.step_bits], []
        for index, (edge, above) in enumerate(zip_longest(edges, edges[1:])):
            terms = [term.between(edge, above) for term in of_digits]
            terms += [of_carries[index]] if index in of_carries else []
            sums.append(total(m, terms, f"sum{index}", TREE_LEVELS))
        limbs = self._accumulate(m, start, sums)
        columns = [
            total(m, [self._term(limbs, part) for part in parts], f"folded{index}")
            for index, parts in enumerate(plan.folded)
        ]

        latency = plan.latency(short=False)
        idle = register(m, ~start[latency - 2], "idle")
        announced = latency - ANNOUNCE_LEAD
        m.d.comb += [
            self.announce.eq(start[announced]),
            self.result_tag.eq(relay(m, self.tag, start, announced, plan.steps, "tag")),
            self.result.eq(register(m, self._join(m, columns), "product", clear=idle)),
        ]
        return m

    def _accumulate(self, m: Module, start: Taps, sums: list[Term]) -> list[Term]:
        """Return each column's total of the step before. The last is what left the accumulator."""
        plan = self._plan
        goes_on = Cat(start[plan.sum_time - 1 + step] for step in range(plan.steps - 1)).any()
        restarts = register(m, ~goes_on, "restarts")
        limbs: list[Term] = []
        below: Value = Const(0, 0)
        most_below = 0
        for index, term in enumerate(sums):
            shift = index * plan.step_bits
            maximum = most_below + (term.maximum << term.shift - shift)
            assert maximum.bit_length() <= plan.limb_bits
            value = below + term.at(plan.sum_time).shift_left(term.shift - shift)
            limb = register(m, value[: maximum.bit_length()], f"limb{index}")
            limbs.append(Term.of(m, limb, maximum, shift, plan.limb_time(index), f"limb{index}"))
            if index < len(plan.edges):
                first = plan.first_accumulator >> shift & (1 << plan.step_bits) - 1
                below = Signal(len(limb), name=f"accumulator{index}", reset_less=True)
                m.d.sync += below.eq(Mux(restarts, first, value))
                most_below = maximum
        return limbs

    def _term(self, limbs: list[Term], part: Part) -> Term:
        limb = replace(limbs[min(part.limb, len(limbs) - 1)], shift=0)
        term = limb.between(part.bits.start, part.bits.stop)
        return replace(term, shift=part.shift, time=self._plan.limb_time(part.limb))

    def _join(self, m: Module, columns: list[Term]) -> Value:
        """Give each column the carries of the one below, and c times those past 2^k."""
        plan, element = self._plan, self._plan.element
        tops = [*plan.edges[1:], element.field.bits]
        *carries, overflow = (
            column.between(top) for column, top in zip(columns, tops, strict=True)
        )
        for factor, shift in element.field.fold:
            maximum, time = factor * overflow.maximum, overflow.time
            places = (n for n in range(factor.bit_length()) if factor >> n & 1)
            scaled = sum((overflow.at(time).shift_left(n) for n in places), Const(0, 0))
            scaled = register(m, scaled[: maximum.bit_length()], "scaled")
            carries.append(Term.of(m, scaled, maximum, shift, time + 1, "scaled"))
        masks = [(1 << len(term.bits)) - 1 << term.shift for term in carries]
        assert reduce(or_, masks) == sum(masks) <= element.limit - (1 << element.field.bits)

        def joined(terms: list[Term]) -> Value:
            placed = (term.at(plan.folded_time).shift_left(term.shift) for term in terms)
            return reduce(or_, placed, Const(0, element.bits))

        own = [column.between(0, top) for column, top in zip(columns, tops, strict=True)]
        a, b = joined(own), joined(carries)
        sums = [a[span] + b[span] for span in plan.columns]
        return Cat([each[:-1] for each in sums], Const(0, 1), [each[-1] for each in sums[:-1]])
