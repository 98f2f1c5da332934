"""The signed comb for multiples of the base point."""

from functools import partial

from octacurve.spec.curves import Affine, EdwardsCurve

from ..microcode.trace import INDEX_BITS, PLANE, Element, Program, Test, assign
from .edwards import Addend, Point, add

TEETH = INDEX_BITS + 1


class Comb:
    """Reads every bit b of the scalar as the digit 2b - 1, so that no digit is zero.

    On multiples of B/2 those digits give s * B, less a constant that the starting point makes up
    for. The scalar thus needs no recoding. `scalar` has a register of zeros above it.

    A comb that `rereads` picks each entry a second time while it adds it. A flip in either choice
    then mixes two entries, which takes the sum off the curve.
    """

    def __init__(
        self, program: Program, curve: EdwardsCurve, combs: int, point: Point, *, rereads: bool
    ) -> None:
        self._program, self._curve, self._point, self.rereads = program, curve, point, rereads
        self.rounds = -(-curve.field.bits // (TEETH * combs))
        self._stride = combs * self.rounds
        self._shifts = range(0, self._stride, self.rounds)
        self._half = pow(2, -1, curve.order)
        self._missing = ((1 << TEETH * self._stride) - 1) * self._half
        self.doublings = self.rounds - rereads
        self.scalar, self._zeros = program.array(range(2)).values()

    def load(self, scalar: Element) -> None:
        assign([self.scalar, self._zeros], [scalar, 0])

    def start(self, scale: Element | None = None) -> Affine:
        """Set the point so that the missing constant is there after `doublings`."""
        x, y = self._curve.base_multiple(self._missing * self._half**self.doublings)
        assign(self._point[:3], [x, y, 1] if scale is None else [x * scale, y * scale, scale])
        return Affine(x, y)

    def offset_for(self, doublings: int) -> int:
        """What the scalar must gain, if the starting point is doubled that often instead."""
        return self._missing * (1 - (1 << doublings - self.doublings)) % self._curve.order

    def add_round(self) -> None:
        """Add the digits that the loop counter, `rounds` - 1 down to 0, points at."""
        point = self._point
        for shift in self._shifts:
            select = partial(self._select, shift)
            select()
            entry = self._table(shift).indexed().signed()
            if self.rereads:
                point = add(point, entry, self._curve.a, select, apart=shift == self._shifts[-1])
            else:
                point = add(point, entry, self._curve.a)
        assign(self._point, point)

    def _select(self, shift: int) -> None:
        for tooth in reversed(range(TEETH)):
            test = Test.FLAG if tooth == TEETH - 1 else Test.INDEX
            self.scalar.test(test, shift + tooth * self._stride, counted=True)

    def _table(self, shift: int) -> Addend:
        """The top tooth counts as positive; a set bit of the index makes its tooth negative."""
        curve = self._curve
        *teeth, top = (
            curve.base_multiple(self._half << shift + tooth * self._stride)
            for tooth in range(TEETH)
        )
        points = [top]
        for tooth in teeth:
            both_signs = (tooth, Affine(-tooth.x, tooth.y))
            points = [curve.add(point, signed) for signed in both_signs for point in points]
        constants: dict[int, int] = {}
        p = curve.field.p
        for entry, point in enumerate(points):
            plus, minus, t2d = (each * pow(2, -1, p) % p for each in curve.addend(point))
            constants |= {entry: minus, PLANE + entry: plus, 2 * PLANE + entry: t2d}
        return Addend.at(self._program.table(constants), 0)
