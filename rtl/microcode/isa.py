"""The operations of the sequencer, and the program as a graph of them."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from amaranth.hdl import Cat, Value
from amaranth.lib import data

from ..machine import PLANE, Machine

OPCODE_BITS = 4


class Use(Enum):
    """How the selector's flag acts on an operand. Operand A knows only the first three."""

    DIRECT = 0
    SWAPPED = 1  # its twin in the next plane, if the flag is set
    MASKED = 2  # zero unless the flag is set; as operand A, always zero
    SIGNED = 3  # negated unless the flag is set


CUT = Use.SIGNED  # operand A is never negated, so there this code keeps its low bits alone


class Unit(Enum):
    ADDSUB = auto()
    MULTIPLIER = auto()
    DIVSTEPS = auto()
    MAILBOX = auto()
    SELECTOR = auto()
    SEQUENCER = auto()


CONTROL = 0b1111


class Opcode(Enum):
    """The table of instructions. A unit takes the low bits of a `code` as its mode.

    The sequencer's own instructions share one code. They have no operands, so the fields of the
    `uses` tell them apart, with values that leave the secret flag out of it.
    """

    def __init__(self, code: int, unit: Unit, *uses: Use) -> None:
        self.code, self.unit, self.uses = code, unit, uses

    ADD = 0b0000, Unit.ADDSUB
    SUBTRACT = 0b0001, Unit.ADDSUB
    ADD_PLAIN = 0b0010, Unit.ADDSUB  # integers, without reduction
    SUBTRACT_PLAIN = 0b0011, Unit.ADDSUB
    MULTIPLY = 0b0100, Unit.MULTIPLIER
    MULTIPLY_SHORT = 0b0101, Unit.MULTIPLIER  # by a small B
    LOAD = 0b0110, Unit.MAILBOX  # one 32-bit lane of each word
    STORE = 0b0111, Unit.MAILBOX  # the same, to the result
    TEST = 0b1000, Unit.SELECTOR  # hand it one bit of a register
    INVERT = 0b1001, Unit.DIVSTEPS  # takes half of A, and gives plus or minus its inverse, signed

    JUMP = CONTROL, Unit.SEQUENCER, Use.DIRECT, Use.DIRECT
    CALL = CONTROL, Unit.SEQUENCER, Use.DIRECT, Use.SIGNED
    RETURN = CONTROL, Unit.SEQUENCER, CUT, Use.DIRECT
    # Jump unless the counter is zero, and count down.
    LOOP = CONTROL, Unit.SEQUENCER, Use.MASKED, Use.DIRECT
    # Jump if the NAF digit is zero: the one branch on data.
    SKIP = CONTROL, Unit.SEQUENCER, Use.MASKED, Use.SIGNED
    END = CONTROL, Unit.SEQUENCER, CUT, Use.SIGNED


SUMS = tuple(opcode for opcode in Opcode if opcode.unit is Unit.ADDSUB)
PLAIN_SUMS = (Opcode.ADD_PLAIN, Opcode.SUBTRACT_PLAIN)
PRODUCTS = tuple(opcode for opcode in Opcode if opcode.unit is Unit.MULTIPLIER)


def previewing(machine: Machine) -> tuple[Opcode, ...]:
    """The instructions that read their operands' top words before the others."""
    return SUMS + PRODUCTS * machine.is_narrow


def is_one_of(word: Any, *opcodes: Opcode) -> Value:
    """Decode a view of `word_layout`, in hardware. All of `opcodes` have `uses`, or none has."""
    has_code = word.opcode.matches(*{each.code for each in opcodes})
    return has_code & has_uses_of(word, *opcodes) if opcodes[0].uses else has_code


def has_uses_of(word: Any, *opcodes: Opcode) -> Value:
    """Tell the sequencer's own instructions apart."""
    kinds = (a.value | b.value << 2 for a, b in (each.uses for each in opcodes))
    return Cat(word.a_use, word.b_use).matches(*kinds)


class Test(Enum):
    """What the selector does with a bit."""

    FLAG = 0  # flag <- bit, index <- 0
    TOGGLE = 1  # flag <- flag ^ bit
    INDEX = 2  # index <- index << 1 | flag ^ bit
    NAF = 3  # flag, index <- the next digit of the non-adjacent form
    REQUIRE_CLEAR = 4  # otherwise the command fails when it ends
    REQUIRE_SET = 5
    REQUIRE_RANDOM = 6  # a set bit says that a random operand is zero
    REQUIRE_SOUND = 7  # a clear bit says that the computation went wrong


@dataclass(eq=False)
class Storage:
    """Elements that stand at fixed offsets from each other: registers, or constants in ROM."""

    offsets: tuple[int, ...] = (0,)
    constants: tuple[int, ...] | None = None
    is_every_register: bool = False  # whatever else they are used for


@dataclass(frozen=True)
class Operand:
    storage: Storage
    offset: int = 0
    use: Use = Use.DIRECT
    indexed: bool = False

    def reach(self) -> set[int]:
        """The offsets that the flag and the index can turn this one into."""
        free = (PLANE if self.use is Use.SWAPPED else 0) | (PLANE - 1 if self.indexed else 0)
        return {offset for offset in self.storage.offsets if not (offset ^ self.offset) & ~free}


@dataclass(eq=False)
class Instruction:
    """`number` is a bit position, or a value for the counter; `code` is a test, a mailbox slot or
    an outcome. With `counted`, a test adds the counter to its position, and a jump or a call sets
    the counter. With `cut`, a sum takes only so many low bits of operand A. `cycles` is the
    distance to the next instruction."""

    opcode: Opcode
    destination: Operand | None = None
    a: Operand | None = None
    b: Operand | None = None
    number: int = 0
    code: int = 0
    counted: bool = False
    cut: int = 0
    target: "Block | None" = None
    cycles: int = 0

    def sources(self) -> list[Operand]:
        return [operand for operand in (self.a, self.b) if operand]

    def overwrites_all(self) -> bool:
        """Whether the destination's old value is dead. A load of a higher lane keeps the lower."""
        return self.opcode is not Opcode.LOAD or self.number == 0

    def check(self) -> None:
        """Refuse operands that the datapath has no wires for."""
        a, b, destination, is_sum = self.a, self.b, self.destination, self.opcode in SUMS
        faults = {
            "operand A must be a register": a and (a.storage.constants or a.indexed),
            "operand A can only be swapped": a and a.use in (Use.MASKED, Use.SIGNED),
            "only a sum can negate": b and b.use is Use.SIGNED and not is_sum,
            "only a product can index B": b and b.indexed and is_sum,
            "only a sum can index its result": destination and destination.indexed and not is_sum,
        }
        for rule, broken in faults.items():
            if broken:
                raise ValueError(f"A formula can't run as {self.opcode.name}: {rule}.")


@dataclass(eq=False)
class Block:
    """Data operations that may be reordered, then at most one control operation."""

    body: list[Instruction] = field(default_factory=list)
    exit: Instruction | None = None


def word_layout(machine: Machine, b_bits: int, wait_bits: int) -> data.StructLayout:
    """One word of the program ROM.

    A product's `indexed` applies the selector's index to B, and a sum's the counter to its
    destination; elsewhere it is `counted`. A jump's target fills `destination` and `a`, and an
    END's signature `a` and `b`.
    """
    return data.StructLayout(
        {
            "opcode": OPCODE_BITS,
            "destination": machine.register_bits,
            "a": machine.register_bits,
            "b": b_bits,
            "a_use": Use,
            "b_use": Use,
            "indexed": 1,
            "wait": wait_bits,
        }
    )
