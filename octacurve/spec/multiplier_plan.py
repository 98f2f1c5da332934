"""The multiplier's bounds and timing, worked out on integers before any logic is built."""

from bisect import bisect
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise

from .field import ElementFormat

DIGIT_BITS = 3
RADIX = 1 << DIGIT_BITS
FILL_CYCLES = RADIX + 1  # 0 * Y to 8 * Y
SMALL_BITS = 22  # a short product takes any factor of this length
LONGEST_CHAIN = 44  # six ECP5 tiles; a seventh puts the next segment's carry too far away
FIRST_CHAIN = 52  # has no carry to wait for, so it takes bits off the last, which has the overflow
MOST_SEGMENTS = 9  # each adds a cycle of latency, so a long field stretches its chains instead
X_DELAY = 1  # Y comes first, because its table takes longer than X's digits
TERMS_PER_STAGE = 3  # of the narrow product by c


def tree_split(leaves: int) -> int:
    """How many of the leaves go under the first branch of an adder tree."""
    return 1 << (leaves - 1).bit_length() - 1


def tree_depths(leaves: int) -> list[int]:
    if leaves == 1:
        return [0]
    first = tree_split(leaves)
    return [depth + 1 for depth in tree_depths(first) + tree_depths(leaves - first)]


def scaling_stages(factor: int) -> int:
    return next(n for n in count(1) if TERMS_PER_STAGE**n >= factor.bit_count())


@dataclass(frozen=True)
class Plan:
    """A step takes `digits` digits of X. Times count from the cycle of Y's first word,
    and are those of the first step and the lowest segment."""

    element: ElementFormat
    digits: int

    def __post_init__(self) -> None:
        if not 1 <= self.digits <= self.element.word_bits // (2 * DIGIT_BITS):
            raise ValueError(
                f"{self.digits} digits a clock don't suit {self.element.word_bits}-bit words:"
                " a step takes at least one digit and at most half a word."
            )
        room = self.element.limit - (1 << self.element.field.bits)
        if self.tail_maximum >= room or self.short_steps > self.steps:
            raise ValueError(
                f"{self.digits} digits a clock are too many for a {self.element.field.bits}-bit"
                " field: the product would end before the fold has come round."
            )

    @cached_property
    def edges(self) -> tuple[int, ...]:
        """Where the segments of the wide sums begin. None may need a word of Y before it comes."""
        k = self.element.field.bits
        chain = max(LONGEST_CHAIN, (k - FIRST_CHAIN) // (MOST_SEGMENTS - 1) + 1)
        first, others = (min(bits, self.element.word_bits) for bits in (FIRST_CHAIN, chain))
        return (0, *range(first, k + 1, others))

    @property
    def word_bits(self) -> int:
        return self.element.word_bits

    @property
    def segments(self) -> int:
        return len(self.edges)

    @property
    def step_bits(self) -> int:
        return DIGIT_BITS * self.digits

    @cached_property
    def steps(self) -> int:
        """Enough for any weakly reduced X, given that its top digit may be 8."""
        limit = self.element.limit
        return next(n for n in count(1) if limit <= (RADIX + 1) << n * self.step_bits - DIGIT_BITS)

    @cached_property
    def short_steps(self) -> int:
        """The fewest steps after which every stage is free for the next product."""
        return max(
            -(-SMALL_BITS // self.step_bits),
            FILL_CYCLES,
            RADIX + self.segments - self.element.words + 1,  # Y outlasts its table's fill
            self.element.words,
            self.lag + 1,  # the tail is cleared between products
            self.fold_time + 1 - self.sum_time,  # the shadow is read before it is overwritten
            self.digits_time - 1,  # the bank to read is noted before the next start
            max(self.read_times) - 2,  # a bank is read before it is filled again
        )

    @property
    def starts_below_top_word(self) -> bool:
        """Whether the first step's digits begin in the word below X's top one."""
        return (self.steps - 1) * self.step_bits < self.element.top_word_shift

    @property
    def window_stages(self) -> list[range]:
        """The bits of the digits' offset in their word that each pipeline stage acts on."""
        stop = self.element.word_bits.bit_length() - 1
        starts = [*range(stop - 2, 1, -2), 0]
        return [range(start, end) for end, start in pairwise([stop, *starts])]

    @property
    def digits_time(self) -> int:
        return X_DELAY + self.element.words + 1 + len(self.window_stages)

    def period(self, *, short: bool) -> int:
        """The least distance from one start to the next."""
        return self.short_steps if short else self.steps

    def latency(self, *, short: bool) -> int:
        """The time of the product's first word."""
        return self.fold_time + (self.short_steps if short else self.steps) + 2

    @cached_property
    def sum_time(self) -> int:
        """When the accumulator adds the rows: as soon as the digits and the table allow."""
        table_ready = [FILL_CYCLES] * (self.digits - 1) + [FILL_CYCLES + 1]
        depths = tree_depths(self.digits + 1)
        return max(max(self.digits_time, t) + 1 + depths[row] for row, t in enumerate(table_ready))

    @property
    def read_times(self) -> list[int]:
        """When each row is read. Rows nearer the root of the tree are read later, not delayed."""
        return [self.sum_time - 1 - depth for depth in tree_depths(self.digits + 1)[:-1]]

    @cached_property
    def fold_time(self) -> int:
        """When c times the step's overflow is ready."""
        stages = max(scaling_stages(factor) for factor, _ in self.element.field.fold)
        return self.sum_time + self.segments + stages

    @property
    def fold_entry_time(self) -> int:
        return self.sum_time - tree_depths(self.digits + 1)[-1]

    @cached_property
    def lag(self) -> int:
        """An overflow re-enters this many steps later, and that many steps further left."""

        def in_time(lag: int) -> bool:
            segment = bisect(self.edges, lag * self.step_bits) - 1
            return self.fold_entry_time + lag + segment > self.fold_time

        return next(filter(in_time, count(1)))

    @property
    def overflow_maximum(self) -> int:
        """Bounds the bits from 2^k up of: accumulator << step_bits, rows, and a fold below 2^k."""
        k = self.element.field.bits
        step_maximum = ((RADIX + 1) << self.step_bits - DIGIT_BITS) - 1
        return ((1 << k + self.step_bits) + step_maximum * self.element.limit + (1 << k)) >> k

    @property
    def tail_weight(self) -> int:
        """The sum of the weights of the last `lag` steps."""
        return sum(1 << step * self.step_bits for step in range(self.lag))

    @property
    def tail_maximum(self) -> int:
        """Bounds the tail, and also a fold at the place where it re-enters."""
        return self.element.field.c * self.overflow_maximum << self.lag * self.step_bits
