"""The source of the masks.

Trivium, as Cassiers, Masure, Momin, Moos, Moradi and Standaert advise in "Randomness Generation
for Secure Hardware Masking - Unrolled Trivium to the Rescue".
"""

from typing import Any

from amaranth.hdl import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.regmap import WORD_BITS

_LENGTHS = 93, 84, 111
_OUTPUT_TAPS = 66, 69, 66
_FEEDBACK_TAPS = 69, 78, 87


class Trivium(wiring.Component):
    """Takes a word's worth of steps whenever it `runs`, and stirs in `seed`.

    A protected command's random operands fill the whole state, so there is no key to set up.
    """

    runs: In(1)
    seed: In(WORD_BITS)
    random: Out(WORD_BITS)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        # The oldest bit is the lowest. The last three are ones, as in the cipher's own set-up.
        lines = [Signal(n, name=f"line{n}", init=0b111 * (n == _LENGTHS[-1])) for n in _LENGTHS]

        def tap(line: Value, age: int) -> Value:
            return line[len(line) - age :][:WORD_BITS]

        oldest = [[tap(line, len(line) - n) for n in range(3)] for line in lines]
        outputs = [tap(lines[n], age) ^ oldest[n][0] for n, age in enumerate(_OUTPUT_TAPS)]
        with m.If(self.runs):
            m.d.sync += self.random.eq(outputs[0] ^ outputs[1] ^ outputs[2])
            for n, (line, age) in enumerate(zip(lines, _FEEDBACK_TAPS, strict=True)):
                fed = outputs[n - 1] ^ oldest[n - 1][1] & oldest[n - 1][2] ^ tap(line, age)
                m.d.sync += line.eq(Cat(line[WORD_BITS:], fed if n else fed ^ self.seed))
        return m
