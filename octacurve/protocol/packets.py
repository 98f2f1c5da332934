"""Requests as the stream port's packets, and its answers."""

import struct
from typing import NamedTuple

from octacurve.spec.build import Build
from octacurve.spec.packets import COMMAND_FIELDS, Job
from octacurve.spec.regmap import WORD_BITS

_HEADER = struct.Struct("<II")
_WORD_BYTES = WORD_BITS // 8


class AnswerPacket(NamedTuple):
    tag: int
    outcome: int
    result: bytes

    @classmethod
    def of(cls, packet: bytes) -> "AnswerPacket":
        tag, outcome = _HEADER.unpack_from(packet)
        return cls(tag, outcome, packet[_HEADER.size :])


def request_packet(
    build: Build,
    tag: int,
    job: Job,
    *operands: bytes,
    message: bytes = b"",
    context: bytes = b"",
    prehash: bool = False,
) -> bytes:
    """With `prehash`, the message is its digest."""
    fields = {"code": job, "context_size": len(context), "context": 0, "prehash": prehash}
    command = sum(fields[field.name] << field.offset for field in COMMAND_FIELDS)
    padded = (each.ljust(_WORD_BYTES * build.operand_words, b"\0") for each in operands)
    padding = bytes(-len(context) % _WORD_BYTES)
    return b"".join([_HEADER.pack(tag, command), context, padding, *padded, message])
