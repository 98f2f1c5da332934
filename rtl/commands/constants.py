"""The check of the constants' ROM."""

from ..microcode.trace import Program, Test


class ConstantCheck:
    """A flipped constant lasts, so it would spoil a second pass just as it did the first.

    The comb's tables are left out: a flip in them takes the point off its curve.
    """

    def __init__(self, program: Program) -> None:
        self._program = program

    def __call__(self) -> None:
        self._program.call_once_all_is_traced(self._sum_constants)

    def _sum_constants(self) -> None:
        """They add up to the sign bit alone, which takes no constant to recognise: of all
        numbers, only that one and its negative both have the bit set."""
        program, sign = self._program, self._program.element_format.bits - 1
        values = program.single_constants()
        values.append(((1 << sign) - sum(values)) % (2 << sign))
        one, other = map(program.copy, values[:2])
        for value in values[2:]:  # in two sums, so that neither waits
            one, other = other, one.plus_integer(value)
        total = one.plus_integer(other)
        for each in (total, total.negated_integer()):
            each.test(Test.REQUIRE_SOUND, sign)
