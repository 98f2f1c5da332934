"""The stream port's packets: the one source of its hardware, its C header and its page.

A request is a tag, a command word and the operands. An answer is the tag, an outcome and the
result. All are little-endian words, and each operand and the result has a register's length.
"""

from typing import NamedTuple, Self

from .commands import Command
from .regmap import (
    KEY_OPTIONS,
    POINT,
    RANDOM_SCALE,
    SCALAR,
    SIGNATURE_R,
    SIGNATURE_S,
    BitField,
    Code,
    Feature,
    Outcome,
    Register,
    Subset,
)

HEADER_WORDS = 2  # of a request, and of an answer
_VARIANT = map(KEY_OPTIONS.field, ("context_size", "context", "prehash"))
COMMAND_FIELDS = (BitField("code", 0, 8, "The command."), *_VARIANT)
DIGEST = SCALAR, RANDOM_SCALE  # where the port leaves one in the mailbox


class Operand(NamedTuple):
    name: str
    register: Register | None  # its place in the mailbox
    is_hashed: bool = False


class _Row(NamedTuple):
    code: int
    description: str
    like: Command
    subset: Subset  # which has it, besides ALL
    operands: tuple[Operand, ...]
    takes_message: bool = False


_SCALAR = Operand("scalar", SCALAR)
_CLAIM = Operand("R", SIGNATURE_R), Operand("S", SIGNATURE_S), Operand("public key", POINT)


class Job(Code):
    """A request's command. Its code is also its entry in the program ROM, where 5 is the wipe."""

    operands: tuple[Operand, ...]
    refusal: Outcome
    subset: Subset
    takes_message: bool
    hashes: bool

    def __new__(cls, *columns: object) -> Self:
        row = _Row(*columns)  # type: ignore[arg-type]
        member = int.__new__(cls, row.code)
        member._value_, member.description, member.subset = row.code, row.description, row.subset
        member.operands, member.takes_message = row.operands, row.takes_message
        member.hashes = any(operand.is_hashed for operand in row.operands)
        member.feature = Feature.HASH if member.hashes else row.like.feature
        member.refusal = row.like.refusal
        return member

    EXCHANGE = _Row(
        1,
        "The shared secret.",
        Command.EXCHANGE,
        Subset.EXCHANGE,
        (_SCALAR, Operand("u", POINT)),
    )
    BASE_MULTIPLY = _Row(
        2,
        "The scalar times B, encoded: the public key of a seed that you have hashed and clamped.",
        Command.BASE_MULTIPLY,
        Subset.ALL,
        (_SCALAR,),
    )
    EXCHANGE_PUBLIC = _Row(
        3, "The public key of an exchange.", Command.EXCHANGE_PUBLIC, Subset.EXCHANGE, (_SCALAR,)
    )
    VERIFY = _Row(
        4,
        "The verdict. The challenge is the hash of R, the key and the message, as in RFC 8032,"
        " which you have reduced mod L.",
        Command.VERIFY,
        Subset.VERIFY,
        (*_CLAIM, Operand("challenge", SCALAR)),
    )
    SEED_PUBLIC = _Row(
        6,
        "The public key of an Ed25519 seed.",
        Command.BASE_MULTIPLY,
        Subset.ALL,
        (Operand("seed", None, is_hashed=True),),
    )
    VERIFY_MESSAGE = _Row(
        7,
        "The verdict.",
        Command.VERIFY,
        Subset.VERIFY,
        tuple(each._replace(is_hashed=each.name != "S") for each in _CLAIM),
        takes_message=True,
    )


class Malformed(Code):
    """The outcomes of a request that reaches no engine."""

    SHORT_PACKET = 16, "The packet ended early, or `tkeep` left out a byte before the message."
    LONG_PACKET = 17, "It went on after its last operand, or its message reached 2^39 bytes."
    UNKNOWN_COMMAND = 18, "This build has no such command, or the command no such option."


JOB_OUTCOMES = Outcome.OK, Outcome.ZERO_RESULT, Outcome.BAD_SIGNATURE, Outcome.FAULT


OUTCOME_MEANINGS = {each: each.description for each in (*JOB_OUTCOMES, *Malformed)} | {
    Outcome.FAULT: "The engine found a fault in its own work, or hung. It serves the next job."
}
