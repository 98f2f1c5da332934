"""The core's commands. The decoder, the compiler, the driver and the manual all read this table."""

from enum import Enum, auto
from typing import NamedTuple, Self

from .regmap import (
    HASH_STATE,
    KEY,
    KEY_OPTIONS,
    POINT,
    RANDOM_BLIND,
    RANDOM_SCALE,
    SCALAR,
    SCALAR_MASK,
    SIGNATURE_R,
    SIGNATURE_S,
    VERDICT_VALID,
    Code,
    Feature,
    Outcome,
    Register,
    Subset,
)


class Result(Enum):
    """What `result` holds after a success."""

    ZERO = auto()
    U_COORDINATE = auto()  # never zero
    BASE_MULTIPLE = auto()  # the neutral point only if the scalar was lost
    POINT = auto()
    VERDICT = auto()
    SCALAR = auto()


class _Row(NamedTuple):
    code: int
    description: str
    feature: Feature
    result: Result = Result.ZERO
    needs: tuple[Register, ...] = ()
    also_reads: tuple[Register, ...] = ()
    refusal: Outcome = Outcome.OK
    protects: int = 0


_RANDOMNESS = RANDOM_SCALE, RANDOM_BLIND


def _twin(code: int, plain: _Row, description: str) -> _Row:
    return plain._replace(
        code=code,
        description=description,
        needs=(*plain.needs, *_RANDOMNESS),
        also_reads=plain.also_reads + (SCALAR_MASK,) * (SCALAR in plain.needs),
        protects=plain.code,
    )


