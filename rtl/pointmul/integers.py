"""Elements seen as integers: full reduction, comparison and single bits, without a branch."""

from octacurve.spec.regmap import operand_bits

from ..microcode.trace import Element, Test


def _sign_bit(value: Element) -> int:
    return value.program.element_format.bits - 1


def flag_if_below(value: Element, bound: Element | int, test: Test = Test.FLAG) -> Element:
    """Hand value < bound to the selector, and return their difference.

    They must differ by less than half the range of a register.
    """
    difference = value.minus_integer(bound)
    difference.test(test, _sign_bit(value))
    return difference


def require_below(value: Element, bound: int) -> None:
    value.test(Test.REQUIRE_CLEAR, _sign_bit(value))
    flag_if_below(value, bound, Test.REQUIRE_SET)


def canonical(value: Element) -> Element:
    """Return the representative below p of a weakly reduced value."""
    element = value.program.element_format
    p = element.field.p
    for _ in range((element.limit - 1) // p):
        value = flag_if_below(value, p).plus_integer(value.program.constant(p).masked())
    return value


def require_nonzero(reduced: Element) -> None:
    flag_if_below(reduced, 1, Test.REQUIRE_CLEAR)


def require_zero(reduced: Element) -> None:
    flag_if_below(reduced, 1, Test.REQUIRE_SET)


def require_equal(value: Element, other: Element) -> None:
    """For any two integers."""
    require_zero(flag_if_below(value, other, Test.REQUIRE_CLEAR))


def clear_bit(value: Element, position: int) -> Element:
    """Return `value` without that bit, which stays in the flag."""
    value.test(Test.FLAG, position)
    return value.minus_integer(value.program.constant(1 << position).masked())


def flag_if_nonzero(value: Element) -> None:
    """The sign bit alone counts as zero."""
    value.test(Test.FLAG, _sign_bit(value))
    value.negated_integer().test(Test.TOGGLE, _sign_bit(value))


def high_bits(value: Element, first: int, count: int) -> Element:
    """Return so many bits of `value`, moved to above the prime's. The first stays in the flag."""
    program = value.program
    weight = program.constant(1 << program.element_format.field.bits).masked()
    if count == 1:
        value.test(Test.FLAG, first)
        return weight
    bits = program.copy(0)
    with program.loop(count):
        value.test(Test.FLAG, first, counted=True)
        bits.set(bits.plus_integer(bits).plus_integer(weight))
    return bits


def low_bits(value: Element, spare_bits: int | None = None) -> Element:
    """Return `value` without the bits above the prime's: so many, or as many as an operand has."""
    field = value.program.element_format.field
    return value.minus_integer(
        high_bits(value, field.bits, spare_bits or operand_bits(field) - field.bits)
    )
