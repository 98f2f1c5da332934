"""The RAM of the key slots, and of a signature between its two passes."""

from enum import IntEnum
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from octacurve.spec.regmap import KEY_SLOTS, OPERAND_WORDS, WORD_BITS

from ..lib.pipeline import parity, register
from ..lib.ram import block_ram

PAGE_WORDS = 4 * OPERAND_WORDS
STORE_WORDS = 2 * KEY_SLOTS * PAGE_WORDS


class Place(IntEnum):
    """A word of the slot's page; from PAGE_WORDS up, of the page that every wipe clears."""

    KEY = 0
    PUBLIC_KEY = OPERAND_WORDS
    SCALAR = 2 * OPERAND_WORDS  # with the prefix, the seed's digest
    PREFIX = 3 * OPERAND_WORDS
    NEW_KEY = PAGE_WORDS
    COMMITMENT = PAGE_WORDS + OPERAND_WORDS
    NONCE = PAGE_WORDS + 2 * OPERAND_WORDS  # its whole digest


def locate(place: Value, slot: Value) -> Value:
    """Return the address in the store of a `Place`, plus a word."""
    word, is_shared = (place | PAGE_WORDS)[: exact_log2(PAGE_WORDS)], (place & PAGE_WORDS).any()
    return Cat(word, Mux(is_shared, 0, slot)[: exact_log2(KEY_SLOTS)], is_shared)


class Store(wiring.Component):
    """Each word has a parity bit: a flip in a key at rest would otherwise go unseen for good.

    A read takes RAM_LATENCY cycles, and sees a write from three cycles before. `scrubbing` zeroes
    the word at `scrub_address`, unless its slot is `occupied`.
    """

    def __init__(self, shares: int) -> None:
        self._shares = shares
        super().__init__(
            {
                "read_address": In(range(STORE_WORDS)),
                "word": Out(shares * WORD_BITS),
                "corrupt": Out(shares),  # the word before
                "write_address": In(range(STORE_WORDS)),
                "write_data": In(shares * WORD_BITS),
                "write": In(1),
                "occupied": In(KEY_SLOTS),
                "scrubbing": In(1),
                "scrub_address": In(range(STORE_WORDS)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        is_kept = self.occupied.bit_select(self.scrub_address[exact_log2(PAGE_WORDS) :], 1)
        address = Mux(self.scrubbing, self.scrub_address, self.write_address)
        valid = Mux(self.scrubbing, ~is_kept, self.write)
        # After a flip in the address or the enable, the word that is hit gets a wrong parity.
        inverse = register(m, ~Cat(address, valid), "inverse")
        address = register(m, register(m, address, "address"), "late_address")
        valid = register(m, register(m, valid, "valid"), "late_valid")
        for share, name in enumerate(("words", "masks")[: self._shares]):
            words = block_ram(m, name, WORD_BITS + 1, STORE_WORDS)
            write, stored = words.write_port(), words.read(m, self.read_address, "stored")
            data = self.write_data.word_select(share, WORD_BITS)
            data = register(m, data, "data", clear=self.scrubbing)
            odd = register(m, Cat(data, ~inverse).xor(), "parity")
            m.d.comb += [
                write.addr.eq(address),
                write.data.eq(Cat(register(m, data, "late_data"), Cat(odd, address, valid).xor())),
                write.en.eq(valid),
                self.word.word_select(share, WORD_BITS).eq(stored),
                self.corrupt[share].eq(parity(m, stored, "parities")),
            ]
        return m
