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


def low_bits(operand: Element) -> Element:
    """Return an operand from the mailbox without its bits from the prime's length up."""
    program, field = operand.program, operand.program.element_format.field
    spare_bits = operand_bits(field) - field.bits
    if spare_bits == 1:
        return clear_bit(operand, field.bits)
    excess = program.copy(0)
    with program.loop(spare_bits):
        operand.test(Test.FLAG, field.bits, counted=True)
        doubled = excess.plus_integer(excess)
        excess.set(doubled.plus_integer(program.constant(1 << field.bits).masked()))
    return operand.minus_integer(excess)
