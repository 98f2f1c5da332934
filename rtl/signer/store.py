"""The RAM of the key slots, and of a signature between its two passes."""

from enum import IntEnum
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from octacurve.spec.regmap import KEY_SLOTS, OPERAND_WORDS, WORD_BITS

from ..lib.pipeline import register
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

    read_address: In(range(STORE_WORDS))
    word: Out(WORD_BITS)
    corrupt: Out(1)  # the word before
    write_address: In(range(STORE_WORDS))
    write_data: In(WORD_BITS)
    write: In(1)
    occupied: In(KEY_SLOTS)
    scrubbing: In(1)
    scrub_address: In(range(STORE_WORDS))

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        words = block_ram(m, "words", WORD_BITS + 1, STORE_WORDS)
        write = words.write_port()
        is_kept = self.occupied.bit_select(self.scrub_address[exact_log2(PAGE_WORDS) :], 1)
        address = Mux(self.scrubbing, self.scrub_address, self.write_address)
        valid = Mux(self.scrubbing, ~is_kept, self.write)
        # After a flip in the address or the enable, the word that is hit gets a wrong parity.
        inverse = register(m, ~Cat(address, valid), "inverse")
        data = register(m, self.write_data, "data", clear=self.scrubbing)
        parity = register(m, Cat(data, ~inverse).xor(), "parity")
        stored = words.read(m, self.read_address, "stored")
        parities = Cat(stored[start : start + 9].xor() for start in range(0, len(stored), 9))
        m.d.comb += [
            write.addr.eq(register(m, register(m, address, "address"), "late_address")),
            write.data.eq(
                Cat(register(m, data, "late_data"), Cat(parity, write.addr, write.en).xor())
            ),
            write.en.eq(register(m, register(m, valid, "valid"), "late_valid")),
            self.word.eq(stored),
            self.corrupt.eq(register(m, parities, "parities").xor()),
        ]
        return m
