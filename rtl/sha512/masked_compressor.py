"""The compression function on two shares, at one bit a cycle."""

from functools import reduce
from operator import xor
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import WORD_BITS
from octacurve.spec.sha512 import (
    BIG_SIGMAS,
    LANE_BITS,
    ROUND_CONSTANTS,
    ROUNDS,
    SMALL_SIGMAS,
)

from ..lib.gadgets import Gadgets
from ..lib.pipeline import Taps, register
from ..lib.ram import block_ram
from .compressor import BLOCK_WORDS, CHAIN_WORDS

RANDOM_BITS = 24

# A *beat* moves one lane. As in `Compressor`, the chain shifts into the state, the rounds run, and
# the state shifts out with the chain added. In these beats the lanes enter the schedule, and in
# the next they are used.
_LOAD = range(CHAIN_WORDS // 2)
_ROUNDS = range(_LOAD.stop, _LOAD.stop + ROUNDS)
_MESSAGE, _SCHEDULED = _ROUNDS[: BLOCK_WORDS // 2], _ROUNDS[BLOCK_WORDS // 2 :]
_ADD = range(_ROUNDS.stop, _ROUNDS.stop + len(_LOAD))
# A bit's *stage* is how many cycles it is behind its place in the beat. These end the sums.
_SCHEDULE_STAGE, _STATE_STAGE = 3, 4
CYCLES = (_ADD.stop + 1) * LANE_BITS + _STATE_STAGE + 1
_CONSTANT_BITS = 4  # in a word of their ROM


class _Line:
    """The last `lanes` lanes of `source`, which is in that `stage`."""

    def __init__(self, m: Module, name: str, lanes: int, stage: int, busy: Value) -> None:
        self.source, self._stage = Signal(2, name=name), stage
        self._history = []
        for n, newest in enumerate(self.source):
            line = Signal(lanes * LANE_BITS, name=f"{name}{n}", reset_less=True)
            m.d.sync += line.eq(Mux(busy, Cat(newest, line), 0))
            self._history.append(Cat(newest, line))

    def bit(self, lanes_ago: int, stage: int = 0, higher: int = 0) -> Value:
        delay = lanes_ago * LANE_BITS - higher + stage - self._stage
        return Cat(share[delay] for share in self._history)


class MaskedCompressor(wiring.Component):
    """`Compressor`'s ports, with a second share above each word. `random` is always fresh."""

    start: In(1)
    busy: Out(1)
    consumed: Out(1)
    unsound: Out(1)
    random: In(RANDOM_BITS)
    block_address: Out(range(BLOCK_WORDS))
    block: In(2 * WORD_BITS)
    chain_address: Out(range(CHAIN_WORDS))
    chain: In(2 * WORD_BITS)
    sum_address: Out(range(CHAIN_WORDS))
    sum: Out(2 * WORD_BITS)
    sum_valid: Out(1)

    def elaborate(self, platform: Any) -> Module:
        self._m = m = Module()
        self._cycle = cycle = Signal(range(CYCLES))  # in stage -1
        self._position, self._beat = position, beat = cycle[:6], cycle[6:]
        self._gadgets = Gadgets(m, self.random)
        self._lane_ends = Taps(m, register(m, position.all() | ~self.busy, "ends"), "ends")
        self._last = last = Signal()
        m.d.sync += [
            last.eq(cycle == CYCLES - 1),
            self.busy.eq(self.start | self.busy & ~last),
            cycle.eq(Mux(self.busy & ~last, cycle + 1, 0)),
            self.consumed.eq(cycle == _MESSAGE.stop * LANE_BITS),
        ]

        def chain_word(later: int) -> Value:
            """The last lane goes first, and a lane's low bits are in its second word."""
            return Cat(~position[-1], ~(beat - later)[:3])

        m.d.comb += [
            self.chain_address.eq(chain_word(0)),
            self.block_address.eq(Cat(~position[-1], beat - _MESSAGE.start)),
        ]
        a = self._rounds(self._schedule())

        word_ends = register(m, position[:-1].all(), "word_ends")
        leaves = Taps(m, word_ends & self._during(_ADD, 1)[0], "leaves")
        bits = [a.bit(0, _STATE_STAGE + WORD_BITS - 1 - _swapped(n)) for n in range(WORD_BITS)]
        address = register(m, chain_word(1), "leaving", enable=position[:-1].all())
        m.d.comb += [
            self.sum.eq(Cat(bit[share] for share in range(2) for bit in bits)),
            self.sum_address.eq(address),
            self.sum_valid.eq(leaves[_STATE_STAGE] & self.busy),
        ]
        return m

    def _during(self, beats: range, later: int = 0) -> Taps:
        """Return a flag by stage."""
        is_in = (self._beat >= beats.start + later) & (self._beat < beats.stop + later)
        return Taps(self._m, register(self._m, is_in, "during"), "during")

    def _add(self, x: Value, y: Value, stage: int, name: str) -> Value:
        return self._gadgets.add(x, y, name, self._lane_ends[stage])

    def _sigma(self, line: _Line, lanes_ago: int, amounts: tuple[int, ...], shifts: bool) -> Value:
        """The last of `amounts` may be a shift, and the others are rotations."""
        terms = []
        for amount in amounts:
            wraps = register(self._m, self._position >= LANE_BITS - amount, f"wraps{amount}")
            is_shift = shifts and amount == amounts[-1]
            wrapped = 0 if is_shift else line.bit(lanes_ago + 1, higher=amount)
            terms.append(Mux(wraps, wrapped, line.bit(lanes_ago, higher=amount)))
        return reduce(xor, terms)

    def _schedule(self) -> _Line:
        m = self._m
        w = _Line(m, "w", BLOCK_WORDS // 2 + 1, _SCHEDULE_STAGE, self.busy)
        of_w15 = register(m, self._sigma(w, 15, SMALL_SIGMAS[0], shifts=True), "of_w15")
        of_w2 = register(m, self._sigma(w, 2, SMALL_SIGMAS[1], shifts=True), "of_w2")
        old = self._add(of_w15, w.bit(16, 1), 1, "old")
        young = self._add(of_w2, w.bit(7, 1), 1, "young")
        scheduled = self._add(old, young, 2, "scheduled")

        index = Taps(m, _swapped(self._position[:-1]), "index")[2]
        from_block, from_chain = (
            register(
                m, Cat(word.word_select(n, WORD_BITS).bit_select(index, 1) for n in (0, 1)), "bit"
            )
            for word in (self.block, self.chain)
        )
        fetched = register(m, Mux(self._during(_MESSAGE)[2], from_block, from_chain), "fetched")
        m.d.comb += w.source.eq(Mux(self._during(_SCHEDULED)[_SCHEDULE_STAGE], scheduled, fetched))
        return w

    def _rounds(self, w: _Line) -> _Line:
        """Outside them, `w` is only added to the lane that leaves, which then enters again."""
        m, rounds = self._m, self._during(_ROUNDS, 1)
        a, e = (_Line(m, name, 4, _STATE_STAGE, self.busy) for name in "ae")
        (a1, b, c), (e1, f, g) = ([line.bit(n) for n in (1, 2, 3)] for line in (a, e))
        rests = ~rounds[0]
        of_a = register(m, self._sigma(a, 1, BIG_SIGMAS[0], shifts=False), "of_a", clear=rests)
        of_e = register(m, self._sigma(e, 1, BIG_SIGMAS[1], shifts=False), "of_e", clear=rests)
        majority = self._gadgets.and_xor(a1 ^ b, b ^ c, b, "majority", rests)
        choice = self._gadgets.and_xor(e1, f ^ g, g, "choice", rests)

        keyed = self._add(w.bit(1), Cat(self._round_constant(), 0), 0, "keyed")
        with_h = self._add(keyed, e.bit(4, 1), 1, "with_h")
        t1 = self._add(with_h, self._add(of_e, choice, 1, "with_e"), 2, "t1")
        t2 = register(m, self._add(of_a, majority, 1, "t2"), "late_t2")
        next_a = self._add(t1, t2, 3, "next_a")
        next_e = self._add(a.bit(4, 3), Mux(rounds[3], t1, 0), 3, "next_e")
        with m.If(self._during(range(_ADD.stop), 1)[_STATE_STAGE]):
            m.d.comb += [a.source.eq(next_a), e.source.eq(next_e)]
        return a

    def _round_constant(self) -> Value:
        """Zero outside the rounds. The bits that come out have their parity checked."""
        m = self._m
        lanes = [0] * (_ROUNDS.start + 1) + list(ROUND_CONSTANTS)
        stream = sum(lane << n * LANE_BITS for n, lane in enumerate(lanes)) >> 2  # two stages early
        starts = range(0, 1 << len(self._cycle), _CONSTANT_BITS)
        words = [(stream >> start) % (1 << _CONSTANT_BITS) for start in starts]
        rom = block_ram(m, "round_constants", _CONSTANT_BITS, len(words), words)
        word = rom.read(m, self._cycle[2:], "constants")
        bit = register(m, word.bit_select(Taps(m, self._cycle[:2], "column")[2], 1), "constant")
        odd = Signal()
        m.d.sync += [
            odd.eq(Mux(self.busy, odd ^ bit, stream.bit_count() % 2)),
            self.unsound.eq(self._last & odd),
        ]
        return bit


def _swapped(position: Any) -> Any:
    """Where a bit of a lane's half is in its word, whose bytes are in the opposite order."""
    return position ^ WORD_BITS - 8
