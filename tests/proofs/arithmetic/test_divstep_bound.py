"""So many divsteps take g to zero, for every 0 <= g <= f < 2^bits.

For each delta, a convex polygon holds every (f, g) that is not finished. A step is linear once
g's parity is known, so both parities are applied to the whole polygon, and polygons that arrive at
one delta merge into their hull. A polygon is dropped when it holds no integers with g not zero and
f odd. The method is from Wuille, Maxwell and O'Connor, "Bounds on divsteps iterations in safegcd".

Zero needs no step: g stays even, nothing is swapped, and d stays zero. Nor do further steps change
f or d once g is zero, so more steps than an input needs do no harm.
"""

from collections import defaultdict

import pytest

from octacurve.spec.curves import CURVE448, CURVE25519
from octacurve.spec.divsteps import steps_to_invert
from octacurve.spec.field import Field


def hull(points):
    def side(ordered):
        chain = []
        for f, g in ordered:
            while len(chain) > 1:
                (f0, g0), (f1, g1) = chain[-2:]
                if (f1 - f0) * (g - g0) > (g1 - g0) * (f - f0):
                    break
                chain.pop()
            chain.append((f, g))
        return chain[:-1]

    points.sort()
    return side(points) + side(reversed(points))


def enough_steps(bits):
    """Keys are twice delta. Points are doubled in each step, so that they stay whole."""
    polygons, steps = {1: [(0, 0), (1, 0), (1, 1)]}, 0
    while polygons:
        following = defaultdict(list)
        for delta, polygon in polygons.items():
            following[delta + 2] += [(2 * f, g) for f, g in polygon]
            if delta > 0:
                following[2 - delta] += [(2 * g, g - f) for f, g in polygon]
            else:
                following[delta + 2] += [(2 * f, g + f) for f, g in polygon]
        steps += 1
        polygons = {
            delta: hull(points)
            for delta, points in following.items()
            if all(max(map(abs, axis)) << bits >> steps for axis in zip(*points, strict=True))
        }
    return steps


def steps_taken(f, g):
    delta, steps = 1, 0
    while g:
        if g & 1 and delta > 0:
            delta, f, g = -delta, g, -f
        delta, g, steps = delta + 2, (g + f * (g & 1)) >> 1, steps + 1
    return steps


@pytest.mark.parametrize("bits", [3, 8])
def test_the_polygons_bound_every_small_input(bits):
    most = max(steps_taken(f, g) for f in range(1, 1 << bits, 2) for g in range(f + 1))
    assert most <= enough_steps(bits) <= most + 3


@pytest.mark.parametrize(
    "field",
    [
        Field(31, ((1, 0),)),
        *(pytest.param(curve.field, marks=pytest.mark.full) for curve in (CURVE25519, CURVE448)),
    ],
    ids=lambda field: field.bits,
)
def test_the_steps_are_enough(field):
    assert enough_steps(field.bits) <= steps_to_invert(field)
