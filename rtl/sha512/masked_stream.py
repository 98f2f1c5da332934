"""The secret stream of a masked core: its block, its chain and its compressor."""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, ResetInserter
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import WORD_BITS

from ..lib.pipeline import register
from ..lib.ram import block_ram
from .absorber import POSITION_BITS
from .compressor import BLOCK_WORDS, CHAIN_WORDS
from .masked_compressor import RANDOM_BITS, MaskedCompressor


class MaskedStream(wiring.Component):
    """Its ports are as `Hasher`'s and `Absorber`'s, with two shares. Each has RAMs of its own."""

    byte: In(2 * 8)
    byte_address: In(POSITION_BITS)
    byte_valid: In(1)
    full: In(1)
    consumed: Out(1)
    busy: Out(1)
    unsound: Out(1)
    random: In(RANDOM_BITS)
    read_address: In(range(CHAIN_WORDS))
    chain: Out(2 * WORD_BITS)
    write_address: In(range(CHAIN_WORDS))
    write_data: In(2 * WORD_BITS)
    write: In(1)
    scrubbing: In(1)
    scrub_address: In(range(BLOCK_WORDS))

    def elaborate(self, platform: Any) -> Module:
        m, compressor, scrubbing = Module(), MaskedCompressor(), self.scrubbing
        m.submodules.compressor = ResetInserter(scrubbing)(compressor)
        sums, lanes = compressor.sum_valid, WORD_BITS // 8
        address = Mux(
            scrubbing, self.scrub_address, Mux(sums, compressor.sum_address, self.write_address)
        )
        address = register(m, address[: len(self.write_address)], "due_address")
        data = register(m, Mux(sums, compressor.sum, self.write_data), "due_word", clear=scrubbing)
        is_due = register(m, sums | self.write | scrubbing, "is_due")
        wanted = Mux(compressor.busy, compressor.chain_address, self.read_address)
        blocks, chains = [], []
        for share in range(2):
            block = block_ram(m, f"block{share}", WORD_BITS, BLOCK_WORDS)
            chain = block_ram(m, f"chain{share}", WORD_BITS, CHAIN_WORDS)
            byte, word = block.write_port(granularity=8), chain.write_port()
            m.d.comb += [
                byte.addr.eq(Mux(scrubbing, self.scrub_address, self.byte_address[2:])),
                byte.data.eq(self.byte.word_select(share, 8).replicate(lanes)),
                byte.en.eq(self.byte_valid << self.byte_address[:2] | scrubbing.replicate(lanes)),
                word.addr.eq(address),
                word.data.eq(data.word_select(share, WORD_BITS)),
                word.en.eq(is_due),
            ]
            blocks.append(block.read(m, compressor.block_address, f"block_word{share}"))
            chains.append(chain.read(m, wanted, f"chain_word{share}"))
        m.d.comb += [
            compressor.start.eq(self.full & ~compressor.busy),
            compressor.random.eq(self.random),
            compressor.block.eq(Cat(blocks)),
            compressor.chain.eq(self.chain),
            self.chain.eq(Cat(chains)),
            self.consumed.eq(compressor.consumed),
            self.busy.eq(compressor.busy),
            self.unsound.eq(compressor.unsound),
        ]
        return m
