"""Logic on masked bits. A value here is two shares, whose exclusive or is the bit.

Whatever is linear acts on each share alone. The AND is HPC3, from Knichel and Moradi, "Low-Latency
Hardware Private Circuits", who prove it probe-isolating (PINI) under glitches. So it stays secure
at first order however it is joined to others of its kind and to linear logic.
"""

from amaranth.hdl import Cat, Module, Signal, Value

from .pipeline import register


class Gadgets:
    """Each takes two bits of `random`, which must be fresh in every cycle, and one cycle."""

    def __init__(self, m: Module, random: Value) -> None:
        self._m, self._random = m, iter(random)

    def and_xor(
        self, x: Value, y: Value, z: Value, name: str, clear: Value, enable: Value | int = 1
    ) -> Value:
        """Return x & y ^ z. The registers stop glitches, so no tool may move them."""
        r, s = (next(self._random).replicate(2) for _ in range(2))
        terms = Cat(x & y ^ z, x, y.rotate_left(1) ^ r, ~x & r ^ s)
        stored = register(self._m, terms, name, enable=enable, clear=clear)
        own, held, crossed, cancelling = (stored.word_select(n, 2) for n in range(4))
        return own ^ held & crossed ^ cancelling

    def add(self, x: Value, y: Value, name: str, ends: Value, enable: Value | int = 1) -> Value:
        """Return the sum of two streams of bits, the lowest first. `ends` drops the carry."""
        carry = Signal(2, name=f"{name}_carry")
        self._m.d.comb += carry.eq(
            self.and_xor(x ^ carry, y ^ carry, carry, f"{name}_terms", ends, enable)
        )
        return register(self._m, x ^ y ^ carry, name)
