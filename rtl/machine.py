"""The engine's sizes and timings. The compiler plans by them, and the hardware is built to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from octacurve.spec.build import Build
from octacurve.spec.curves import CURVE25519
from octacurve.spec.divsteps import steps_to_invert
from octacurve.spec.field import ElementFormat
from octacurve.spec.multiplier_plan import X_DELAY, Plan
from octacurve.spec.narrow_plan import NarrowPlan
from octacurve.spec.regmap import Subset
from octacurve.spec.wide_plan import WidePlan

RAM_LATENCY = 2  # a block RAM, and the register after it
SERIAL_SUM_LATENCY = 3
WIDE_SUM_LATENCY, WIDE_PLAIN_LATENCY = 2, 5
DIVSTEP_WORD_BITS = 64
INVERTER_HOPS = 2  # registers on the way to a shared divstep unit, and as many back
TABLE_BANKS = 2  # of the multiplier: one fills while the other is read
NAF_WIDTH = 5
INDEX_BITS = 4
PLANE = 1 << INDEX_BITS  # an index picks a register within a plane; a swap moves to the next plane


def divstep_words(element: ElementFormat) -> int:
    """The cycles of one divstep."""
    return element.bits // DIVSTEP_WORD_BITS


def inverse_latency(element: ElementFormat) -> int:
    """A whole element takes a pass more, to be cut into words and put together again."""
    return (steps_to_invert(element.field) + (element.words == 1)) * divstep_words(element) + 3


@dataclass(frozen=True)
class Machine:
    """Times count cycles from the one in which an instruction is issued.

    `rom_words` is the program's budget: each 1,024 words of 36 bits fill two of an ECP5's RAMs. A
    machine that `forwards` hands a unit's result to an operand that is due in that very cycle. One
    that `shares_divsteps` waits for its turn at that unit, and for `drain_cycles` at the least.
    """

    plan: NarrowPlan | Plan | WidePlan
    registers: int = 4 * PLANE
    rom_words: int = 1024
    forwards: bool = False
    has_divsteps: bool = False
    shares_divsteps: bool = False

    def __post_init__(self) -> None:
        if self.registers < 2 * PLANE or self.registers.bit_count() != 1:
            raise ValueError(f"The registers must be a power of two, from {2 * PLANE} up.")
        if self.rom_words > self.registers**2:
            raise ValueError("A jump's target must fit the fields of two registers.")

    @classmethod
    def of(cls, build: Build, **sizes: Any) -> "Machine":
        if build.has_only_ladder:
            sizes = {"registers": 2 * PLANE} | sizes
        elif build.with_hash or build.profile.is_wide or build.curve != CURVE25519:
            sizes = {"rom_words": 2048} | sizes
        quick = build.has_shortcuts
        inverts = build.subset is not Subset.VERIFY
        if build.is_stream and not build.profile.is_wide:  # wide ones would queue for it
            sizes = {"shares_divsteps": quick and inverts} | sizes
        return cls(build.plan, forwards=quick, has_divsteps=quick and inverts, **sizes)

    @property
    def element(self) -> ElementFormat:
        return self.plan.element

    @property
    def is_wide(self) -> bool:
        """Whether an element is one word, so that an instruction can follow in the next cycle."""
        return self.element.words == 1

    @property
    def is_narrow(self) -> bool:
        """Whether a product reads its operands again and again, and so holds the sequencer."""
        return isinstance(self.plan, NarrowPlan)

    @property
    def register_bits(self) -> int:
        return (self.registers - 1).bit_length()

    fetch_cycles = 1 + RAM_LATENCY + 1  # the address, the ROM and the instruction's register
    addressed = 1  # the operands' addresses go out
    load_write = addressed + RAM_LATENCY  # the mailbox's first word passes the write port
    operands_ready = addressed + RAM_LATENCY + 1  # zeroed or inverted, if need be
    inverse_start = operands_ready - 1
    forwarding_saves = RAM_LATENCY + 1

    @property
    def product_start(self) -> int:
        return self.operands_ready - (0 if self.is_wide else X_DELAY)

    @property
    def write_delay(self) -> int:
        """A wide word takes a cycle to reach the RAMs, and can be forwarded in that one too."""
        return int(self.is_wide)

    @property
    def least_cycles(self) -> int:
        """Of an instruction that does not steer the sequencer."""
        return 1 if self.is_wide else self.fetch_cycles

    @property
    def store_write(self) -> int:
        """A wide word takes a cycle more to be narrowed to a lane."""
        return self.operands_ready + self.is_wide

    @property
    def bit_tested(self) -> int:
        """Its byte has been picked, and then the bit."""
        return self.store_write + 2

    @property
    def test_done(self) -> int:
        return self.bit_tested + 1

    @property
    def sum_latency(self) -> int:
        """A serial sum is forwarded a cycle late: sooner, it would still hold the read ports."""
        return WIDE_SUM_LATENCY if self.is_wide else SERIAL_SUM_LATENCY + self.forwards

    def sum_write(self, *, plain: bool) -> int:
        latency = WIDE_PLAIN_LATENCY if plain and self.is_wide else self.sum_latency
        return self.operands_ready + latency

    @property
    def inverse_write(self) -> int:
        trip = 2 * INVERTER_HOPS * self.shares_divsteps
        return self.inverse_start + inverse_latency(self.element) + 1 + trip

    @property
    def drain_cycles(self) -> int:
        """After a pause this long, no earlier instruction can meet a later one."""
        return self.product_write(short=False) + self.element.words + RAM_LATENCY

    def product_write(self, *, short: bool) -> int:
        return self.product_start + self.plan.latency(short=short)

    @cached_property
    def lengths(self) -> Sequence[int]:
        """The cycles that an instruction can last. Its `wait` picks one.

        A narrow product is so long that a count would widen the ROM. So there, an instruction
        lasts until the next can be issued, or else until its result has been written.
        """
        if not self.is_narrow:
            return range(1, 1 << 16)
        words = self.element.words
        lengths = {self.fetch_cycles, words, words + 1, self.sum_write(plain=False) + words - 1}
        for short in (True, False):
            lengths |= {self.plan.period(short=short), self.product_write(short=short) + words}
        return sorted(lengths)
