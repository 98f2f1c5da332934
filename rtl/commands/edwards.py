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
from ..pointmul.blinding import other_share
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
        self._encodings, (self._split,) = program.variables(2), program.variables(1)

    def exchange_public(self) -> None:
        self._edwards.fixed_base(self._load_clamped())
        self._finish_montgomery()

    def protected_exchange_public(self) -> None:
        self._load_randomness()
        self._split.set(self._load_clamped())
        self._program.call(self._split_base_multiply)
        self._finish_montgomery()

    def base_multiply(self) -> None:
        self._finish_base_multiple(self._load_masked(SCALAR))

    def protected_base_multiply(self) -> None:
        self._load_randomness()
        self._finish_split_base_multiple(self._load_masked(SCALAR))

    def point_multiply(self) -> None:
        self._decode_points(POINT, POINT)
        self._edwards.set_base(self._point)
        self._edwards.variable_base(self._load_masked(SCALAR))
        self._program.finish(self._encode_point())

    def protected_point_multiply(self) -> None:
        program, edwards = self._program, self._edwards
        self._decode_points(POINT, POINT)
        scale, share = self._load_randomness()
        other = other_share(self._load_masked(SCALAR), share, self._curve)
        edwards.set_base(self._point, scale)
        edwards.variable_base(share)
        program.call(edwards.set_aside)
        edwards.variable_base(other)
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

    def _finish_split_base_multiple(self, scalar: Element) -> None:
        """The randomness must have been loaded."""
        self._split.set(scalar)
        self._program.call(self._split_base_multiply)
        self._program.finish(self._encode_point())

    def _split_base_multiply(self) -> None:
        program, edwards, curve = self._program, self._edwards, self._curve
        scale, share = self._scale, self._blind
        other = other_share(self._split, share, curve)
        other.test(Test.FLAG, curve.field.bits)  # the comb has no tooth for this bit
        other = other.minus_integer(program.constant(curve.order).masked())
        edwards.fixed_base(share, scale)
        program.call(edwards.set_aside)
        edwards.fixed_base(other, scale.square())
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
        require_on_curve(affine, self._curve)
        y.set(encode(affine, self._curve))
