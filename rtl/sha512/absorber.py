"""Cuts two byte streams into blocks, and pads them."""

from typing import Any

from amaranth.hdl import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from octacurve.spec.regmap import WORD_BITS
from octacurve.spec.sha512 import BLOCK_BYTES

from ..lib.pipeline import Taps, register

PUBLIC, SECRET = STREAMS = range(2)
POSITION_BITS = exact_log2(BLOCK_BYTES)
LENGTH_BYTES = 16


def piece_port(shares: int) -> wiring.Signature:
    """`word` and `single` must hold from the cycle after `start` until `busy` falls."""
    return wiring.Signature(
        {
            "start": Out(len(STREAMS)),  # a bit for each stream that takes the piece
            "word": Out(shares * WORD_BITS),
            "single": Out(1),  # only its lowest byte
            "repeats": Out(1),  # that byte, up to the end of the block
            "pads": Out(1),  # instead, the padding
            "busy": In(1),  # a new piece may start unless this is set
        }
    )


class Absorber(wiring.Component):
    """Moves a byte a cycle to a stream's block, and waits while that block is `full`.

    A byte comes out three cycles after it counts. `blocks` is kept outside, and `fills` adds one.
    """

    def __init__(self, shares: int) -> None:
        self._shares = shares
        super().__init__(
            {
                "piece": In(piece_port(shares)),
                "full": Out(len(STREAMS)),
                "consumed": In(len(STREAMS)),
                "aligned": Out(len(STREAMS)),  # it stands between blocks
                "fills": Out(len(STREAMS)),
                "blocks": In(WORD_BITS).array(len(STREAMS)),
                "byte": Out(shares * 8),
                "byte_address": Out(POSITION_BITS + 1),  # the position, then the stream
                "byte_valid": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        piece = self.piece
        positions = [Signal(POSITION_BITS, name=f"position{n}") for n in STREAMS]
        waiting = Signal(len(STREAMS))
        stream = ~waiting[PUBLIC]
        moves = Cat(waiting[PUBLIC], waiting[SECRET] & stream) & ~self.full
        position = Mux(stream, positions[SECRET], positions[PUBLIC])
        at_end = Signal(len(STREAMS))  # of a block
        wraps = moves & at_end
        for n in STREAMS:
            with m.If(moves[n]):
                m.d.sync += positions[n].eq(positions[n] + 1)
                m.d.sync += at_end[n].eq(positions[n] == BLOCK_BYTES - 2)
        m.d.sync += [
            self.full.eq(self.full & ~self.consumed | wraps),
            self.fills.eq(Mux(piece.pads, 0, wraps)),
            self.aligned.eq(Cat(each == 0 for each in positions)),
        ]

        taken = Signal(range(WORD_BITS // 8))  # bytes of the word
        padded, closing = Signal(), Signal()  # the 1 bit is out; the length fits this block
        tail = Signal(POSITION_BITS)
        ends_block = (closing | piece.repeats) & at_end.bit_select(stream, 1)
        is_last = Mux(piece.pads | piece.repeats, ends_block, piece.single | taken.all())
        ends = Mux(is_last, moves, 0)
        m.d.sync += waiting.eq(waiting & ~ends | piece.start)
        m.d.comb += piece.busy.eq(waiting.any())
        with m.If(moves.any()):
            fits = closing | (position == BLOCK_BYTES - LENGTH_BYTES - 1)
            m.d.sync += [
                taken.eq(Mux(piece.single | piece.pads, 0, taken + 1)),
                Cat(padded, closing).eq(Mux(piece.pads & ~is_last, Cat(1, fits), 0)),
            ]
        with m.If(piece.pads & ~padded):
            m.d.sync += tail.eq(position)

        words = (piece.word.word_select(share, WORD_BITS) for share in range(self._shares))
        plain = Cat(word.word_select(taken, 8) for word in words)
        plain = Mux(piece.pads, Mux(padded, 0, 0x80), plain)
        address = Taps(m, Cat(position, stream), "address")
        lengths = [register(m, self._length_byte(address[1], tail, n), "length") for n in STREAMS]
        length = Mux(address[2][-1], lengths[SECRET], lengths[PUBLIC])
        plain = register(m, register(m, plain, "plain", clear=~piece.busy), "held")
        byte = Mux(Taps(m, closing, "in_length")[2], length, plain)
        m.d.comb += [
            self.byte.eq(register(m, byte, "byte")),
            self.byte_address.eq(address[3]),
            self.byte_valid.eq(Taps(m, moves.any(), "moved")[3]),
        ]
        return m

    def _length_byte(self, address: Value, tail: Value, stream: int) -> Value:
        bits = Cat(Const(0, 3), tail, self.blocks[stream], Const(0, 8 * LENGTH_BYTES))
        big_endian = Array(bits.word_select(n, 8) for n in reversed(range(LENGTH_BYTES)))
        return Value.cast(big_endian[address[: exact_log2(LENGTH_BYTES)]])