class Command(Code):
    """In the descriptions, "the slot" is the one that `key_options` names.

    The core refuses a command unless each register that it `needs` is wholly written: a reset can
    cut the writes short, and a part of a secret would give a wrong result that looks right. Its
    other `operands` are public, or may be left out. `refusal` is the outcome for operands that it
    can't accept.
    """

    result: Result
    needs: tuple[Register, ...]
    operands: tuple[Register, ...]
    refusal: Outcome
    _protects: int

    def __new__(cls, *columns: object) -> Self:
        row = _Row._make(columns)
        member = int.__new__(cls, row.code)
        member._value_, member.description, member.feature = row.code, row.description, row.feature
        member.result, member.refusal, member._protects = row.result, row.refusal, row.protects
        member.needs, member.operands = row.needs, row.needs + row.also_reads
        return member

    @property
    def plain(self) -> "Command":
        """Itself, or the command that it is the protected twin of."""
        return Command(self._protects or self)

    @property
    def uses_slot(self) -> bool:
        return KEY_OPTIONS in self.needs

    @property
    def is_protected(self) -> bool:
        return RANDOM_SCALE in self.needs

    EXCHANGE = _Row(
        1,
        "`result` = `scalar` * `point` on the Montgomery curve, clamped as in RFC 7748.",
        Feature.EXCHANGE,
        Result.U_COORDINATE,
        needs=(SCALAR,),
        also_reads=(POINT,),
        refusal=Outcome.ZERO_RESULT,
    )
    BASE_MULTIPLY = _Row(
        2,
        "`result` = `scalar` * B, encoded. No clamping; bits above p's are ignored.",
        Feature.EDWARDS,
        Result.BASE_MULTIPLE,
        needs=(SCALAR,),
    )
    POINT_MULTIPLY = _Row(
        3,
        "`result` = `scalar` * `point`, encoded. The scalar is read likewise.",
        Feature.EDWARDS,
        Result.POINT,
        needs=(SCALAR,),
        also_reads=(POINT,),
        refusal=Outcome.BAD_POINT,
    )
    VERIFY = _Row(
        4,
        "Check `signature_s` * B = `signature_r` + `scalar` * `point`. `scalar` is the challenge"
        " mod L, and the time depends on it. Both scalars must be below L, and both points"
        " canonical and not of small order. If the signature is valid, `result` is the integer"
        f" {VERDICT_VALID:#010x}.",
        Feature.EDWARDS,
        Result.VERDICT,
        needs=(SCALAR,),
        also_reads=(POINT, SIGNATURE_R, SIGNATURE_S),
        refusal=Outcome.BAD_SIGNATURE,
    )
    WIPE = _Row(5, "Erase the operands, the result and every intermediate value.", Feature.EXCHANGE)
    PROTECTED_EXCHANGE = _twin(
        6, EXCHANGE, "`EXCHANGE`, with the countermeasures that need the random operands."
    )
    PROTECTED_BASE_MULTIPLY = _twin(7, BASE_MULTIPLY, "`BASE_MULTIPLY`, likewise.")
    PROTECTED_POINT_MULTIPLY = _twin(8, POINT_MULTIPLY, "`POINT_MULTIPLY`, likewise.")

    REDUCE = _Row(
        9,
        "`result` = (`scalar` + 2^256 * `point`) mod L.",
        Feature.HASH,
        Result.SCALAR,
        needs=(SCALAR, POINT),
    )
    MULTIPLY_ADD = _Row(
        10,
        "`result` = (`signature_r` + `scalar` * `signature_s`) mod L.",
        Feature.HASH,
        Result.SCALAR,
        needs=(SCALAR, SIGNATURE_R, SIGNATURE_S),
    )
    HASH = _Row(11, "Take a message, and leave its SHA-512 digest in `hash_state`.", Feature.HASH)
    HASH_RESUME = _Row(
        12,
        "`HASH`, going on from `hash_state` and `hash_blocks`.",
        Feature.HASH,
        needs=(HASH_STATE,),
    )
    LOAD_EXCHANGE_KEY = _Row(
        13,
        "Move `key` to the slot as an X25519 key, and `WIPE`.",
        Feature.HASH,
        needs=(KEY_OPTIONS, KEY),
    )
    LOAD_SIGNING_KEY = _Row(
        14,
        "Move `key` to the slot as an Ed25519 seed, and `WIPE`.",
        Feature.HASH,
        needs=(KEY_OPTIONS, KEY),
    )
    ERASE_KEY = _Row(
        15,
        "Empty the slot, unless it is pinned, and `WIPE`. A lock stays.",
        Feature.HASH,
        needs=(KEY_OPTIONS,),
    )
    KEY_EXCHANGE = _Row(
        16,
        "`EXCHANGE`, with the slot's X25519 key as the scalar.",
        Feature.HASH,
        Result.U_COORDINATE,
        needs=(KEY_OPTIONS, POINT),
        refusal=Outcome.ZERO_RESULT,
    )
    KEY_PUBLIC = _Row(
        17,
        "`result` = the public key of the slot's seed. The slot can sign from then on.",
        Feature.HASH,
        Result.BASE_MULTIPLE,
        needs=(KEY_OPTIONS,),
    )
    SIGN_BEGIN = _Row(
        18,
        "Take a message. `result` = R, the first half of the slot's signature.",
        Feature.HASH,
        Result.BASE_MULTIPLE,
        needs=(KEY_OPTIONS,),
    )
    SIGN_END = _Row(
        19,
        "Take the same message again, with the same `key_options`. `result` = S.",
        Feature.HASH,
        Result.SCALAR,
        needs=(KEY_OPTIONS,),
    )
    PROTECTED_KEY_EXCHANGE = _twin(20, KEY_EXCHANGE, "`KEY_EXCHANGE`, with the countermeasures.")
    PROTECTED_KEY_PUBLIC = _twin(21, KEY_PUBLIC, "`KEY_PUBLIC`, likewise.")
    PROTECTED_SIGN_BEGIN = _twin(22, SIGN_BEGIN, "`SIGN_BEGIN`, likewise.")

    EXCHANGE_PUBLIC = _Row(
        23,
        "`EXCHANGE` with the base point, which is quicker on a core that signs.",
        Feature.EXCHANGE,
        Result.U_COORDINATE,
        needs=(SCALAR,),
        refusal=Outcome.ZERO_RESULT,
    )
    PROTECTED_EXCHANGE_PUBLIC = _twin(
        24, EXCHANGE_PUBLIC, "`EXCHANGE_PUBLIC`, with the countermeasures."
    )
    KEY_EXCHANGE_PUBLIC = _Row(
        25,
        "`EXCHANGE_PUBLIC`, with the slot's X25519 key as the scalar.",
        Feature.HASH,
        Result.U_COORDINATE,
        needs=(KEY_OPTIONS,),
        refusal=Outcome.ZERO_RESULT,
    )
    PROTECTED_KEY_EXCHANGE_PUBLIC = _twin(
        26, KEY_EXCHANGE_PUBLIC, "`KEY_EXCHANGE_PUBLIC`, with the countermeasures."
    )

    CONFIRM = _Row(
        27,
        "Straight after `BASE_MULTIPLY`: check that it used `scalar`, in which the bits above p's"
        " must now be zero, and that its result is `signature_r`. The verdict is as for `VERIFY`.",
        Feature.EDWARDS,
        Result.VERDICT,
        needs=(SCALAR,),
        also_reads=(SIGNATURE_R,),
        refusal=Outcome.BAD_SIGNATURE,
    )
    KEY_CONFIRM = _Row(
        28,
        "`CONFIRM` for `KEY_PUBLIC`, with the slot's scalar.",
        Feature.HASH,
        Result.VERDICT,
        needs=(KEY_OPTIONS,),
        also_reads=(SIGNATURE_R,),
        refusal=Outcome.BAD_SIGNATURE,
    )
    SIGN_CONFIRM = _Row(
        29,
        "`CONFIRM` for `SIGN_BEGIN` and `SIGN_END`. Take R, the public key and the message as one,"
        " and check that the signature is `signature_r` and `signature_s`.",
        Feature.HASH,
        Result.VERDICT,
        needs=(KEY_OPTIONS,),
        also_reads=(SIGNATURE_R, SIGNATURE_S),
        refusal=Outcome.BAD_SIGNATURE,
    )
    EXCHANGE_CONFIRM = _Row(
        30,
        "Straight after `PROTECTED_EXCHANGE`, with the same scalar, point and random operands:"
        " check that its result is `signature_r`. The mask may be new. The verdict is `VERIFY`'s.",
        Feature.EXCHANGE,
        Result.VERDICT,
        needs=(SCALAR, *_RANDOMNESS),
        also_reads=(POINT, SIGNATURE_R, SCALAR_MASK),
        refusal=Outcome.BAD_SIGNATURE,
    )
    KEY_EXCHANGE_CONFIRM = _Row(
        31,
        "`EXCHANGE_CONFIRM` for `PROTECTED_KEY_EXCHANGE`.",
        Feature.HASH,
        Result.VERDICT,
        needs=(KEY_OPTIONS, POINT, *_RANDOMNESS),
        also_reads=(SIGNATURE_R,),
        refusal=Outcome.BAD_SIGNATURE,
    )
    PROTECTED_SIGN_END = _twin(32, SIGN_END, "`SIGN_END`, with the countermeasures.")


TWINS = {command.plain: command for command in Command if command.plain is not command}

_IN_EVERY_SUBSET = Command.WIPE, Command.HASH, Command.HASH_RESUME
_FOR_EXCHANGE_KEYS = Command.LOAD_EXCHANGE_KEY, Command.ERASE_KEY
_EXCHANGES = [command for command in Command if command.result is Result.U_COORDINATE]
_EXCHANGES += Command.EXCHANGE_CONFIRM, Command.KEY_EXCHANGE_CONFIRM
SUBSET_COMMANDS = {
    Subset.ALL: list(Command),
    Subset.EXCHANGE: sorted([*_IN_EVERY_SUBSET, *_FOR_EXCHANGE_KEYS, *_EXCHANGES]),
    Subset.VERIFY: sorted([*_IN_EVERY_SUBSET, Command.REDUCE, Command.VERIFY]),
}

# The C header has both names, and a 25519 core's SVD has these.
NAMES_FOR_25519 = {Command.EXCHANGE: "X25519", Command.PROTECTED_EXCHANGE: "PROTECTED_X25519"}
