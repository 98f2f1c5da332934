"""SHA-512 for the port: of a seed, or of a signature's challenge."""

from typing import Any

from amaranth.hdl import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import WORD_BITS

from ..lib.pipeline import Taps, register
from ..machine import RAM_LATENCY
from ..sha512.compressor import BLOCK_WORDS, CHAIN_WORDS
from ..sha512.hasher import Hasher
from ..signer.steps import CONSTANT_WORDS
from .ports import WORD_BYTES, CommandWord

SCRUB_CYCLES = 4 * BLOCK_WORDS  # twice through the RAMs, which outlasts the pipelines


class Digester(wiring.Component):
    """While `idle`, a hash `begins`, with the dom2 of RFC 8032 that `options` go on asking for.

    While `hungry`, it may be fed the bytes of `word` that `keep` names, or told that it `ends`.
    The digest then comes out, a word at each `delivers`, and it scrubs itself.
    """

    idle: Out(1)
    begins: In(1)
    options: In(CommandWord)
    hungry: Out(1)
    feeds: In(1)
    word: In(WORD_BITS)
    keep: In(WORD_BYTES)
    ends: In(1)
    overflowed: Out(1)
    delivers: Out(1)
    index: Out(range(CHAIN_WORDS))
    digest: Out(WORD_BITS)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.hasher = hasher = Hasher()
        piece, options = hasher.piece, self.options
        count = Signal(range(SCRUB_CYCLES))
        constants = Array(Const(word, WORD_BITS) for word in CONSTANT_WORDS)
        constant = register(m, Value.cast(constants[count[:5]]), "constant")
        has_domain = options.context_size.any() | options.context | options.prehash
        left, sending = self._send(m, piece)
        rests = (left == 0) & ~sending

        def load(word: Value, keep: Value | int) -> list[Any]:
            return [piece.word.eq(word), left.eq(keep)]

        with m.FSM() as step:
            with m.State("scrubbing"):
                m.d.sync += count.eq(count + 1)
                with m.If(count.all()):
                    m.next = "initialising"
            with m.State("initialising"):
                m.d.sync += count.eq(count + 1)
                with m.If(count == CHAIN_WORDS - 1):
                    m.next = "idle"
            with m.State("idle"), m.If(self.begins):
                m.next = "choosing"
            with m.State("choosing"):
                m.next = "open"
                with m.If(has_domain):
                    m.next = "domain"
            with m.State("domain"), m.If(rests):
                m.d.sync += [count.eq(count + 1), *load(constant, -1)]
                with m.If(count == len(CONSTANT_WORDS) - 1):
                    m.next = "variant"
            with m.State("variant"), m.If(rests):
                m.d.sync += load(Cat(options.prehash, Const(0, 7), options.context_size), 0b11)
                m.next = "open"
            with m.State("open"):
                with m.If(self.feeds):
                    m.d.sync += load(self.word, self.keep)
                with m.Elif(self.ends):
                    m.d.sync += [piece.pads.eq(1), left.eq(1), count.eq(0)]
                    m.next = "padding"
            with m.State("padding"), m.If(rests & hasher.settled):
                m.d.sync += piece.pads.eq(0)
                m.next = "reading"
            with m.State("reading"):
                m.d.sync += count.eq(count + 1)
                with m.If(count == CHAIN_WORDS - 1):
                    m.d.sync += count.eq(0)
                    m.next = "scrubbing"

        index = Taps(m, count[: len(self.index)], "index")
        scrubs = Signal(init=1)  # a cycle late, as the digest's last word is on its way
        m.d.sync += [
            scrubs.eq(step.ongoing("scrubbing")),
            self.hungry.eq(step.ongoing("open") & rests & ~self.feeds & ~self.ends),
            hasher.write.eq(step.ongoing("initialising")),
        ]
        m.d.comb += [
            self.idle.eq(step.ongoing("idle")),
            self.overflowed.eq(hasher.overflowed),
            self.delivers.eq(Taps(m, step.ongoing("reading"), "reads")[RAM_LATENCY]),
            self.index.eq(index[RAM_LATENCY]),
            self.digest.eq(hasher.chain),
            hasher.read_address.eq(index[0]),
            hasher.write_address.eq(index[1]),
            hasher.write_data.eq(constant),
            hasher.scrubbing.eq(scrubs),
            hasher.scrub_address.eq(count),
        ]
        return m

    @staticmethod
    def _send(m: Module, piece: Any) -> tuple[Signal, Signal]:
        """Passes on the bytes of the piece's word that are `left`: all at once, or one by one."""
        left = Signal(WORD_BYTES)
        sending = Signal()
        shift = [piece.word.eq(piece.word >> 8), left.eq(Mux(piece.single, left >> 1, 0))]
        m.d.sync += piece.start.eq(0)
        with m.If(sending):
            with m.If(~piece.busy & ~piece.start.any()):
                m.d.sync += [sending.eq(0), *shift]
        with m.Elif(left[0]):
            m.d.sync += [piece.start.eq(1), sending.eq(1), piece.single.eq(~left.all())]
        with m.Else():
            m.d.sync += [piece.word.eq(piece.word >> 8), left.eq(left >> 1)]
        return left, sending
