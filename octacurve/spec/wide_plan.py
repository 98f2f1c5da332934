"""The wide multiplier's bounds and timing, worked out on integers before any logic is built."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeVar

from .field import ElementFormat
from .multiplier_plan import DIGIT_BITS, RADIX

ROWS_TIME = 2  # X's digits have been recoded, and have picked their shifts of Y
TREE_LEVELS = 2  # in a cycle: the wires across the chip leave time for a second addition
MOST_OVERHANG = 14  # bits of a term that may stay in the column below theirs

Term = TypeVar("Term")


def sum_earliest_first(
    terms: Sequence[Term], time: Callable[[Term], int], add: Callable[[Term, Term], Term]
) -> Term:
    """The quickest tree of two-input sums. Among terms of one time, neighbours meet."""
    waiting = list(terms)
    while len(waiting) > 1:
        first, second, *waiting = sorted(waiting, key=time)
        waiting.append(add(first, second))
    return waiting[0]


class Part(NamedTuple):
    """The `bits` of one limb of the double-length product, which count from 2^shift."""

    limb: int
    bits: range
    shift: int


@dataclass(frozen=True)
class WidePlan:
    """A step takes `digits` digits of X. Sums are cut into *columns* as wide as a step, and a
    column keeps its carries as extra top bits, which makes it a *limb*. Times count from `start`.

    Between the units, an element's integer is followed by a *pending* carry for each column, which
    counts as one more at the column's foot. So no carry has to cross the whole width in a hurry.
    """

    element: ElementFormat
    digits: int

    def __post_init__(self) -> None:
        assert self.element.limit <= (RADIX + 1) << self.steps * self.step_bits - DIGIT_BITS

    @property
    def step_bits(self) -> int:
        return DIGIT_BITS * self.digits

    @property
    def steps(self) -> int:
        """One for each column of X, whose top digit may be 8."""
        return len(self.edges)

    @property
    def edges(self) -> range:
        """Where an element's columns begin."""
        return range(0, self.element.field.bits, self.step_bits)

    @property
    def columns(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise([*self.edges, self.element.bits])]

    @property
    def word_bits(self) -> int:
        return self.element.bits + len(self.edges)

    @property
    def row_bits(self) -> int:
        """Twice Y is below 2^row_bits."""
        return (2 * self.element.limit).bit_length()

    @property
    def first_accumulator(self) -> int:
        """Each digit's row carries 2^row_bits, to keep it positive. This cancels them mod p."""
        field, digits = self.element.field, self.steps * self.digits
        excess = sum(RADIX**digit << self.row_bits for digit in range(digits))
        return field.divide(-excess, RADIX**digits)

    @property
    def sum_time(self) -> int:
        """When the first step's rows, two for each digit and a late one, have been summed."""
        return ROWS_TIME + -(-(2 * self.digits + 3).bit_length() // TREE_LEVELS)

    @property
    def limb_bits(self) -> int:
        """A limb has summed a column of each row of each step, and of the first accumulator."""
        return self.step_bits + ((2 * self.digits + 2) * self.steps).bit_length()

    def limb_time(self, limb: int) -> int:
        """The accumulator keeps the low limbs to the end. A high one leaves it with each step."""
        return self.sum_time + self.steps - max(limb - self.steps, 0)

    @cached_property
    def folded(self) -> list[list[Part]]:
        """For each column, the parts that it must sum for the product mod p."""
        columns: list[list[Part]] = [[] for _ in self.edges]
        for limb in range(2 * self.steps):
            for part in self._fold(Part(limb, range(self.limb_bits), limb * self.step_bits)):
                columns[bisect(self.edges, part.shift) - 1].append(part)
        return columns

    def _fold(self, part: Part) -> Iterator[Part]:
        (limb, bits, shift), field = part, self.element.field
        if shift >= field.bits:
            for place in range(field.c.bit_length()):
                if field.c >> place & 1:
                    yield from self._fold(Part(limb, bits, shift - field.bits + place))
            return
        room = min(self.step_bits - shift % self.step_bits, field.bits - shift)
        if len(bits) <= room + MOST_OVERHANG:
            yield part
        else:
            yield Part(limb, bits[:room], shift)
            yield from self._fold(Part(limb, bits[room:], shift + room))

    @cached_property
    def folded_time(self) -> int:
        """When the columns' sums are ready, and c times what the top one has from 2^k up."""
        *lower, top = (
            sum_earliest_first(
                [self.limb_time(part.limb) for part in parts], int, lambda a, b: max(a, b) + 1
            )
            for parts in self.folded
        )
        return max(*lower, top + 1)

    def period(self, *, short: bool) -> int:
        """The least distance from one start to the next. A short product is no quicker."""
        return self.steps

    def latency(self, *, short: bool) -> int:
        return self.folded_time + 1
