"""The port that every arithmetic unit has."""

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

MODE_BITS = 2  # the lowest of the opcode
ANNOUNCE_LEAD = 2


def result_port(word_bits: int, tag_bits: int) -> wiring.Signature:
    return wiring.Signature(
        {"announce": Out(1), "result_tag": Out(tag_bits), "result": Out(word_bits)}
    )


def unit_port(word_bits: int, tag_bits: int) -> wiring.Signature:
    """Elements pass a word each cycle, the lowest first, and nothing can stall.

    `start` begins an operation on `a` and `b`, and `mode` says which. `announce` comes
    ANNOUNCE_LEAD cycles before the first word of `result`, with the operation's `tag` as
    `result_tag`. `result` is zero at other times, so that the units' results can be ORed. Each unit
    states its own delays.
    """
    return wiring.Signature(
        {
            "start": In(1),
            "mode": In(MODE_BITS),
            "tag": In(tag_bits),
            "a": In(word_bits),
            "b": In(word_bits),
        }
        | dict(result_port(word_bits, tag_bits).members)
    )
