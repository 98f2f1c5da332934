"""The modular add/sub unit for whole elements."""

from collections.abc import Iterator
from functools import reduce
from itertools import groupby
from operator import or_
from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, Shape, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import Out

from octacurve.spec.wide_plan import WidePlan

from ..lib.pipeline import Taps, add_with_carry, register
from ..lib.unit import ANNOUNCE_LEAD, result_port, unit_port
from ..machine import WIDE_PLAIN_LATENCY, WIDE_SUM_LATENCY


class WideAddSub(wiring.Component):
    """Computes a + b or a - b as `AddSub` does, but may start in every cycle.

    `start` takes all the inputs. A modular result comes WIDE_SUM_LATENCY cycles later, with carries
    pending. A plain one has none, and leaves by `plain` after WIDE_PLAIN_LATENCY cycles.

    Each column makes two sums, and each sum takes in one operand's pending carry. The first sum's
    own carry joins the second sum of the next column, where the correction leaves bit 0 free.
    """

    def __init__(self, plan: WidePlan, tag_bits: int) -> None:
        self._plan = plan
        plain = {"plain": Out(result_port(plan.word_bits, tag_bits))}
        super().__init__(dict(unit_port(plan.word_bits, tag_bits).members) | plain)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        plan, (subtract, plain) = self._plan, self.mode
        modular, tag = Taps(m, self.start & ~plain, "modular"), Taps(m, self.tag, "tag")
        correction = self._correction(m, subtract, plain)
        a_carries, b_carries = (operand[plan.element.bits :] for operand in (self.a, self.b))
        columns, pending, from_below = [], [Const(0, 1)], Const(0, 1)
        for index, span in enumerate(plan.columns):
            carry = (a_carries if index else b_carries)[index]  # b's first is set by inverting it
            first = register(m, add_with_carry(self.a[span], self.b[span], carry), f"raw{index}")
            carry = register(m, b_carries[index], f"b_carry{index}")
            second = add_with_carry(first[:-1], correction[span] | from_below, carry)
            columns.append(second[:-1])
            pending.append(second[-1])
            from_below = first[-1]
        total = Cat(columns, pending[:-1])

        idle = register(m, ~modular[0], "idle")
        m.d.comb += [
            self.announce.eq(modular[WIDE_SUM_LATENCY - ANNOUNCE_LEAD]),
            self.result_tag.eq(tag[WIDE_SUM_LATENCY - ANNOUNCE_LEAD]),
            self.result.eq(register(m, total, "result", clear=idle)),
        ]
        plains = Taps(m, self.start & plain, "plains")
        exact = self._resolve(m, register(m, total, "unresolved"))
        idle = register(m, ~plains[WIDE_PLAIN_LATENCY - 2], "plain_idle")
        m.d.comb += [
            self.plain.announce.eq(plains[WIDE_PLAIN_LATENCY - ANNOUNCE_LEAD]),
            self.plain.result_tag.eq(tag[WIDE_PLAIN_LATENCY - ANNOUNCE_LEAD]),
            self.plain.result.eq(register(m, exact, "exact", clear=idle)),
        ]
        return m

    def _correction(self, m: Module, subtract: Value, plain: Value) -> Value:
        """Return -quotient * p, less the carries that inverting b has made pending."""
        plan, element = self._plan, self._plan.element
        shift = element.estimate_shift - 2
        estimates = range((-element.limit >> shift) - 1, (2 * element.limit >> shift) + 1)
        width = Shape.cast(estimates).width
        a_top, b_top = (operand[shift : element.bits][:width] for operand in (self.a, self.b))
        estimate = (a_top + b_top)[:width]

        def changes(subtracts: bool, usual: int) -> Iterator[Value]:
            """A difference keeps a margin, so that its top column is not negative."""

            def quotient(top: int) -> int:
                exact = (top - subtracts << shift) // element.field.p
                return min(exact, 0) if subtracts else max(exact, 0)

            for times, tops in groupby(estimates, quotient):
                (value,) = element.split(usual - times * element.field.p)
                assert not any(value >> edge & 1 for edge in plan.edges[1:])
                unsigned = (
                    (top + (subtracts << len(b_top))) % (1 << len(estimate)) for top in tops
                )
                chosen = estimate.matches(*unsigned) & (subtract == subtracts) & ~plain
                yield Mux(chosen, *element.split(value ^ usual), 0)

        (inverted,) = element.split(-sum(1 << edge for edge in plan.edges))
        change = reduce(or_, [*changes(False, 0), *changes(True, inverted)])
        return register(m, Mux(subtract, inverted, 0) ^ change, "correction")

    def _resolve(self, m: Module, number: Value) -> Value:
        """Return the integer, two cycles later. Each column takes its pending carry, and notes if
        it then gives one or would pass one on. All find their carries at once, and take those."""
        plan = self._plan
        columns, incoming = [], Const(0, 1)
        for index, (span, pending) in enumerate(
            zip(plan.columns, number[plan.element.bits :], strict=True)
        ):
            own = register(m, number[span] + pending, f"own{index}")
            passes = register(m, (number[span] ^ pending).all(), f"passes{index}")
            taken = register(m, incoming, f"incoming{index}")
            columns.append((register(m, own[:-1], f"waiting{index}") + taken)[:-1])
            incoming = own[-1] | passes & incoming
        return Cat(columns)
