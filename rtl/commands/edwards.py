"""The commands that signatures need."""

from collections.abc import Callable

from octacurve.spec.curves import EdwardsCurve
from octacurve.spec.regmap import (
    POINT,
    SCALAR,
    SIGNATURE_R,
    SIGNATURE_S,
    VERDICT_VALID,
    Register,
)

from ..microcode.trace import Element, Program, Test, assign
from ..pointmul.blinding import count_points
from ..pointmul.encoding import XY, decode, encode, require_large_order, require_on_curve
from ..pointmul.integers import canonical, require_below, require_nonzero, require_zero
from ..pointmul.montgomery import to_montgomery
from ..pointmul.scalarmul import ScalarMultiplier
from .exchange import ExchangeCommands


class EdwardsCommands(ExchangeCommands):
    _curve: EdwardsCurve
    _rereads = False

    def __init__(self, program: Program, curve: EdwardsCurve, combs: int) -> None:
        self._edwards = ScalarMultiplier(program, curve, combs, rereads=self._rereads)
        super().__init__(program, curve, spare=self._edwards.table)
        self._point, self._commitment = XY(*program.variables(2)), XY(*program.variables(2))
        self._encodings = program.variables(2)

    def exchange_public(self) -> None:
        self._edwards.fixed_base(self._load_clamped())
        self._finish_montgomery()

    def protected_exchange_public(self) -> None:
        self._program.call(self._begin_split)
        self._program.call(self._shares.subtract_mask)
        self._shares.add_scalar(self._load_clamped())
        self._multiply_base_by_shares()
        self._finish_montgomery()

    def base_multiply(self) -> None:
        self._finish_base_multiple(self._load_masked(SCALAR))

    def protected_base_multiply(self) -> None:
        self._program.call(self._begin_split)
        self._program.call(self._shares.subtract_mask)
        self._shares.add_scalar(self._load_masked(SCALAR))
        self._finish_split_base_multiple()

    def point_multiply(self) -> None:
        self._decode_points(POINT, POINT)
        self._edwards.set_base(self._point)
        self._edwards.variable_base(self._load_masked(SCALAR))
        self._program.finish(self._encode_point())

    def protected_point_multiply(self) -> None:
        program, edwards, shares = self._program, self._edwards, self._shares
        program.call(self._begin_split)
        program.call(shares.subtract_mask)
        shares.add_scalar(self._load_masked(SCALAR))
        program.call(self._end_split)
        self._decode_points(POINT, POINT)
        edwards.set_base(self._point, shares.scale)
        edwards.variable_base(shares.total)  # whose table takes its place
        program.call(edwards.set_aside)
        program.call(shares.read_blind)
        edwards.variable_base(shares.blind)
        program.call(edwards.add_aside)
        program.finish(self._encode_point())

    def verify(self) -> None:
        self._verify(lambda: self._program.load(SCALAR))

    def _verify(self, load_challenge: Callable[[], Element]) -> None:
        """Check S * B - k * A = R, as projective points."""
        program, a, r = self._program, self._point, self._commitment
        self._decode_points(POINT, SIGNATURE_R)
        require_large_order(a)
        require_large_order(r)
        self._check_constants()
        s, k = program.load(SIGNATURE_S), load_challenge()
        require_below(s, self._curve.order)
        require_below(k, self._curve.order)
        self._edwards.set_base(XY(-a.x, a.y))
        self._edwards.double_scalar(s, k)

        # The verdict is made from the differences themselves, not from a flag. They are below p,
        # so their sum can't wrap round to zero.
        total = self._edwards.point
        require_nonzero(canonical(total.z))  # a fault can leave (0 : 0 : 0), which equals any R
        dx, dy = canonical(r.x * total.z - total.x), canonical(r.y * total.z - total.y)
        require_zero(dx)
        require_zero(dy)
        verdict = dx.plus_integer(dy).plus_integer(VERDICT_VALID)
        program.finish(verdict)

    def _finish_base_multiple(self, scalar: Element) -> None:
        self._edwards.fixed_base(scalar)
        self._program.finish(self._encode_point())

    def _finish_split_base_multiple(self) -> None:
        self._multiply_base_by_shares()
        self._program.finish(self._encode_point())

    def _begin_split(self) -> None:
        """One share is the blind. The other begins as its negative, and then gains the scalar."""
        self._program.call(self._shares.read_scale)
        self._program.call(self._shares.read_blind)
        self._shares.total.set(self._shares.blind.negated_integer())

    def _end_split(self) -> None:
        """Make that other share positive, modulo the number of the curve's points."""
        curve, share = self._curve, self._shares.total
        points = count_points(self._program, curve)
        gap = points.minus_integer(1 << curve.field.bits)
        if curve.cofactor * curve.order > 1 << curve.field.bits:
            self._shares.carry_into(share, gap)
        else:  # the blind can exceed the modulus
            self._shares.carry_into(share, gap.negated_integer(), subtracts=True)
            share.test(Test.FLAG, self._program.element_format.bits - 1)
            share.set(share.plus_integer(points.masked()))

    def _multiply_base_by_shares(self) -> None:
        self._program.call(self._end_split)
        self._program.call(self._comb_twice)

    def _comb_twice(self) -> None:
        program, edwards, shares = self._program, self._edwards, self._shares
        shares.total.test(Test.FLAG, self._curve.field.bits)  # the comb has no tooth for this bit
        shares.total.set(shares.total.minus_integer(program.constant(self._curve.order).masked()))
        edwards.fixed_base(shares.total, shares.scale)
        shares.total.set(0)
        program.call(edwards.set_aside)
        program.call(shares.read_blind)
        edwards.fixed_base(shares.blind, shares.scale.square())
        program.call(edwards.add_aside)

    def _finish_montgomery(self) -> None:
        """One inversion serves both u and the check that the point is on its curve."""
        point = self._edwards.point
        u = to_montgomery(point, self._curve.a)
        inverse = self._invert(u.z * point.z)
        affine = u.x * point.z * inverse
        point.z.set(u.z * inverse)
        self._program.call(self._encode)
        self._finish_u(affine)

    def _decode_points(self, *registers: Register) -> None:
        assign(self._encodings, [self._program.load(register) for register in registers])
        self._program.call(self._decode)

    def _decode(self) -> None:
        point, commitment = decode(self._encodings, self._curve)
        assign([*self._point, *self._commitment], [*point, *commitment])

    def _encode_point(self) -> Element:
        point = self._edwards.point
        point.z.set(self._invert(point.z))
        self._program.call(self._encode)
        return point.y

    def _encode(self) -> None:
        x, y, inverse = self._edwards.point[:3]
        affine = XY(x * inverse, y * inverse)
        self._check_constants()  # while the multiplier works
        require_on_curve(affine, self._curve)
        y.set(encode(affine, self._curve))
