"""Two SHA-512 streams on one compressor: one for public data, and one for secrets."""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import WORD_BITS

from ..lib.pipeline import Taps, register
from ..lib.ram import block_ram, small_ram
from ..machine import RAM_LATENCY
from .absorber import PUBLIC, SECRET, STREAMS, Absorber, piece_port
from .compressor import BLOCK_WORDS, CHAIN_WORDS, Compressor
from .masked_compressor import RANDOM_BITS
from .masked_stream import MaskedStream


class Hasher(wiring.Component):
    """The streams meet only in the compressor, and no block leaves anything there for the next.

    The chains may be read or written only while `settled`; a read takes RAM_LATENCY cycles, and
    writing a chain does not restart its count of blocks. `public_chain` is a copy that follows
    `public_address` at once. `scrubbing` stops all work, and zeroes the RAMs at `scrub_address`.
    With two `shares`, the secret stream has a masked compressor of its own.
    """

    def __init__(self, shares: int = 1) -> None:
        self._shares = shares
        super().__init__(
            {
                "piece": In(piece_port(shares)),
                "settled": Out(1),
                "aligned": Out(len(STREAMS)),
                "overflowed": Out(1),
                "unsound": Out(1),
                "read_address": In(range(len(STREAMS) * CHAIN_WORDS)),  # the word, then the stream
                "chain": Out(shares * WORD_BITS),
                "write_address": In(range(len(STREAMS) * CHAIN_WORDS)),
                "write_data": In(shares * WORD_BITS),
                "write": In(1),
                "restart": In(len(STREAMS)),  # the count of blocks
                "restore_data": In(WORD_BITS),  # for the public stream, while no command runs
                "restore_address": In(range(CHAIN_WORDS)),
                "restore": In(1),  # that word of its chain
                "resume": In(1),  # its count
                "public_address": In(range(CHAIN_WORDS)),
                "public_chain": Out(WORD_BITS),
                "public_blocks": Out(WORD_BITS),
                "scrubbing": In(1),
                "scrub_address": In(range(len(STREAMS) * BLOCK_WORDS)),
            }
            | ({"random": In(RANDOM_BITS)} if shares > 1 else {})
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        absorber, compressor, is_masked = Absorber(self._shares), Compressor(), self._shares > 1
        m.submodules.absorber = ResetInserter(self.scrubbing)(absorber)
        m.submodules.compressor = ResetInserter(self.scrubbing)(compressor)
        wiring.connect(m, wiring.flipped(self.piece), absorber.piece)

        stream = Signal()
        full = Cat(absorber.full[PUBLIC], 0) if is_masked else absorber.full
        with m.If(~compressor.busy):
            m.d.sync += stream.eq(full[SECRET])
        m.d.comb += [
            compressor.start.eq(full.any() & ~compressor.busy),
            absorber.consumed.eq(compressor.consumed << stream),
            self.aligned.eq(absorber.aligned),
            self.unsound.eq(compressor.unsound),
        ]
        quiet = ~self.piece.busy & ~absorber.full.any() & ~compressor.busy

        self._count_blocks(m, absorber)
        self._keep_blocks(m, absorber, compressor, stream)
        self._keep_chains(m, compressor, stream)
        if is_masked:
            quiet &= ~self._mask_secrets(m, absorber, compressor).busy
        m.d.sync += self.settled.eq(quiet)
        return m

    def _mask_secrets(self, m: Module, absorber: Absorber, compressor: Compressor) -> MaskedStream:
        """The other RAMs still get the first share of each word, which tells nothing."""
        m.submodules.masked = masked = MaskedStream()
        is_secret = Taps(m, self.read_address[-1] == SECRET, "is_secret")[RAM_LATENCY]
        m.d.comb += [
            masked.byte.eq(absorber.byte),
            masked.byte_address.eq(absorber.byte_address),
            masked.byte_valid.eq(absorber.byte_valid & (absorber.byte_address[-1] == SECRET)),
            masked.full.eq(absorber.full[SECRET]),
            masked.random.eq(self.random),
            masked.read_address.eq(self.read_address),
            masked.write_address.eq(self.write_address),
            masked.write_data.eq(self.write_data),
            masked.write.eq(self.write & (self.write_address[-1] == SECRET)),
            masked.scrubbing.eq(self.scrubbing),
            masked.scrub_address.eq(self.scrub_address),
            absorber.consumed.eq(Cat(compressor.consumed, masked.consumed)),
            self.unsound.eq(compressor.unsound | masked.unsound),
            self.chain.eq(Mux(is_secret, masked.chain, compressor.chain)),
        ]
        return masked

    def _count_blocks(self, m: Module, absorber: Absorber) -> None:
        carries = []
        for n, blocks in enumerate(absorber.blocks):
            count = Signal(WORD_BITS + 1, name=f"blocks{n}", reset_less=True)
            with m.If(self.restart[n] | self.scrubbing):
                m.d.sync += count.eq(0)
            with m.Elif(self.resume & (n == PUBLIC)):
                m.d.sync += count.eq(self.restore_data)
            with m.Elif(absorber.fills[n]):
                m.d.sync += count.eq(count + 1)
            m.d.comb += blocks.eq(count)
            carries.append(count[-1])
        m.d.comb += [
            self.overflowed.eq(Cat(carries).any()),
            self.public_blocks.eq(absorber.blocks[PUBLIC]),
        ]

    def _keep_blocks(
        self, m: Module, absorber: Absorber, compressor: Compressor, stream: Value
    ) -> None:
        blocks = block_ram(m, "blocks", WORD_BITS, len(STREAMS) * BLOCK_WORDS)
        write, lanes = blocks.write_port(granularity=8), WORD_BITS // 8
        lane, word = absorber.byte_address[:2], absorber.byte_address[2:]
        m.d.comb += [
            write.addr.eq(Mux(self.scrubbing, self.scrub_address, word)),
            write.data.eq(absorber.byte[:8].replicate(lanes)),  # zero while scrubbing
            write.en.eq(absorber.byte_valid << lane | self.scrubbing.replicate(lanes)),
            compressor.block.eq(blocks.read(m, Cat(compressor.block_address, stream), "block")),
        ]

    def _keep_chains(self, m: Module, compressor: Compressor, stream: Value) -> None:
        sums = compressor.sum_valid
        address = Mux(sums, Cat(compressor.sum_address, stream), self.write_address)
        address = Mux(self.scrubbing, self.scrub_address[: len(address)], address)
        data = Mux(sums, compressor.sum, self.write_data[:WORD_BITS])

        # Software's word does not wait a cycle as the others do, so that it can be read back.
        valid = register(m, sums | self.write | self.scrubbing, "is_due") | self.restore
        address, data = (
            register(m, address, "due_address"),
            register(m, data, "due_word", clear=self.scrubbing),
        )
        address = Mux(self.restore, Cat(self.restore_address, PUBLIC), address)
        data = Mux(self.restore, self.restore_data, data)

        def copy(name: str, words: int, enable: Value, at: Value) -> Value:
            memory = m.submodules[name] = small_ram(WORD_BITS, words)
            write, fetch = memory.write_port(), memory.read_port(domain="comb")
            m.d.comb += [write.addr.eq(address), write.data.eq(data), write.en.eq(enable)]
            m.d.comb += fetch.addr.eq(at)
            return Value.cast(fetch.data)

        wanted = Mux(compressor.busy, Cat(compressor.chain_address, stream), self.read_address)
        word = copy("chains", len(STREAMS) * CHAIN_WORDS, valid, register(m, wanted, "wanted"))
        is_public = valid & (address[-1] == PUBLIC)
        m.d.comb += [
            compressor.chain.eq(register(m, word, "chain")),
            self.chain.eq(compressor.chain),
            self.public_chain.eq(copy("public", CHAIN_WORDS, is_public, self.public_address)),
        ]
