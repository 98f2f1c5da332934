"""Fixed powers of field elements."""

from collections.abc import Sequence

from ..microcode.trace import Element, Program, assign
from .chains import chain_to

Lanes = Sequence[Element]
LONGEST_UNROLLED = 2


class FermatChain:
    """Raises `width` elements side by side: each one's products fill the other's latency."""

    def __init__(self, program: Program, width: int) -> None:
        self._program = program
        self._running = program.variables(width)

    def power(self, z: Lanes, exponent: int) -> Lanes:
        powers = {1: z}
        for rung in chain_to(exponent):
            powers[rung.exponent] = self._rung(
                powers[rung.base], rung.squarings, powers[rung.factor]
            )
        return powers[exponent]

    def _rung(self, base: Lanes, squarings: int, factor: Lanes) -> Lanes:
        """Return base^(2^squarings) * factor."""
        if squarings <= LONGEST_UNROLLED:
            for _ in range(squarings):
                base = [lane.square() for lane in base]
        else:
            assign(self._running, [lane.square() for lane in base])
            self._program.call(self._keep_squaring, counter=squarings - 2)
            base = self._running
        return [a * b for a, b in zip(base, factor, strict=True)]

    def _keep_squaring(self) -> None:
        with self._program.loop():
            assign(self._running, [lane.square() for lane in self._running])
