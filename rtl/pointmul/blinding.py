"""Random forms of a secret scalar that give the same multiple of every point."""

from collections.abc import Sequence
from typing import NamedTuple

from octacurve.spec.curves import Curve

from ..microcode.trace import Element, Program, Test, assign
from .integers import clear_bit

FACTOR_BITS = 64


class Limb(NamedTuple):
    value: Element
    bits: int


def limb_lengths(curve: Curve) -> tuple[int, int, int]:
    """Of a blinded scalar, the lowest first."""
    bits = curve.field.bits
    return bits, bits, curve.twist_safe_order.bit_length() + FACTOR_BITS + 1 - 2 * bits


def multiply_order(total: Sequence[Element], random: Element, curve: Curve) -> None:
    """Set the limbs of `total` to r * n.

    n kills every point of the curve and of its twist. r is a 1, then FACTOR_BITS bits of `random`.
    """
    program, limb_bits = random.program, curve.field.bits
    high, low = divmod(curve.twist_safe_order, 1 << limb_bits)
    assign(total, (low, high, 0))
    with program.loop(FACTOR_BITS):
        doubled = add_limbs(total, total, limb_bits)
        random.test(Test.FLAG, 0, counted=True)
        multiple = [program.copy(program.constant(limb).masked()) for limb in (low, high)]
        assign(total, add_limbs(doubled, multiple, limb_bits))


def add_limbs(total: Sequence[Element], addend: Sequence[Element], limb_bits: int) -> list[Element]:
    """Limbs stand lowest first, and `addend` may have fewer. The flag carries between them."""
    limbs = []
    for position, limb in enumerate(total):
        value = limb.plus_integer(addend[position]) if position < len(addend) else limb
        if position:
            value = value.plus_integer(limb.program.constant(1).masked())
        limbs.append(clear_bit(value, limb_bits) if position < len(total) - 1 else value)
    return limbs


def add_exclusive_or(target: Element, covered: Element, unit: Element, *, subtracts: bool) -> None:
    """Change `target` by `unit` if `covered` is that and the flag is clear, or zero and it is set.

    Each step depends on only one of the two, and a random `target` hides what they add up to. Two
    steps together depend on both, so a value is erased before the next but one is made.
    """
    change = Element.minus_integer if subtracts else Element.plus_integer
    turned = target.signed().negated_integer()
    target.set(0)
    target.set(change(turned, covered))
    turned.set(0)
    turned.set(target.signed().negated_integer())
    target.set(change(turned, unit.masked()))


def count_points(program: Program, curve: Curve) -> Element:
    """The modulus of a split scalar. L is so near a power of two that adding a short multiple of
    it would leave the scalar's top half as it is, so each share is as long as the scalar."""
    points = program.copy(curve.order)
    for _ in range(curve.cofactor.bit_length() - 1):  # the ROM has no room for the product
        points = points.plus_integer(points)
    return points
