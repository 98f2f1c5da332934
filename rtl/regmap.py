"""The register map: the one source of the decoder, the C header, the LiteX CSRs and the manual."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal, Self

from .curves import CURVE25519, CURVES, Curve, EdwardsCurve
from .field import Field

WORD_BITS = 32
ADDRESS_BITS = 9  # of words: the map fills at most 2 KiB
BYTE_ADDRESS_BITS = ADDRESS_BITS + 2
MAP_BYTES = 1 << BYTE_ADDRESS_BITS
OPERAND_SPAN = 16  # words set aside for each operand, whatever the curve needs
OPERAND_WORDS = 8  # for 25519; `RegisterMap` has each build's

IDENTITY = int.from_bytes(b"OCTA", "big")
VERSION_MAJOR, VERSION_MINOR = 1, 0
VERDICT_VALID = 0x5AC3_A53C


class Code(IntEnum):
    """A value of a register field, with the sentence that documents it."""

    description: str

    def __new__(cls, value: int, description: str = "") -> Self:
        member = int.__new__(cls, value)
        member._value_ = value
        member.description = description
        return member


class Command(Code):
    EXCHANGE = 1, "`result` = `scalar` * `point` on the Montgomery curve, clamped as in RFC 7748."
    BASE_MULTIPLY = 2, "`result` = `scalar` * B, encoded. No clamping."
    POINT_MULTIPLY = 3, "`result` = `scalar` * `point`, encoded. No clamping."
    VERIFY = (
        4,
        (
            "Check `signature_s` * B = `signature_r` + `scalar` * `point`. `scalar` is the"
            " challenge mod L, and the time depends on it. Both scalars must be below L, and both"
            " points canonical and not of small order. If the signature is valid, `result` is the"
            f" integer {VERDICT_VALID:#010x}."
        ),
    )
    WIPE = 5, "Erase the operands, the result and every intermediate value."
    PROTECTED_EXCHANGE = 6, "`EXCHANGE`, with the countermeasures that need the random operands."
    PROTECTED_BASE_MULTIPLY = 7, "`BASE_MULTIPLY`, likewise."
    PROTECTED_POINT_MULTIPLY = 8, "`POINT_MULTIPLY`, likewise."


PROTECTED = {
    Command.EXCHANGE: Command.PROTECTED_EXCHANGE,
    Command.BASE_MULTIPLY: Command.PROTECTED_BASE_MULTIPLY,
    Command.POINT_MULTIPLY: Command.PROTECTED_POINT_MULTIPLY,
}


class Outcome(Code):
    OK = 0, "The command succeeded."
    ZERO_RESULT = 1, "`EXCHANGE` gave zero: the point has small order."
    BAD_POINT = 2, "`point` is not the canonical encoding of a point of the curve."
    BAD_SIGNATURE = 3, "The signature is not valid."
    ABORTED = 4, "An abort ended the command."
    FAULT = 5, "The core found a fault in its own work, and has wiped itself."
    NO_RANDOMNESS = 6, "`random_blind` is zero, or `random_scale` is zero mod p."


def _curve_id(curve: Curve) -> tuple[str, tuple[int, str]]:
    if isinstance(curve, EdwardsCurve):
        return f"CURVE{curve.name}", (curve.code, f"{' and '.join(curve.schemes)}.")
    return curve.name.upper(), (curve.code, f"Key exchange alone, mod a {curve.field.bits}-bit p.")


CurveId: type[Code] = Code("CurveId", [*map(_curve_id, CURVES.values())])  # type: ignore[arg-type, assignment]


@dataclass(frozen=True)
class BitField:
    name: str
    offset: int
    width: int
    description: str
    codes: type[Code] | None = None

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.offset

    def extract(self, word: int) -> int:
        return (word & self.mask) >> self.offset


@dataclass(frozen=True)
class Register:
    """`words` consecutive words from byte `offset` on, the least significant first."""

    name: str
    offset: int
    access: Literal["read", "write", "read-write"]
    description: str
    fields: tuple[BitField, ...] = ()
    words: int = 1

    @property
    def address(self) -> int:
        """The word address of the first word."""
        return self.offset // (WORD_BITS // 8)

    def field(self, name: str) -> BitField:
        return {field.name: field for field in self.fields}[name]


ID = Register("id", 0x000, "read", f"Always {IDENTITY:#010x}, `OCTA` in ASCII.")
VERSION = Register(
    "version",
    0x004,
    "read",
    f"Version of this map, {VERSION_MAJOR}.{VERSION_MINOR}.",
    (
        BitField("minor", 0, 16, "Rises when the map grows."),
        BitField("major", 16, 16, "A driver must refuse a major version that it doesn't know."),
    ),
)
CAPABILITIES = Register(
    "capabilities",
    0x008,
    "read",
    "What this build is. Other bits read as zero, and will announce options.",
    (
        BitField("curve", 0, 8, "The curve.", CurveId),
        BitField("digits", 8, 8, "Radix-8 digits that the multiplier takes each clock."),
    ),
)
COMMAND = Register(
    "command",
    0x00C,
    "write",
    "Starts a command, and clears `status` and `ev_pending`. While the core is busy, or for an"
    " unknown code, it only sets a flag in `status`.",
    (BitField("code", 0, 32, "The command.", Command),),
)
ABORT = Register(
    "abort",
    0x010,
    "write",
    "Stops any command, clears `status` and `ev_pending`, and wipes the core, which is busy until"
    " the wipe ends. Always accepted.",
    (BitField("abort", 0, 1, "Write 1."),),
)
STATUS = Register(
    "status",
    0x014,
    "read",
    "The state of the core. Flags stay set until a command or an abort is accepted.",
    (
        BitField("busy", 0, 1, "A command or a wipe is running. Set after reset."),
        BitField("done", 1, 1, "The last command, abort or fault is over; see `outcome`."),
        BitField("busy_write", 2, 1, "A command or operand came while busy, and was ignored."),
        BitField("unknown_command", 3, 1, "An unknown command came, and was ignored."),
        BitField("partial_write", 4, 1, "A write of less than a word came, and was ignored."),
        BitField("outcome", 8, 4, "How the command ended. Zero until `done`.", Outcome),
    ),
)
EV_PENDING = Register(
    "ev_pending",
    0x018,
    "read-write",
    "Events that wait to be acknowledged. Write 1 to clear one.",
    (BitField("done", 0, 1, "Set when `status.done` rises."),),
)
EV_ENABLE = Register(
    "ev_enable",
    0x01C,
    "read-write",
    "The interrupt line is high while an enabled event is pending. Zero after reset.",
    (BitField("done", 0, 1, "Interrupt when a command ends."),),
)
RESULT = Register(
    "result",
    0x040,
    "read",
    "The result. Reads as zero unless `status.done` is set and the outcome is `OK`.",
    words=OPERAND_WORDS,
)


def _operand(name: str, slot: int, meaning: str) -> Register:
    offset = 0x100 + slot * OPERAND_SPAN * WORD_BITS // 8
    rules = "Ignored while busy, and erased when a command ends."
    return Register(name, offset, "write", f"{meaning} {rules}", words=OPERAND_WORDS)


SCALAR = _operand("scalar", 0, "The scalar, or the challenge of a signature.")
POINT = _operand("point", 1, "A u coordinate, an encoded Edwards point or a public key.")
SIGNATURE_R = _operand("signature_r", 2, "The first half of a signature.")
SIGNATURE_S = _operand("signature_s", 3, "The second half of a signature.")
_RANDOM = "Fresh random bytes for each protected command."
RANDOM_SCALE = _operand("random_scale", 4, f"{_RANDOM} They scale the coordinates.")
RANDOM_BLIND = _operand("random_blind", 5, f"{_RANDOM} They blind or split the scalar.")

OPERANDS = (SCALAR, POINT, SIGNATURE_R, SIGNATURE_S, RANDOM_SCALE, RANDOM_BLIND)
MAILBOX_SLOTS = 8  # a power of two; those past the operands hold zeros
MAILBOX_WORDS = MAILBOX_SLOTS * OPERAND_WORDS
REGISTERS = (
    ID,
    VERSION,
    CAPABILITIES,
    COMMAND,
    ABORT,
    STATUS,
    EV_PENDING,
    EV_ENABLE,
    RESULT,
    *OPERANDS,
)


def operand_bits(field: Field) -> int:
    """Whole words, with room for an element and one bit more."""
    return (field.bits // WORD_BITS + 1) * WORD_BITS


@dataclass(frozen=True)
class RegisterMap:
    """What one build has. The offsets are the same in all; the operands' length is the curve's."""

    curve: Curve = CURVE25519

    @property
    def operand_words(self) -> int:
        return operand_bits(self.curve.field) // WORD_BITS

    @property
    def slot_words(self) -> int:
        """The room that an operand has in the mailbox, a power of two."""
        return 1 << (self.operand_words - 1).bit_length()

    @property
    def mailbox_words(self) -> int:
        return MAILBOX_SLOTS * self.slot_words

    @property
    def commands(self) -> tuple[Command, ...]:
        if isinstance(self.curve, EdwardsCurve):
            return tuple(Command)
        return Command.EXCHANGE, Command.WIPE, Command.PROTECTED_EXCHANGE

    @property
    def registers(self) -> tuple[Register, ...]:
        return tuple(map(self.sized, REGISTERS))

    def sized(self, register: Register) -> Register:
        """Return `register` with the length that it has in this build."""
        is_long = register in (RESULT, *OPERANDS)
        return replace(register, words=self.operand_words) if is_long else register
