"""Complete formulas for a x^2 + y^2 = 1 + d x^2 y^2, where a is 1 or -1.

From Hisil, Wong, Carter and Dawson, "Twisted Edwards Curves Revisited". Products stand in the
order in which the next formula needs them.
"""

from collections.abc import Callable
from typing import NamedTuple

from ..microcode.trace import PLANE, Element


class Point(NamedTuple):
    """(x/z, y/z), with the extended coordinate e * h = x * y / z left for an addition to form."""

    x: Element
    y: Element
    z: Element
    e: Element
    h: Element


class Addend(NamedTuple):
    """A point as tables keep it: y + x, y - x, 2d * t, and 2z unless that is 1."""

    plus: Element
    minus: Element
    t2d: Element
    z2: Element | None = None

    @classmethod
    def at(cls, table: dict[int, Element], entry: int) -> "Addend":
        """Each coordinate has a plane of the table. y - x comes first, so the flag picks y + x."""
        minus, plus, t2d = (table[plane * PLANE + entry] for plane in range(3))
        return cls(plus, minus, t2d, table.get(3 * PLANE + entry))

    def indexed(self) -> "Addend":
        plus, minus, t2d = self.plus.indexed(), self.minus.indexed(), self.t2d.indexed()
        return Addend(plus, minus, t2d, self.z2 and self.z2.indexed())

    def signed(self) -> "Addend":
        """This point if the flag is set, and otherwise its negative."""
        return Addend(self.minus.swapped(), self.plus.swapped(), self.t2d.signed(), self.z2)


def double(p: Point, a: int) -> Point:
    """A square is no cheaper than a product, and doubling a factor keeps a sum off the way."""
    yy, xx = p.y.square(), p.x.square()
    c, e = 2 * p.z * p.z, 2 * p.x * p.y
    total, difference = yy + xx, yy - xx
    g, h = (difference, total) if a == -1 else (total, difference)
    f = c - g
    y, z, x = g * h, f * g, e * f
    return Point(x, y, z, e, h)


def add(
    p: Point, q: Addend, a: int, midway: Callable[[], None] = lambda: None, *, apart: bool = False
) -> Point:
    """e is twice x1 y2 + y1 x2, and h twice y1 y2 - a x1 x2.

    Some of `q`'s coordinates are read before `midway`, and the others after it. With `apart`, z has
    factors of its own, so that no single zero gives (0 : y : 0) or (x : 0 : 0). A doubling would
    take those two back onto the curve.
    """
    t = p.e * p.h
    d = p.z if q.z2 is None else p.z * q.z2
    minuses = (minus := p.y - p.x) * q.minus
    c = t * q.t2d
    midway()
    pluses = (plus := p.y + p.x) * q.plus
    e, g, f = pluses - minuses, d + c, d - c
    h = pluses + minuses if a == -1 else plus * q.minus + minus * q.plus
    z = f * g
    if apart:
        g, f = d + c, d - c
    y, x = g * h, e * f
    return Point(x, y, z, e, h)


def to_addend(p: Point, d: int) -> Addend:
    return Addend(p.y + p.x, p.y - p.x, d * (p.e * (2 * p.h)), 2 * p.z)
