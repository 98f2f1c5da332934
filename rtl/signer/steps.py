"""The steps that scripts are made of, as words of a ROM."""

from enum import Enum
from typing import Any

from amaranth.lib import data

from octacurve.spec.regmap import MAILBOX_OPERANDS, WORD_BITS, Register, mailbox_index
from octacurve.spec.sha512 import INITIAL_CHAIN, LANE_BITS

from ..sha512.absorber import SECRET
from .slots import Mark
from .store import Place

DOMAIN_TEXT = b"SigEd25519 no Ed25519 collisions"  # RFC 8032, section 2
_INITIAL_BYTES = b"".join(lane.to_bytes(LANE_BITS // 8, "big") for lane in INITIAL_CHAIN)
_CONSTANT_BYTES = _INITIAL_BYTES + DOMAIN_TEXT
CONSTANT_WORDS = [
    int.from_bytes(_CONSTANT_BYTES[at : at + WORD_BITS // 8], "little")
    for at in range(0, len(_CONSTANT_BYTES), WORD_BITS // 8)
]


class When(Enum):
    ALWAYS = 0
    WITH_DOMAIN = 1  # for Ed25519ctx and Ed25519ph
    WITH_CONTEXT = 2
    HEDGED = 3


class Need(Enum):
    """What a step demands, or else the command is refused."""

    NOTHING = 0
    UNPINNED_SLOT = 1
    VACANT_SLOT = 2
    EXCHANGE_KEY = 3
    SEED = 4
    DERIVED_SEED = 5
    ALL_EQUAL = 6  # every pair of words that was compared
    WHOLE_CONTEXT = 7
    UNGUARDED_KEY = 8
    SAME_DIGEST = 9  # as ALL_EQUAL, of what software cannot change: so failing is a fault


Sources = data.StructLayout(
    dict.fromkeys(["store", "chain", "constant", "result", "variant", "message"], 1)
)
Sinks = data.StructLayout({"streams": 2} | dict.fromkeys(["store", "chain", "mailbox", "zero"], 1))

# A step with a sink moves the XOR of its sources there. Any other acts once.
Step = data.StructLayout(
    {
        "when": When,
        "sources": Sources,
        "sinks": Sinks,
        "place": 6,  # in the store, or among the constants
        "stream": 1,  # whose chain is read or written
        "operand": range(2 * MAILBOX_OPERANDS),
        "mask": range(2 * MAILBOX_OPERANDS),  # the operand for a protected command's, unless zero
        "carries": 1,  # the next step goes on with the same masked number
        "refreshes": 1,  # both shares
        "wide": 1,  # a digest's length, not a key's
        "clamps": 1,
        "pads": 1,
        "zero_byte": 1,
        "aligns": 1,  # with `zero_byte`: as many as bring the secret stream to a block's end
        "closes": 1,  # the message's last end
        "may_pause": 1,
        "needs": Need,
        "mark": Mark,
        "releases": 1,  # the engine
        "awaits": 1,  # the engine, and ends the script if that failed
        "ends": 1,
        "scrubs": 1,
        "parity": 1,  # of this word and its address
    }
)
Fields = dict[str, Any]


def _merge(*parts: Fields) -> Fields:
    step: Fields = {}
    for part in parts:
        for name, value in part.items():
            step[name] = step.get(name, {}) | value if isinstance(value, dict) else value
    return step


class End:
    """One end of a move."""

    def __init__(self, name: str, value: int = 1, **fields: Any) -> None:
        self.as_source: Fields = {"sources": {name: value}, **fields}
        self.as_sink: Fields = {"sinks": {name: value}, **fields}


def stored(place: Place) -> End:
    return End("store", place=place.value)


def chain(stream: int) -> End:
    return End("chain", stream=stream, wide=1)


def streams(*which: int) -> End:
    return End("streams", sum(1 << stream for stream in which))


def mailbox(operand: Register | int) -> End:
    return End("mailbox", operand=mailbox_index(operand))


INITIAL_VALUE = End("constant")
DOMAIN = End("constant", place=8 * len(_INITIAL_BYTES) // WORD_BITS)
VARIANT = End("variant")  # two bytes: the prehash flag, and the context's size
MESSAGE = End("message")
RESULT = End("result")
ZEROS = End("constant", 0)


def move(source: End, sink: End, **fields: Any) -> Fields:
    return _merge(source.as_source, sink.as_sink, fields)


def compare(one: End, other: End, **fields: Any) -> Fields:
    return _merge(one.as_source, move(other, End("zero"), **fields))


def feed_zero(*, to_end_of_block: bool = False) -> Fields:
    return streams(SECRET).as_sink | {"zero_byte": 1, "aligns": int(to_end_of_block)}


def pad(*which: int) -> Fields:
    return streams(*which).as_sink | {"pads": 1}
