"""The register map: the one source of the decoder, the C header, the LiteX CSRs and the manual."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import partial
from typing import Literal, Self

from .curves import CURVES, Curve, EdwardsCurve
from .field import Field

WORD_BITS = 32
ADDRESS_BITS = 9  # of words: the map fills at most 2 KiB
BYTE_ADDRESS_BITS = ADDRESS_BITS + 2
MAP_BYTES = 1 << BYTE_ADDRESS_BITS
OPERAND_SPAN = 16  # words set aside for each operand, whatever the curve needs
OPERAND_WORDS = 8  # for 25519; a `Build` has its own

IDENTITY = int.from_bytes(b"OCTA", "big")
VERSION_MAJOR, VERSION_MINOR = 1, 3
VERDICT_VALID = 0x5AC3_A53C
KEY_SLOTS = 4
MESSAGE_QUEUE_WRITES = 256
TICKET_BITS = 48  # a bus at full speed takes weeks to bring it round


class Feature(Enum):
    """What a build must have, to have a command, an outcome, a register or a field."""

    EXCHANGE = auto()  # every build has it
    EDWARDS = auto()
    HASH = auto()


class Code(IntEnum):
    """A value of a register field, with the sentence that documents it."""

    description: str
    feature: Feature

    def __new__(
        cls, value: int, description: str = "", feature: Feature = Feature.EXCHANGE
    ) -> Self:
        member = int.__new__(cls, value)
        member._value_, member.description, member.feature = value, description, feature
        return member


class Outcome(Code):
    OK = 0, "The command succeeded."
    ZERO_RESULT = 1, "`EXCHANGE` gave zero: the point has small order."
    BAD_POINT = 2, "`point` is not the canonical encoding of a point of the curve.", Feature.EDWARDS
    BAD_SIGNATURE = 3, "The signature is not valid, or a confirmation failed."
    ABORTED = 4, "An abort ended the command."
    FAULT = 5, "The core found a fault in its own work, and has wiped itself."
    NO_RANDOMNESS = (
        6,
        (
            "`random_blind` is zero, or `random_scale` is zero mod p. The core has wiped itself,"
            " before any multiplication by the scalar."
        ),
    )
    BAD_SLOT = (
        7,
        (
            "The slot does not exist, or lacks the key that the command needs. For a load: it is"
            " full or locked. For a signature: `KEY_PUBLIC` has not run. For an erasure: it is"
            " pinned."
        ),
        Feature.HASH,
    )
    BAD_MESSAGE = (
        8,
        (
            "The message overran `message_room`, went on after its end, paused inside a block or"
            " in a signature, or reached 2^39 bytes; or the context's size was wrong."
        ),
        Feature.HASH,
    )
    MESSAGE_CHANGED = (
        9,
        "`SIGN_END` got another key, variant, context, message or hedge than `SIGN_BEGIN`.",
        Feature.HASH,
    )
    MISSING_OPERAND = (
        10,
        (
            "A register that the command needs was not wholly written, or has been erased since."
            " The core has wiped itself, and used no key."
        ),
    )
    NEEDS_PROTECTION = (
        11,
        "The slot's key is guarded, and the command is not a protected one.",
        Feature.HASH,
    )


ENGINE_OUTCOMES = range(Outcome.NO_RANDOMNESS + 1)  # each of the others wipes the core


class Subset(Code):
    ALL = 0, "Every command that the curve and the options allow."
    EXCHANGE = 1, "Key exchange, and its public keys. With the hash option, also hashing."
    VERIFY = 2, "Verification. With the hash option, also hashing, but no key slots."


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
    codes: Iterable[Code] = ()  # `Build.sized` fills in those of a command and an outcome
    feature: Feature = Feature.EXCHANGE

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
    feature: Feature = Feature.EXCHANGE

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
        BitField("minor", 0, 16, "Rises when a build's map grows. Options show in `capabilities`."),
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
        BitField("digits", 8, 8, "Radix-8 digits that the multiplier takes each clock, or zero."),
        BitField("hash", 16, 1, "The core has the hash option.", feature=Feature.HASH),
        BitField("masked", 17, 1, "Its slots' keys are in shares.", feature=Feature.HASH),
        BitField("commands", 20, 2, "Which commands it has. The others are unknown.", Subset),
        BitField("key_slots", 24, 8, "How many key slots it has.", feature=Feature.HASH),
    ),
)
COMMAND = Register(
    "command",
    0x00C,
    "write",
    "Starts a command, and clears `status` and `ev_pending`. While the core is busy, or for an"
    " unknown code, it only sets a flag in `status`.",
    (BitField("code", 0, 32, "The command."),),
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
        BitField(
            "message_refused",
            5,
            1,
            "A write to a `message_` register was not taken.",
            feature=Feature.HASH,
        ),
        BitField("outcome", 8, 4, "How the command ended. Zero until `done`."),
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


def _operand(name: str, index: int, meaning: str) -> Register:
    offset = 0x100 + index * OPERAND_SPAN * WORD_BITS // 8
    rules = "Ignored while busy, and erased when a command ends."
    return Register(name, offset, "write", f"{meaning} {rules}", words=OPERAND_WORDS)


SCALAR = _operand("scalar", 0, "The scalar, or the challenge of a signature.")
POINT = _operand("point", 1, "A u coordinate, an encoded Edwards point or a public key.")
SIGNATURE_R = _operand("signature_r", 2, "The first half of a signature, or a result to confirm.")
SIGNATURE_S = _operand(
    "signature_s", 3, "The second half of a signature, or the mask of a protected command's scalar."
)
_RANDOM = "Fresh random bytes for each protected command."
RANDOM_SCALE = _operand("random_scale", 4, f"{_RANDOM} They scale the coordinates.")
RANDOM_BLIND = _operand("random_blind", 5, f"{_RANDOM} They blind or split the scalar.")

OPERANDS = (SCALAR, POINT, SIGNATURE_R, SIGNATURE_S, RANDOM_SCALE, RANDOM_BLIND)
MAILBOX_OPERANDS = 8  # a power of two; the last holds zeros

_of_hash_option = partial(Register, feature=Feature.HASH)
_REFUSAL = "Without a command that takes a message, or without room, it sets a flag in `status`."
MESSAGE_WORD = _of_hash_option(
    "message_word",
    0x020,
    "write",
    f"The next four bytes of the message, at any position, the first one lowest. {_REFUSAL}",
)
MESSAGE_BYTE = _of_hash_option(
    "message_byte",
    0x024,
    "write",
    f"The next byte of the message. {_REFUSAL}",
    (BitField("byte", 0, 8, "The byte."),),
)
MESSAGE_END = _of_hash_option(
    "message_end",
    0x028,
    "write",
    "Ends the message; the core pads it. A signature's context, unless it is empty, comes before"
    f" the message, with an end of its own. {_REFUSAL}",
    (BitField("pause", 0, 1, "Stop a hash after a whole 128-byte block, for `HASH_RESUME`."),),
)
MESSAGE_ROOM = _of_hash_option(
    "message_room",
    0x02C,
    "read",
    f"How many more writes the three registers above can take now: {MESSAGE_QUEUE_WRITES} when a"
    " command starts, and zero while none wants a message.",
)
KEY_OPTIONS = _of_hash_option(
    "key_options",
    0x030,
    "write",
    "The slot of the next commands, and the variant of a signature. An abort keeps it. A reset"
    " erases it, and so does a write while busy.",
    (
        BitField("slot", 0, 8, "The slot, from 0."),
        BitField("context_size", 8, 8, "The bytes of the context. Any make the variant ctx or ph."),
        BitField("context", 16, 1, "Ed25519ctx, even with an empty context."),
        BitField("prehash", 17, 1, "Ed25519ph: the message is a SHA-512 digest."),
        BitField("hedged", 18, 1, "Mix `key`, which then holds random bytes, into the nonce."),
        BitField("guard", 19, 1, "For a load: the key will serve only protected commands."),
    ),
)
KEY_LOCK = _of_hash_option(
    "key_lock",
    0x034,
    "write",
    "Write 1 to a slot's bit of a field. It lasts until reset. Always accepted, so wait for a"
    " load or an erasure to end first.",
    (
        BitField("lock", 0, KEY_SLOTS, "The slot takes no key."),
        BitField("pin", KEY_SLOTS, KEY_SLOTS, "If it has a key, `ERASE_KEY` is refused."),
    ),
)
KEY_STATUS = _of_hash_option(
    "key_status",
    0x038,
    "read",
    "Each field has a bit for each slot. Reset and a fault empty every slot; an abort does not.",
    tuple(
        BitField(name, position * KEY_SLOTS, KEY_SLOTS, description)
        for position, (name, description) in enumerate(
            {
                "exchanges": "It holds an X25519 key.",
                "signs": "It holds an Ed25519 seed.",
                "derived": "`KEY_PUBLIC` has run on that seed.",
                "locked": "It is locked.",
                "from_port": "Its key came, or is now coming, through the side port.",
                "pinned": "Its key cannot be erased.",
                "guarded": "Its key serves only protected commands.",
            }.items()
        )
    ),
)
_SAVED = "Only ever of public data. Ignores writes and reads as zero while busy; a wipe clears it."
HASH_BLOCKS = _of_hash_option(
    "hash_blocks", 0x03C, "read-write", f"The whole 128-byte blocks of the message. {_SAVED}"
)
HASH_STATE = _of_hash_option(
    "hash_state",
    0x080,
    "read-write",
    f"The digest, or the chaining value of a paused hash, as a byte string. {_SAVED}",
    words=16,
)
KEY = _of_hash_option(
    "key",
    0x280,
    "write",
    "The key or seed to load, or a signature's hedge. Ignored while busy, and erased by a load or a"
    " wipe.",
    words=OPERAND_WORDS,
)
KEY_NAME = _of_hash_option(
    "key_name",
    0x2C0,
    "read-write",
    "A word for each slot, by which software can know its key again. It is zero while the slot is"
    " empty, so it never passes from one key to the next. Always accepted.",
    words=KEY_SLOTS,
)
HASH_TICKET = _of_hash_option(
    "hash_ticket",
    0x2D0,
    "read",
    f"Counts commands, and writes to `hash_state` and `hash_blocks`, in {TICKET_BITS} bits. If it"
    " has not changed, nobody else has put a hash in the place of yours.",
    words=2,
)

REGISTERS = tuple(
    sorted(
        (each for each in globals().values() if isinstance(each, Register)),
        key=lambda register: register.offset,
    )
)
SCALAR_MASK = SIGNATURE_S


def mailbox_index(operand: Register | int) -> int:
    """A number is for an operand that software cannot write."""
    return operand if isinstance(operand, int) else OPERANDS.index(operand)


def operand_bits(field: Field) -> int:
    """Whole words, with room for an element and one bit more."""
    return (field.bits // WORD_BITS + 1) * WORD_BITS
