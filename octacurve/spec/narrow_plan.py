"""The narrow multiplier's bounds and timing, worked out on integers before any logic is built."""

from dataclasses import dataclass

from .field import ElementFormat
from .multiplier_plan import DIGIT_BITS, SMALL_BITS, X_DELAY

# In cycles after a word of Y has been on the port
FEEDBACK_TIME = 2  # the accumulator's word joins the rows
SUM_TIME = 4  # they have been summed
SCALED_TIME = 7  # if it was the top word, c times the overflow is ready
FOLDED_TIME = 8  # the word has its carry and its fold
RESULT_TIME = FOLDED_TIME + 2


@dataclass(frozen=True)
class NarrowPlan:
    """A *pass* takes `digits` digits of X against Y, a word each cycle. Times count from `start`.

    The multiplier stores neither operand. X_DELAY cycles after `start` it is shown their top words,
    and then all their words, round and round: once to find the first digits, and once a pass.
    """

    element: ElementFormat
    digits: int = 2

    def __post_init__(self) -> None:
        assert FEEDBACK_TIME + self.element.words >= RESULT_TIME, "a word has one pass to go round"

    @property
    def word_bits(self) -> int:
        return self.element.word_bits

    @property
    def step_bits(self) -> int:
        return DIGIT_BITS * self.digits

    def passes(self, *, short: bool) -> int:
        """The first digits may not straddle the top word's edge: no word is shown before it."""
        bits = SMALL_BITS if short else (self.element.limit - 1).bit_length()
        passes = -(-bits // self.step_bits)
        return passes + (0 < passes * self.step_bits - self.element.top_word_shift < self.step_bits)

    @property
    def overflow_shift(self) -> int:
        """Where 2^k is in the top word."""
        return self.element.field.bits - self.element.top_word_shift

    @property
    def overflow_maximum(self) -> int:
        """Bounds the bits from 2^k up of: the accumulator, shifted; the rows; and a carry."""
        element, radix = self.element, 1 << self.step_bits
        rows = (radix - 1) * (element.limit - 1 >> element.top_word_shift)
        return radix + (rows + 2 * radix >> self.overflow_shift)

    def period(self, *, short: bool) -> int:
        """How long the operands are shown, which is the least distance between starts."""
        return 1 + (1 + self.passes(short=short)) * self.element.words

    def latency(self, *, short: bool) -> int:
        """The time of the product's first word."""
        return X_DELAY + self.period(short=short) + RESULT_TIME
