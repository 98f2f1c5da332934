"""The multiples of Y that X's digits pick, with no table to fill."""

from collections.abc import Iterator

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value

from octacurve.spec.multiplier_plan import DIGIT_BITS
from octacurve.spec.wide_plan import ROWS_TIME, WidePlan

from ..lib.pipeline import Taps, register
from .terms import Term


class Rows:
    """`start` marks the cycle that has `x` and `y`. A step takes a column of X, from the top."""

    def __init__(self, m: Module, plan: WidePlan, start: Taps, x: Value, y: Value) -> None:
        self._m, self._plan = m, plan
        bits, width = plan.element.bits, plan.step_bits
        self._y = register(m, y[: plan.row_bits - 1], "y", enable=start[0])
        self._y_carries = register(m, y[bits:], "y_carries", enable=start[0])

        whole = Cat(x[: plan.row_bits - 1], Const(0, width))
        columns = Cat(Cat(x[bits + n], whole.word_select(n, width)) for n in range(plan.steps))
        rest = Signal(len(columns) - width - 1, reset_less=True)
        current = Mux(start[0], columns, Cat(Const(0, width + 1), rest))
        m.d.sync += rest.eq(current)
        self._x_carry, self._digits = current[-width - 1], current[-width:]
        self._has_eight = start[0] & whole[plan.steps * width]

    def of_digits(self) -> Iterator[Term]:
        """Yield two terms for each digit.

        A digit of 6 or 7 passes a carry to the one above, and counts as 8 less. With a carry in,
        that leaves -2 to 6: a *fine* part from -2 to 2, which takes one LUT a bit, and a *coarse*
        part of 0 or 4, which takes none. The top digit keeps its carry, as a coarse part of 8.
        """
        m, plan, y, carry = self._m, self._plan, self._y, self._x_carry
        for row in range(plan.digits):
            digit, name = self._digits.word_select(row, DIGIT_BITS), f"row{row}"
            is_zero = (digit[0] == digit[1]) & (carry == digit[1])
            negates = register(m, digit[1] & ~is_zero, f"{name}_negates")
            doubles = register(m, digit[0] == carry, f"{name}_doubles")
            picked = Mux(doubles, y << 1, y) ^ negates.replicate(plan.row_bits)
            fine = Cat(
                register(m, picked, f"{name}_fine", clear=register(m, is_zero, f"{name}_no_fine")),
                register(m, ~negates, f"{name}_offset"),
            )

            carry, coarse, wanted = digit[1] & digit[2], y, digit[1] ^ digit[2]
            if row == plan.digits - 1:
                is_eight = self._has_eight | carry
                coarse = Mux(register(m, is_eight, "is_eight"), y << 1, y)
                wanted |= is_eight
            unwanted = register(m, ~wanted, f"{name}_no_coarse")
            coarse = Cat(
                register(m, negates, f"{name}_one"),  # which makes the inverse a negative
                Const(0, 1),
                register(m, coarse, f"{name}_coarse", clear=unwanted),
            )
            for value in (fine, coarse):
                yield Term.of(m, value, (1 << len(value)) - 1, row * DIGIT_BITS, ROWS_TIME, name)

    def of_carries(self) -> dict[int, Term]:
        """By column: Y's pending carry there, times the step's digits. The tree can wait for it."""
        m, plan = self._m, self._plan
        digits = register(m, Cat(self._digits, self._has_eight), "digits")
        value = register(m, digits + register(m, self._x_carry, "x_carry"), "step_value")
        lacks = register(m, ~self._y_carries, "y_lacks_carry")
        terms = {}
        for index, edge in list(enumerate(plan.edges))[1:]:
            row = register(m, value, f"carry_row{index}", clear=lacks[index])
            terms[index] = Term.of(m, row, 2 << plan.step_bits, edge, ROWS_TIME + 1, "carry_row")
        return terms
