"""The operations of the sequencer, and the program as a graph of them."""

from dataclasses import dataclass, field
from enum import Enum

from amaranth.lib import data

INDEX_BITS = 4
PLANE = 1 << INDEX_BITS  # an index picks within a plane; a swap moves to the next plane
REGISTER_BITS = 6
REGISTERS = 1 << REGISTER_BITS


class Opcode(Enum):
    ADD = 0b0000
    SUBTRACT = 0b0001
    ADD_PLAIN = 0b0010  # integers, without reduction
    SUBTRACT_PLAIN = 0b0011
    MULTIPLY = 0b0100
    MULTIPLY_SHORT = 0b0101  # by a small B
    LOAD = 0b0110  # one 32-bit lane of each word, from the mailbox
    STORE = 0b0111  # the same, to the result
    TEST = 0b1000  # hand one bit of a register to the selector
    END = 0b1001
    JUMP = 0b1010
    CALL = 0b1011
    LOOP = 0b1100  # jump unless the counter is zero, and count down
    SKIP = 0b1101  # jump if the NAF digit is zero: the one branch on data
    RETURN = 0b1110


SUMS = (Opcode.ADD, Opcode.SUBTRACT, Opcode.ADD_PLAIN, Opcode.SUBTRACT_PLAIN)
PRODUCTS = (Opcode.MULTIPLY, Opcode.MULTIPLY_SHORT)


class Use(Enum):
    """How the selector's flag acts on an operand. Operand A knows only the first three."""

    DIRECT = 0
    SWAPPED = 1  # its twin in the next plane, if the flag is set
    MASKED = 2  # zero unless the flag is set; as operand A, always zero
    SIGNED = 3  # negated unless the flag is set


CUT = Use.SIGNED  # operand A is never negated, so there this code keeps its low bits alone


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


EVERY_REGISTER = Storage(tuple(range(REGISTERS)))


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


def word_layout(b_bits: int, wait_bits: int) -> data.StructLayout:
    """One word of the state table.

    A product's `indexed` applies the selector's index to B, and a sum's the counter to its
    destination; elsewhere it is `counted`. A jump's target fills `destination` and `a`, and an
    END's signature `a` and `b`.
    """
    return data.StructLayout(
        {
            "opcode": Opcode,
            "destination": REGISTER_BITS,
            "a": REGISTER_BITS,
            "b": b_bits,
            "a_use": Use,
            "b_use": Use,
            "indexed": 1,
            "wait": wait_bits,
        }
    )
