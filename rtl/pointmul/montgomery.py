"""The Montgomery ladder of RFC 7748."""

from typing import NamedTuple

from octacurve.spec.curves import Curve

from ..microcode.trace import PLANE, Element, Program, Test, assign
from .edwards import Point
from .integers import clear_bit, low_bits


class XZ(NamedTuple):
    x: Element
    z: Element

    def swapped(self) -> "XZ":
        return XZ(self.x.swapped(), self.z.swapped())


class Unfinished(NamedTuple):
    """A point whose z is still two factors."""

    x: Element
    left: Element
    right: Element

    def finished(self) -> XZ:
        return XZ(self.x, self.left * self.right)


def ladder_step(p: XZ, q: XZ, u: Element, a24: int) -> tuple[Unfinished, Unfinished]:
    """Return (2P, P + Q), where u is the affine coordinate of P - Q.

    RFC 7748 squares x + z and x - z, and subtracts to get e = 4xz. Here x * z takes the place of
    one square, so that the step can begin without waiting for a sum.
    """
    xz = p.x * p.z
    plus, minus = p.x + p.z, p.x - p.z
    da, cb = (q.x - q.z) * plus, (q.x + q.z) * minus
    aa, gap = plus.square(), (cb - da).square()
    e, f = 2 * (2 * xz), aa + 4 * a24 * xz
    x2, x3 = aa * (aa - e), (da + cb).square()
    return Unfinished(x2, e, f), Unfinished(x3, u, gap)


def to_montgomery(point: Point, a: int) -> XZ:
    """The maps of RFC 7748, section 4, which take B to this curve's base point."""
    x, y, z = point[:3]
    return XZ(z + y, z - y) if a == -1 else XZ(y.square(), x.square())


def clamp(scalar: Element, curve: Curve) -> Element:
    scalar, weight = low_bits(scalar), scalar.program.copy(1)
    for position in range(curve.cofactor.bit_length() - 1):
        weight = weight.plus_integer(weight) if position else weight
        scalar.test(Test.FLAG, position)
        scalar = scalar.minus_integer(weight.masked())
    top = curve.field.bits - 1
    return clear_bit(scalar, top).plus_integer(1 << top)


class Ladder:
    """Multiplies (u : 1) by an even scalar. A swap only changes which register is read."""

    def __init__(self, program: Program, curve: Curve, spare: dict[int, Element]) -> None:
        """It borrows the first two registers of the first two planes of `spare`."""
        self.program, self.curve = program, curve
        xs, zs = program.array([0, PLANE]), program.array([0, PLANE])
        self.p, self.q = XZ(xs[0], zs[0]), XZ(xs[PLANE], zs[PLANE])
        self.unshuffled = [XZ(spare[plane], spare[plane + 1]) for plane in (0, PLANE)]

    def multiply(self, scalar: Element, u: Element) -> XZ:
        """For a clamped scalar, whose top bit the points start swapped for.

        The next swap comes before a step's last two products, on their factors. So the z that the
        next step needs first is ready first.
        """
        p, q, (lower, upper) = self.p, self.q, self.unshuffled
        lefts, rights = (lower.x, upper.x), (lower.z, upper.z)
        assign([*p, *q, upper.x], [u, 1, 1, 0, u])
        doubled_scalar = scalar.plus_integer(scalar)
        doubled_scalar.test(Test.FLAG, 0)  # which is clear
        with self.program.loop(self.curve.field.bits):
            first, second = (XZ(point.x.swapped(), point.z) for point in (p, q))
            doubled, added = ladder_step(first, second, upper.x, self.curve.a24)
            assign([p.x, *lower, q.x, upper.z], [*doubled, added.x, added.right])
            doubled_scalar.test(Test.FLAG, 1, counted=True)
            doubled_scalar.test(Test.TOGGLE, 0, counted=True)
            assign(
                [p.z, q.z], [a.swapped() * b.swapped() for a, b in zip(lefts, rights, strict=True)]
            )
        return p
