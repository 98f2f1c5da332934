"""The software path's constants for one curve, and its multiples of the base point in two sizes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, repeat

from octacurve.spec.curves import Affine, EdwardsCurve
from octacurve.spec.divsteps import steps_to_invert

from .c_text import as_bytes, as_words, define, initialiser


def field_words(curve: EdwardsCurve) -> int:
    return -(-curve.field.bits // 32)


@dataclass(frozen=True)
class Tables:
    """The shape of the signed comb, and the widths of verification's windows."""

    combs: int
    teeth: int
    base_window: int
    key_window: int  # its table is built on the stack

    def spacing(self, curve: EdwardsCurve) -> int:
        """A scalar is recoded into one sign for each bit of its words."""
        return 32 * field_words(curve) // (self.combs * self.teeth)

    def comb_points(self, curve: EdwardsCurve) -> Iterator[Affine]:
        """Yield each comb's sums whose top tooth is positive. A clear bit stands for -1."""
        for comb in range(self.combs):
            rows = range(comb * self.teeth, (comb + 1) * self.teeth)
            *lower, top = (curve.base_multiple(1 << self.spacing(curve) * row) for row in rows)
            sums = [top]
            for x, y in lower:
                sums = [curve.add(each, Affine(sign * x, y)) for sign in (-1, 1) for each in sums]
            yield from sums

    def odd_multiples(self, curve: EdwardsCurve) -> Iterator[Affine]:
        steps = repeat(curve.base_multiple(2), 2 ** (self.base_window - 2) - 1)
        return accumulate(steps, curve.add, initial=curve.base)


TABLES = {
    "large": Tables(combs=8, teeth=4, base_window=7, key_window=5),
    "small": Tables(combs=1, teeth=4, base_window=4, key_window=3),
}


def table_macros(curve: EdwardsCurve) -> Iterator[str]:
    yield from _constants(curve)
    yield "\n#ifdef OCTA_SMALL_TABLES"
    yield from _multiples(curve, TABLES["small"])
    yield "#else"
    yield from _multiples(curve, TABLES["large"])
    yield "#endif"


def _constants(curve: EdwardsCurve) -> Iterator[str]:
    p, words, points = curve.field.p, field_words(curve), curve.cofactor * curve.order
    yield "\n/* Long numbers are 32-bit words, the least significant first. */"
    yield define("field_prime", as_words(p, words))
    yield "/* The most times that p goes into the words */"
    yield define("field_wraps", f"{2 ** (32 * words) // p}U")
    if p % 8 == 5:
        yield define("field_sqrt_minus_one", as_words(curve.sqrt_minus_one, words))
    if not curve.field.c >> 16:
        yield "/* p is 2^k - c. The inverse of c is mod 2^32. */"
        yield define("field_c", curve.field.c)
        yield define("field_c_inverse", f"{pow(curve.field.c, -1, 2**32):#x}U")
        yield define("field_divsteps", f"{steps_to_invert(curve.field)}U")
    yield define("ladder_a24", f"{curve.a24}U")
    yield define("edwards_a", f"({curve.a})")
    yield define("edwards_d", as_words(curve.d, words))
    yield define("edwards_2d", as_words(2 * curve.d % p, words))
    yield define("group_order", as_words(curve.order, words))
    yield define("group_order_bytes", as_bytes(curve.order, 4 * words))
    yield define("group_order_bits", f"{curve.order.bit_length()}U")
    yield "/* Minus the number of points, and how many times that number covers any scalar */"
    yield define("group_minus_points", as_words(-points, words))
    yield define("group_wraps", f"{-(-(2**curve.field.bits) // points)}U")
    yield "/* The least number that kills every point of the curve and of its twist */"
    yield define("group_twist_safe_order", as_words(curve.twist_safe_order, 2 * words))
    yield define("group_twist_safe_order_bits", f"{curve.twist_safe_order.bit_length()}U")


def _multiples(curve: EdwardsCurve, tables: Tables) -> Iterator[str]:
    def addends(points: Iterable[Affine]) -> str:
        rows = ((as_words(part, field_words(curve)) for part in curve.addend(p)) for p in points)
        return initialiser("{" + ", ".join(f"{{{part}}}" for part in row) + "}" for row in rows)

    yield define("combs", f"{tables.combs}U")
    yield define("comb_teeth", f"{tables.teeth}U")
    yield define("comb_spacing", f"{tables.spacing(curve)}U")
    yield define("base_window", f"{tables.base_window}U")
    yield define("key_window", f"{tables.key_window}U")
    yield "/* Each comb's sums whose top tooth is positive, as (y + x, y - x, 2dxy) */"
    yield define("comb_table", addends(tables.comb_points(curve)))
    yield "/* B, 3B, 5B and so on */"
    yield define("base_table", addends(tables.odd_multiples(curve)))
