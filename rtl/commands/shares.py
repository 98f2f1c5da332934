"""How a protected command takes in a scalar without ever holding it whole."""

from octacurve.spec.regmap import RANDOM_BLIND, RANDOM_SCALE, SCALAR, SCALAR_MASK

from ..microcode.trace import PLANE, Element, Program, Test, assign
from ..pointmul.blinding import add_exclusive_or
from ..pointmul.integers import canonical, flag_if_below, flag_if_nonzero, high_bits, low_bits

KEPT = [plane + offset for plane in (0, PLANE) for offset in range(4)]


class Shares:
    """Adds the scalar to a random number in `total`, one share after the other.

    An instruction also reads registers that it has no use for, so any two may follow each other on
    a wire, and show their difference. Hence the number and the first share are erased before the
    second share comes. Only the `KEPT` registers last through that.
    """

    def __init__(self, program: Program, kept: dict[int, Element]) -> None:
        self._program = program
        self._spare_bits = program.element_format.bits - program.element_format.field.bits
        self._cover_from = program.element_format.field.bits - self._spare_bits
        self.total, self._has_mask = kept[1], kept[PLANE + 2]
        self.scale, self.blind, self.used = program.variables(3)

    def read_scale(self) -> None:
        self.scale.set(canonical(low_bits(self._program.load(RANDOM_SCALE))))
        flag_if_below(self.scale, 1, Test.REQUIRE_RANDOM)

    def read_blind(self) -> None:
        self.blind.set(low_bits(self._program.load(RANDOM_BLIND)))
        flag_if_below(self.blind, 1, Test.REQUIRE_RANDOM)

    def cover(self) -> None:
        """Random bits above the prime's hide the carry, which would show the scalar's top bits."""
        bits = high_bits(self.scale, self._cover_from, self._spare_bits)
        self.total.set(self.total.plus_integer(bits))

    def subtract_mask(self) -> None:
        """`scale` must have been read."""
        program = self._program
        self.cover()
        mask = program.load(SCALAR_MASK)
        flag_if_nonzero(mask)
        self.total.set(self.total.minus_integer(mask.masked()))
        self._has_mask.set(program.constant(1).masked())
        self.erase()

    def add_scalar(self, used: Element) -> None:
        """`used` is what counts of `scalar` if it has no mask."""
        self.used.set(used)
        self._program.call(self._add_scalar)

    def _add_scalar(self) -> None:
        ignored = self._program.load(SCALAR).minus_integer(self.used)
        self._has_mask.test(Test.FLAG, 0)
        self.total.set(self.total.plus_integer(self.used.plus_integer(ignored.masked())))

    def erase(self) -> None:
        registers = self._program.every_register()
        planes = range(0, len(registers), PLANE)
        with self._program.loop(PLANE // 2):
            starts = [registers[plane + start].indexed() for plane in planes for start in (4, 8)]
            assign(starts, [0] * len(starts))

    def carry_into(self, target: Element, unit: Element, *, subtracts: bool = False) -> None:
        """Cut `total` to the prime's length, and change `target` by `unit` if it had overflowed or
        was negative. `scale` is read again."""
        self.total.set(low_bits(self.total, self._spare_bits))
        covered = self._program.copy(unit.masked())
        self._program.call(self.read_scale)  # whose tests also keep the two flags apart
        self.scale.test(Test.FLAG, self._cover_from)
        add_exclusive_or(target, covered, unit, subtracts=subtracts)
