"""The register port, which every bus adaptor drives."""

from typing import Any

from amaranth.hdl import Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from octacurve.spec.regmap import ADDRESS_BITS, WORD_BITS, Register

# A write shows two cycles later, so the next access must not come sooner.
RegisterPort = wiring.Signature(
    {
        "address": Out(ADDRESS_BITS),  # of a word
        "write": Out(1),
        "partial_write": Out(1),  # instead of `write`, for less than a word
        "write_data": Out(WORD_BITS),
        "read_data": In(WORD_BITS),  # follows `address` at once; a read has no side effect
    }
)


# Block RAM can't answer at once. A result that is kept there reads as 1 on the register port,
# unless it is withheld. Its `word` follows a cycle later, beside the adaptor's own register.
LateResult = wiring.Signature(
    {
        "holds": Out(1),  # the adaptor's register does, and so the other two must
        "was_addressed": In(1),
        "word": In(WORD_BITS),
    }
)


def with_late_result(answer: Value, late: Any) -> Value:
    """Return what the bus must read, given the adaptor's `answer`."""
    return Mux(late.was_addressed & answer[0], late.word, answer)


def write_strobed(port: Any, writes: Value, strobes: Value) -> list[Any]:
    """Drive a `RegisterPort`'s write. A width converter may send no strobes, which is no write."""
    return [
        port.write.eq(writes & strobes.all()),
        port.partial_write.eq(writes & strobes.any() & ~strobes.all()),
    ]


def selects(address: Value, which: Register) -> Value:
    shift = ceil_log2(which.words)
    in_span = address[shift:] == which.address >> shift
    fills_span = which.words == 1 << shift
    return in_span if fills_span else in_span & address[:shift].matches(*range(which.words))
