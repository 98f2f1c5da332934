"""Bounded numbers in a pipeline, and trees of their sums."""

from collections.abc import Sequence
from dataclasses import dataclass

from amaranth.hdl import Cat, Const, Module, Value

from octacurve.spec.wide_plan import sum_earliest_first

from ..lib.pipeline import Taps, add_with_carry


@dataclass(frozen=True)
class Term:
    """The `bits` of `source`, at most `maximum`, times 2^shift. `source[0]` has them at `time`."""

    source: Taps
    bits: range
    maximum: int
    shift: int
    time: int

    @classmethod
    def of(cls, m: Module, value: Value, maximum: int, shift: int, time: int, name: str) -> "Term":
        return cls(Taps(m, value, name), range(maximum.bit_length()), maximum, shift, time)

    def at(self, time: int) -> Value:
        return self.source[time - self.time][self.bits.start : self.bits.stop]

    def between(self, start: int, stop: int | None = None) -> "Term":
        """The part from 2^start up to 2^stop. It may be empty."""
        low = max(start - self.shift, 0)
        bits = self.bits[low : None if stop is None else max(stop - self.shift, 0)]
        maximum = min(self.maximum >> low, (1 << len(bits)) - 1)
        return Term(self.source, bits, maximum, self.shift + low, self.time)


def total(m: Module, terms: Sequence[Term], name: str, per_cycle: int = 1) -> Term:
    """Sum the terms that are not empty, with so many additions in a row between registers."""

    def add(one: tuple[int, Term], other: tuple[int, Term]) -> tuple[int, Term]:
        level = max(one[0], other[0])
        low, high = sorted((one[1], other[1]), key=lambda term: term.shift)
        time, gap = level // per_cycle, high.shift - low.shift
        maximum = low.maximum + (high.maximum << gap)
        below = Cat(low.at(time), Const(0, gap))[:gap]
        # Spelt as plain sums, two in a row would become a carry-save tree of twice the size.
        above = add_with_carry(low.at(time)[gap:], high.at(time), Const(0, 1))
        value = Cat(below, above)[: maximum.bit_length()]
        return level + 1, Term.of(m, value, maximum, low.shift, time, name)

    leaves = [(term.time * per_cycle, term) for term in terms if term.bits]
    level, root = sum_earliest_first(leaves, lambda leaf: leaf[0], add)
    time = -(-level // per_cycle)
    return Term.of(m, root.at(time), root.maximum, root.shift, time, name)
