"""A checksum of the instructions that a command runs, which its END compares with the expected.

A wrong entry, loop count, jump or word of the program ROM changes it. Verification's additions
vary, so from each SKIP to the next LOOP the sum does not shift, and an addition's words cancel.
"""

from collections.abc import Iterable
from functools import reduce
from operator import xor
from typing import Any

from amaranth.lib.data import StructLayout

from .isa import Opcode

SIGNATURE_BITS = 14
_MASK = (1 << SIGNATURE_BITS) - 1
_POLYNOMIAL = 0b100_0000_0010_1011  # primitive, so no loop of under 2^14 - 1 steps can cancel out
PAUSES = (Opcode.SKIP,)
RESUMES = (Opcode.LOOP, Opcode.JUMP)  # every command begins with a JUMP


def seed_position(layout: StructLayout) -> int:
    """The sum starts with the entry's parity here, which bit 1 of the first JUMP's `b` cancels."""
    return int(layout["b"].offset % SIGNATURE_BITS)


def shifted(signature: Any) -> Any:
    """This and `folded` work on integers, and on Amaranth's values."""
    top = signature >> SIGNATURE_BITS - 1
    taps = (top << n for n in range(SIGNATURE_BITS) if _POLYNOMIAL >> n & 1)
    return reduce(xor, [signature << 1, *taps]) & _MASK


def folded(word: Any, layout: StructLayout) -> Any:
    """`wait` falls on `b`, so that a CALL can cancel its own."""
    end = layout["wait"].offset
    pieces = ((word & (1 << end) - 1) >> n for n in range(0, end, SIGNATURE_BITS))
    return reduce(xor, pieces, word >> end << seed_position(layout)) & _MASK


def cancelling(words: Iterable[int], layout: StructLayout) -> int:
    """Return the bits that, in a RETURN's unused fields, fold to the same as `words` together."""
    total, first = folded(reduce(xor, words), layout), layout["destination"].offset
    return int(((total | total << SIGNATURE_BITS) >> first & _MASK) << first)


def signature_of(entry: int, run: Iterable[tuple[Opcode, int]], layout: StructLayout) -> int:
    """`run` has the opcode and the word of each instruction before the END."""
    signature, shifts = entry.bit_count() % 2 << seed_position(layout), False
    for opcode, word in run:
        shifts = opcode in RESUMES or (shifts and opcode not in PAUSES)
        signature = (shifted(signature) if shifts else signature) ^ folded(word, layout)
    return signature
