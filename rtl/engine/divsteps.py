"""The unit that inverts by divsteps, as `octacurve/spec/divsteps.py` defines them."""

from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring

from octacurve.spec.divsteps import steps_to_invert
from octacurve.spec.field import ElementFormat

from ..lib.pipeline import Taps, add_with_carry, register
from ..lib.unit import ANNOUNCE_LEAD, unit_port
from ..machine import DIVSTEP_WORD_BITS


class _Choice(NamedTuple):
    """What a step does. Each holds for the whole of the step's pass."""

    swaps: Value
    flips: Value  # inverts f and d on their way, so that they are kept inverted while delta > 0
    skips: Value  # g is even; this one runs a cycle ahead


class Divsteps(wiring.Component):
    """Given 2z for a z below p, returns a signed d with |d| < p and d * z = 1 or -1 mod p, or 0.

    f and g start as p and z, and d and e as 0 and 1. Every step does to (d, e) mod p what it does
    to (f, g), so d * z = f mod p throughout, and f ends as 1 or -1. Each of the four circles in a
    ring of registers, a word each cycle, and a step is one *pass*. The first pass only halves 2z.

    `a` begins a cycle after `start`, which takes `tag`. The result begins `inverse_latency` cycles
    after `start`. While the unit is idle, constants flush its rings.
    """

    def __init__(self, element: ElementFormat, tag_bits: int) -> None:
        self._is_wide = element.words == 1
        self._element = ElementFormat(element.field, DIVSTEP_WORD_BITS)
        super().__init__(unit_port(element.word_bits, tag_bits))

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        element, words = self._element, self._element.words
        start, a = self._narrowed(m)

        running = Signal()
        loading = Signal()
        fresh = Signal(init=1)  # the rings take their first values
        self._idle = idle = ~running
        phase = Signal(words)  # bit n: the rings' first registers hold word n
        steps = steps_to_invert(element.field)
        left = Signal(steps.bit_length() + 1, reset_less=True)  # counts down to -2
        m.d.sync += left.eq(Mux(idle, steps - 1, left - phase[0]))
        last_is_next = Signal()
        m.d.comb += last_is_next.eq(left[-1] & left[0])
        ending = Taps(m, phase[-1] & last_is_next, "ending")
        m.d.sync += [
            phase.eq(Cat(start[1] | phase[-1] & ~ending[words], phase)),
            running.eq(start[0] | running & ~ending[words]),
            loading.eq(start[0] | loading & ~start[words]),
            fresh.eq(ending[words] | idle | fresh & ~start[words]),
        ]

        f, g, d, e = (Signal(element.word_bits, name=name, reset_less=True) for name in "fgde")
        next_is_odd = Signal()
        choice, carry_in = self._choose(m, phase, next_is_odd, last_is_next)
        f_ring, f_addend = self._keep(m, f, g, choice, "f")
        d_ring, d_addend = self._keep(m, d, e, choice, "d")

        g_sum, g_carry = self._add(m, g, f_addend, *carry_in, "g_sum")
        g_tops = register(m, g[-1] & ~start[words + 1] ^ f_addend[-1], "g_tops")  # 2z has no sign
        g_half = self._halve(m, g_sum, register(m, g_tops ^ g_carry, "g_sign"), phase[1], "g")
        m.d.comb += next_is_odd.eq(g_sum[1])

        # An odd sum gains or loses p, against the sign of its addend. That keeps |e| below p.
        e_sum, e_carry = self._add(m, e, d_addend, *carry_in, "e_sum")
        is_odd, is_negative = phase[0] & (e[0] ^ d_addend[0] ^ carry_in[0]), d_ring[1][-1]
        gains, loses = (
            Taps(m, is_odd & is_negative, "gains"),
            Taps(m, is_odd & ~is_negative, "loses"),
        )
        p = element.field.p
        correction = register(m, self._spell(gains, p) | self._spell(loses, -p), "correction")
        allow = register(m, ~phase[0], "even_allow")
        e_even, even_carry = self._add(m, e_sum, correction, Const(0, 1), allow, "e_even")
        e_tops = register(m, e[-1] ^ d_addend[-1], "e_tops")
        e_tops = register(m, e_tops ^ e_carry ^ loses[words], "even_tops")
        e_half = self._halve(m, e_even, register(m, e_tops ^ even_carry, "e_sign"), phase[2], "e")

        usual = element.split(p)[1]  # so that most bits need only their flip-flop's set pin
        unusual = p ^ sum(usual << shift for shift in range(0, element.bits, element.word_bits))
        m.d.sync += [
            f.eq(Mux(fresh, usual ^ self._spell(start, unusual, delay=1), f_ring[words - 1])),
            g.eq(Mux(fresh, Mux(loading, a, 0), g_half[words - 3])),
            d.eq(Mux(fresh, 0, d_ring[words - 1])),
            e.eq(Mux(fresh, self._spell(start, 2, delay=1), e_half[words - 4])),
        ]
        self._deliver(m, d_ring, ending)
        return m

    def _narrowed(self, m: Module) -> tuple[Taps, Value]:
        """Return `start` and `a` as a narrow port would have them."""
        if not self._is_wide:
            return Taps(m, self.start, "start"), self.a
        start = Taps(m, register(m, self.start, "taking"), "start")
        rest = Signal.like(self.a, reset_less=True)
        m.d.sync += rest.eq(Mux(start[0], self.a, rest >> DIVSTEP_WORD_BITS))
        return start, rest[:DIVSTEP_WORD_BITS]

    def _choose(
        self, m: Module, phase: Value, next_is_odd: Value, last_is_next: Value
    ) -> tuple[_Choice, tuple[Value, Value]]:
        """Decide the next step during this one. Also return the `force` and `allow` of its sums."""

        def state(name: str, bits: int = 1, init: int = 0) -> Signal:
            return Signal(bits, name=name, init=init, reset_less=True)

        most = steps_to_invert(self._element.field)
        delta = state("delta", most.bit_length() + 1)  # less 1/2, and a step ahead
        is_positive, is_odd, will_swap = (
            state("is_positive", init=1),
            state("odd"),
            state("will_swap"),
        )
        swaps, flips, skips = state("swaps"), state("flips", init=1), state("skips", init=1)
        with m.If(phase[1]):
            m.d.sync += [is_odd.eq(next_is_odd), will_swap.eq(next_is_odd & is_positive)]
        with m.If(phase[2]):
            m.d.sync += delta.eq((delta ^ will_swap.replicate(len(delta))) + 1)
        with m.If(phase[-2]):
            m.d.sync += skips.eq(~is_odd)
        with m.If(phase[-1]):
            will_be_positive = ~delta[-1] & ~last_is_next  # the result is to leave uninverted
            m.d.sync += [
                swaps.eq(will_swap),
                flips.eq(will_be_positive ^ (is_positive & ~will_swap)),
                is_positive.eq(will_be_positive),
            ]
        with m.If(self._idle):
            for each in (delta, is_positive, is_odd, will_swap, swaps, flips, skips):
                m.d.sync += each.eq(each.init)
        force = register(m, phase[-1] & will_swap, "force")
        allow = register(m, will_swap | phase[:-1].any(), "allow")
        return _Choice(swaps, flips, skips), (force, allow)

    def _keep(
        self, m: Module, own: Value, other: Value, choice: _Choice, name: str
    ) -> tuple[Taps, Value]:
        """Return the ring of f or d, whose tap n is n cycles behind `own`, and what it adds."""
        ring = Taps(m, Mux(choice.swaps, other, own) ^ choice.flips.replicate(len(own)), name)
        return ring, register(
            m, ring[self._element.words - 1], f"{name}_addend", clear=choice.skips
        )

    def _add(
        self, m: Module, a: Value, b: Value, force: Value, allow: Value, name: str
    ) -> tuple[Value, Value]:
        """One more place at the bottom kills, passes or forces the last word's carry."""
        total = Signal(len(a) + 1, name=name, reset_less=True)
        exact = add_with_carry(Cat(force, a), Cat(allow, b), total[-1])
        m.d.sync += total.eq(Mux(self._idle, 0, exact[1:]))
        return total[:-1], total[-1]

    def _halve(self, m: Module, words: Value, sign: Value, is_top: Value, name: str) -> Taps:
        """Tap 0 is a cycle behind `words`, since each takes a bit from the next."""
        word = register(m, words[1:], f"{name}_upper")
        return Taps(m, Cat(word, Mux(is_top, sign, words[0])), f"{name}_half")

    def _spell(self, pulse: Taps, number: int, delay: int = 0) -> Value:
        """The words of `number`, from `delay` cycles after a pulse; zero at other times."""
        words = enumerate(self._element.split(number), delay)
        return reduce(or_, (Mux(pulse[n], word, 0) for n, word in words if word))

    def _deliver(self, m: Module, d: Taps, ending: Taps) -> None:
        """`ending[1]` is the first cycle of the last pass."""
        words = self._element.words
        if self._is_wide:
            turns = [words + 1]
            value: Value = Cat(d[words - word] for word in range(words))
        else:
            turns, value = [2 + word for word in range(words)], d[1]
        rests = register(m, ~Cat(ending[turn - 1] for turn in turns).any(), "rests")
        m.d.comb += [
            self.announce.eq(ending[turns[0] - ANNOUNCE_LEAD]),
            self.result_tag.eq(register(m, self.tag, "tag", enable=self.start)),
            self.result.eq(Mux(rests, 0, value)),
        ]
