"""Carries the words of a step from its sources to its sinks."""

from functools import reduce
from operator import xor
from typing import Any

from amaranth.hdl import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.curves import CURVE25519
from octacurve.spec.regmap import OPERAND_WORDS, WORD_BITS

from ..lib.pipeline import register
from ..machine import RAM_LATENCY
from ..sha512.absorber import piece_port
from ..sha512.compressor import CHAIN_WORDS
from .queue import Entry
from .steps import CONSTANT_WORDS, Step


class Mover(wiring.Component):
    """Runs `step` while `live`, one word at a time, and says `finished` when the last has landed.

    The store, the chains, the result and the queue must answer RAM_LATENCY cycles after
    `read_index` or `takes`. `word` is for the sinks at `write_index` when `lands`, and zero outside
    a move. No step begins until it is `allowed`. Only the store and the chains have a second share.
    """

    def __init__(self, shares: int) -> None:
        self._shares, bits = shares, shares * WORD_BITS
        super().__init__(
            {
                "step": In(Step),
                "live": In(1),
                "allowed": In(1),
                "finished": Out(1),
                "read_index": Out(range(CHAIN_WORDS)),
                "store": In(bits),
                "chain": In(bits),
                "result": In(WORD_BITS),
                "variant": In(16),
                "message": In(Entry),
                "message_ready": In(1),
                "takes": Out(1),  # the sources' word
                "write_index": Out(range(CHAIN_WORDS)),
                "word": Out(bits),
                "lands": Out(1),
                "piece": Out(piece_port(shares)),
                "is_aligned": In(1),  # the secret stream
                "paused": Out(1),  # the latest message did
            }
            | ({"random": In(WORD_BITS), "converting": In(1)} if shares > 1 else {})
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        step, index, piece = self.step, self.read_index, self.piece
        sources = step.sources
        moves = sources.as_value().any() | step.sinks.mailbox | step.pads | step.zero_byte
        busy = piece.busy | self.converting if self._shares > 1 else piece.busy

        drained = Signal()  # every word is taken
        is_there = moves & self.allowed & (self.message_ready | ~sources.message)
        asking = self.live & is_there & ~drained
        answers = Signal(RAM_LATENCY)
        m.d.sync += answers.eq(Mux(asking & ~self.takes, Cat(1, answers), 0))
        m.d.comb += self.takes.eq(answers[-1] & ~busy)

        ends_message = sources.message & self.message.ends
        is_last = Mux(step.wide, index.all(), index == OPERAND_WORDS - 1)
        is_last = Mux(sources.message, self.message.ends, is_last | sources.variant & index[0])
        single = sources.variant | step.zero_byte | sources.message & self.message.single
        gathered = self._clamp(self._gather(m))
        with m.If(self.takes):
            m.d.sync += [
                index.eq(index + 1),
                drained.eq(is_last | step.pads | step.zero_byte),
                self.write_index.eq(index),
                self.word.eq(gathered),
                piece.single.eq(single),
                piece.repeats.eq(step.aligns),
                piece.pads.eq(step.pads),
            ]
            with m.If(ends_message):
                m.d.sync += self.paused.eq(self.message.word[0])
        with m.If(~self.live):
            m.d.sync += [index.eq(0), drained.eq(0), self.word.eq(0)]
        m.d.sync += self.lands.eq(self.takes)

        is_needless = step.pads & self.paused | step.aligns & self.is_aligned
        feeds = self.takes & ~ends_message & ~is_needless
        is_over = Mux(moves, drained & ~busy, self.allowed)
        m.d.sync += self.finished.eq(self.live & is_over & ~self.finished)
        m.d.comb += [piece.start.eq(Mux(feeds, step.sinks.streams, 0)), piece.word.eq(self.word)]
        return m

    def _gather(self, m: Module) -> Value:
        sources, index = self.step.sources, self.read_index
        constants = Array(Const(word, WORD_BITS) for word in CONSTANT_WORDS)
        constant = Value.cast(constants[index | self.step.place[:5]])
        words = [
            Mux(sources.store, self.store, 0),
            Mux(sources.chain, self.chain, 0),
            Mux(sources.message, self.message.word, 0),
            Mux(sources.variant, self.variant.word_select(index[0], 8), 0),
            register(m, self.result, "result", clear=~sources.result),
            register(m, constant, "constant", clear=~sources.constant),
        ]
        if self._shares > 1:
            words.append(Mux(self.step.refreshes, self.random.replicate(self._shares), 0))
        return reduce(xor, words)

    def _clamp(self, word: Value) -> Value:
        """As RFCs 7748 and 8032 ask, in the first eight words. Only one share gets the top bit."""
        clamps, index = self.step.clamps, self.read_index
        top_word, top_bit = divmod(CURVE25519.field.bits - 1, WORD_BITS)
        shares = []
        for n in range(self._shares):
            share = word.word_select(n, WORD_BITS)
            share = Mux(clamps & (index == 0), share & -CURVE25519.cofactor, share)[:WORD_BITS]
            shares.append(Mux(clamps & (index == top_word), Cat(share[:top_bit], n == 0), share))
        return Cat(shares)
