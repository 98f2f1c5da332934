"""The compression function, at two cycles a round."""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import WORD_BITS
from octacurve.spec.sha512 import (
    BIG_SIGMAS,
    BLOCK_BYTES,
    DIGEST_BYTES,
    LANE_BITS,
    ROUND_CONSTANTS,
    ROUNDS,
    SMALL_SIGMAS,
)

from ..lib.pipeline import parity, register
from ..lib.ram import block_ram
from ..machine import RAM_LATENCY

CHAIN_WORDS = 8 * DIGEST_BYTES // WORD_BITS
BLOCK_WORDS = 8 * BLOCK_BYTES // WORD_BITS

# A *beat* is two cycles, and moves one lane. The chain shifts into the state, the rounds run, and
# the state shifts out with the chain added. These are the beats in which the lanes are asked for.
_LOAD = range(CHAIN_WORDS // 2)
_ROUNDS = range(_LOAD.stop, _LOAD.stop + ROUNDS)
_MESSAGE, _SCHEDULED = _ROUNDS[: BLOCK_WORDS // 2], _ROUNDS[BLOCK_WORDS // 2 :]
_ADD = range(_ROUNDS.stop, _ROUNDS.stop + len(_LOAD))
# So many beats later, a lane enters the schedule, is summed there, gets its constant, is added to
# h and then to d, acts on e, and is in `t`, from where it acts on a.
_ENTERS, _SUMMED, _KEYED, _IN_H, _IN_D, _ACTS, _LEAVES = range(1, 8)
CYCLES = 2 * (_ADD.stop + _LEAVES)


def _sigma(x: Value, first: int, second: int, third: int) -> Value:
    return x.rotate_right(first) ^ x.rotate_right(second) ^ x.rotate_right(third)


def _small_sigma(x: Value, first: int, second: int, shift: int) -> Value:
    return x.rotate_right(first) ^ x.rotate_right(second) ^ x.shift_right(shift)


def _swap_bytes(word: Value) -> Value:
    return Cat(word.word_select(n, 8) for n in reversed(range(len(word) // 8)))


class Compressor(wiring.Component):
    """Adds one block to a chaining value. Both are in RAM outside, as little-endian byte strings.

    `start` must find it idle; `busy` then lasts CYCLES. Both RAMs must answer in RAM_LATENCY
    cycles. `consumed` says that the block has been read. Soon after the end, nothing is left in it.
    """

    start: In(1)
    busy: Out(1)
    consumed: Out(1)
    unsound: Out(1)  # a round constant has flipped
    block_address: Out(range(BLOCK_WORDS))
    block: In(WORD_BITS)
    chain_address: Out(range(CHAIN_WORDS))
    chain: In(WORD_BITS)
    sum_address: Out(range(CHAIN_WORDS))
    sum: Out(WORD_BITS)
    sum_valid: Out(1)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        cycle = Signal(range(CYCLES))
        second_half, beat = cycle[0], cycle[1:]
        last = Signal()
        m.d.sync += [
            last.eq(cycle == CYCLES - 2),
            self.busy.eq(self.start | self.busy & ~last),
            cycle.eq(Mux(self.busy & ~last, cycle + 1, 0)),
            self.consumed.eq(cycle == 2 * _MESSAGE.stop - 2),
        ]

        def during(name: str, beats: range, later: int) -> Value:
            flag = Signal(name=name)
            with m.If(second_half & (beat == beats.start + later - 1)):
                m.d.sync += flag.eq(1)
            with m.Elif(second_half & (beat == beats.stop + later - 1)):
                m.d.sync += flag.eq(0)
            return flag

        def chain_word(later: int) -> Value:
            """The last lane goes first, as it has furthest to shift."""
            return Cat(second_half, ~(beat - later)[:3])

        m.d.comb += [
            self.chain_address.eq(chain_word(0)),
            self.block_address.eq(cycle - 2 * _MESSAGE.start),
        ]
        from_block = during("from_block", _MESSAGE, _ENTERS)
        fetched = _swap_bytes(Mux(from_block, self.block, self.chain))
        lane = Cat(fetched, register(m, fetched, "high_half", clear=~self.busy))

        advance = Signal(init=1)  # also while idle, to flush the schedule
        m.d.sync += advance.eq(~second_half | last)
        scheduled = during("scheduled", _SCHEDULED, _ENTERS), during("summed", _SCHEDULED, _SUMMED)
        w = self._schedule(m, lane, advance, *scheduled)
        keyed = register(
            m, (w + self._round_constant(m, cycle, advance))[:-1], "keyed", enable=advance
        )
        live = during("live", range(_ADD.stop + 3), _IN_H)
        rounds = (during("rounds", _ROUNDS, later) for later in (_IN_H, _ACTS, _LEAVES))
        t = self._rounds(m, keyed, advance, live, *rounds)
        m.d.comb += [
            self.sum.eq(_swap_bytes(Mux(second_half, t[:WORD_BITS], t[WORD_BITS:]))),
            self.sum_address.eq(chain_word(_LEAVES)),
            self.sum_valid.eq(during("leaving", _ADD, _LEAVES)),
        ]
        return m

    def _schedule(
        self, m: Module, lane: Value, advance: Value, scheduled: Value, summed: Value
    ) -> Value:
        """`w[n]` is W(t - n). Return the newest: `lane`, or the next of the schedule."""

        def step(value: Value, name: str, clear: Value | int = 0) -> Value:
            return register(m, value, name, enable=advance, clear=clear)

        w = {1: Signal(LANE_BITS, name="w1", reset_less=True)}
        for n in range(2, 16):
            w[n] = step(w[n - 1], f"w{n}")
        w[16] = step(w[15], "w16", clear=advance & ~scheduled)
        of_w2 = step(_small_sigma(w[1], *SMALL_SIGMAS[1]), "of_w2")
        of_w15 = step(
            Mux(scheduled, _small_sigma(w[14], *SMALL_SIGMAS[0]), lane), "of_w15", ~self.busy
        )
        young = register(m, (of_w2 + w[7])[:-1], "young", clear=~summed)
        old = register(m, (of_w15 + w[16])[:-1], "old")
        with m.If(advance):
            m.d.sync += w[1].eq(young + old)
        return w[1]

    def _round_constant(self, m: Module, cycle: Value, advance: Value) -> Value:
        """Zero outside the rounds."""
        lanes = [0] * (_ROUNDS.start + _KEYED - RAM_LATENCY // 2 - 1) + list(ROUND_CONSTANTS)
        halves = [half for lane in lanes for half in divmod(lane, 1 << WORD_BITS)]
        words = [half | half.bit_count() % 2 << WORD_BITS for half in halves]
        rom = block_ram(m, "round_constants", WORD_BITS + 1, 1 << len(cycle), words)
        word = rom.read(m, cycle, "constant_half")
        half = word[:WORD_BITS]
        m.d.sync += self.unsound.eq(parity(m, word, "constant_parities"))
        lane = Cat(half, register(m, half, "constant_high"))
        return register(m, lane, "constant", enable=advance)

    def _rounds(
        self, m: Module, keyed: Value, advance: Value, live: Value, *rounds: Value
    ) -> Value:
        """`rounds` says when they reach h, e and a. Outside them the lanes only circle, through
        t, a, b, d, e, f, next_h and h, and `keyed` is added after f.

        So that a beat's first cycle has only LUTs, and its second only a carry chain, h and d hold
        their sums with all that is known before the round, and a, b and c run a beat behind.
        """
        names = ("t", "a", "b", "c", "d", "e", "f", "g", "next_h", "h")
        state = [Signal(LANE_BITS, name=name, reset_less=True) for name in names]
        t, a, b, c, d, e, f, g, next_h, h = state
        for_h, for_e, for_a = rounds
        keyed_f = register(m, (f + keyed)[:-1], "keyed_f")
        for_d = register(m, keyed_f, "for_d", enable=advance, clear=advance & ~for_h)
        of_e = Mux(for_e, _sigma(e, *BIG_SIGMAS[1]), 0), Mux(for_e, e & f | ~e & g, 0)
        of_a = Mux(for_a, _sigma(a, *BIG_SIGMAS[0]), 0), Mux(for_a, a & b | a & c | b & c, 0)

        def total(x: Value, y: Value, z: Value, name: str) -> Value:
            carries = (x & y | x & z | y & z).shift_left(1)[:LANE_BITS]
            return register(m, x ^ y ^ z, f"{name}_bits") + register(m, carries, f"{name}_carries")

        next_t, next_a, next_e = total(*of_e, h, "t"), total(*of_a, t, "a"), total(*of_e, d, "e")
        following = [next_t, next_a, a, b, b + for_d, next_e, e, f, keyed_f, next_h]
        with m.If(~live):
            m.d.sync += Cat(state).eq(0)
        with m.Elif(advance):
            m.d.sync += [lane.eq(value) for lane, value in zip(state, following, strict=True)]
        return t
