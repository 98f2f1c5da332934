"""Wide integers whose segments run one cycle apart.

Segment j of a skewed number is valid j cycles after segment 0. A carry then has a whole cycle to
reach the next segment, so sums are exact, need no redundant form, and have short carry chains.
A control signal comes as `Taps`, whose tap j serves segment j.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value

from ..lib.pipeline import Taps, add_with_carry, register


@dataclass(frozen=True)
class Skewed:
    """A multiple of 2^zeros, at most `maximum`. Segments above the maximum are empty."""

    segments: list[Value]
    maximum: int
    zeros: int = 0


@dataclass(frozen=True)
class Skew:
    """Builds skewed numbers whose segments begin at `edges`; the last has all the other bits."""

    m: Module
    edges: Sequence[int]

    def spans(self, maximum: int) -> list[range]:
        """The bit positions that each segment of a number up to `maximum` holds."""
        width = maximum.bit_length()
        edges = [min(edge, width) for edge in self.edges]
        return [range(start, stop) for start, stop in pairwise([*edges, width])]

    def place(self, terms: list[tuple[Taps, int]], maximum: int, delay: int) -> Skewed:
        """Skew plain values, each at its own shift. Segment 0 comes `delay` cycles after them."""
        segments: list[Value] = []
        for index, span in enumerate(self.spans(maximum)):
            bits: list[Value] = [Const(0, 1)] * len(span)
            for taps, shift in terms:
                for bit in range(max(shift, span.start), min(shift + len(taps[0]), span.stop)):
                    bits[bit - span.start] = taps[delay + index][bit - shift]
            segments.append(Cat(bits))
        return Skewed(segments, maximum, min(shift for _, shift in terms))

    def shift_left(self, number: Skewed, amount: int, name: str) -> Skewed:
        """Multiply by 2^amount, less than a segment. Bits that change segment wait a cycle."""
        segments: list[Value] = []
        spill: Value = Const(0, amount)
        for index, span in enumerate(self.spans(number.maximum << amount)):
            shifted = Cat(spill, number.segments[index])
            segments.append(shifted[: len(span)])
            spill = register(self.m, shifted[len(span) :], f"{name}_spill{index}")
        return Skewed(segments, number.maximum << amount, number.zeros + amount)

    def add(
        self, a: Skewed, b: Skewed, name: str, maximum: int | None = None, clear: Taps | None = None
    ) -> Skewed:
        """Return a + b in the same cycles. Give `maximum` if a tighter bound is known.

        Give `clear` if the sum's register has one: a carry that shares it can share its tile.
        """
        maximum = maximum or a.maximum + b.maximum
        overlap = max(a.zeros, b.zeros)
        segments: list[Value] = []
        carry: Value = Const(0, 1)
        for index, span in enumerate(self.spans(maximum)):
            left, right = a.segments[index], b.segments[index]
            alone = min(max(overlap - span.start, 0), len(span))
            total = Cat(
                (left | right | Const(0, alone))[:alone],
                add_with_carry(left[alone:], right[alone:], carry),
                Const(0, len(span)),
            )
            segments.append(total[: len(span)])
            if alone < len(span):
                cleared = clear[index] if clear else 0
                carry = register(self.m, total[len(span)], f"{name}_carry{index}", clear=cleared)
        return Skewed(segments, maximum, min(a.zeros, b.zeros))

    def register(self, number: Skewed, name: str) -> Skewed:
        """Return `number` one cycle later."""
        segments = [register(self.m, each, f"{name}{n}") for n, each in enumerate(number.segments)]
        return Skewed(segments, number.maximum, number.zeros)

    def recurrence(
        self, step: Callable[[Skewed], Skewed], maximum: int, clear: Taps, name: str
    ) -> Skewed:
        """Build state <- step(state), cut to the width of `maximum`. Return the state."""
        state = [
            Signal(len(span), name=f"{name}{index}", reset_less=True)
            for index, span in enumerate(self.spans(maximum))
            if span
        ]
        current = Skewed([*state, *[Const(0, 0)] * (len(self.edges) - len(state))], maximum)
        following = step(current)
        for index, segment in enumerate(state):
            self.m.d.sync += segment.eq(Mux(clear[index], 0, following.segments[index]))
        return current
