"""What each command computes."""

from functools import cache

from .inversion.fermat import Inverter
from .microcode.assemble import Microcode
from .microcode.isa import PLANE, Test
from .microcode.trace import Element, Program, assign
from .modmul.table import BANKS
from .pointmul.blinding import blind, other_share
from .pointmul.encoding import XY, decode, encode, require_large_order, require_on_curve
from .pointmul.integers import (
    canonical,
    clear_bit,
    flag_if_below,
    require_below,
    require_nonzero,
    require_zero,
)
from .pointmul.montgomery import XZ, Ladder, clamp
from .pointmul.scalarmul import ScalarMultiplier
from .profiles import Profile
from .regmap import (
    POINT,
    RANDOM_BLIND,
    RANDOM_SCALE,
    SCALAR,
    SIGNATURE_R,
    SIGNATURE_S,
    VERDICT_VALID,
    Command,
    Outcome,
    Register,
)


class Commands:
    """No command stops early: a requirement that fails only decides the outcome at the end."""

    def __init__(self, program: Program, profile: Profile) -> None:
        self._program, self._curve = program, profile.curve
        self._invert = Inverter(program)
        self._edwards = ScalarMultiplier(program, profile.curve, profile.combs)
        self._ladder = Ladder(program, profile.curve, spare=self._edwards.table)
        self._scale, self._blind = program.variables(2)
        self._point, self._commitment = XY(*program.variables(2)), XY(*program.variables(2))
        self._encodings = program.variables(2)

    def exchange(self) -> None:
        scalar = clamp(self._program.load(SCALAR), self._curve)
        self._finish_exchange(self._ladder.multiply(scalar, self._load_masked(POINT)))

    def protected_exchange(self) -> None:
        scale, random = self._load_randomness()
        scalar = blind(clamp(self._program.load(SCALAR), self._curve), random, self._curve)
        u = self._load_masked(POINT)
        self._finish_exchange(self._ladder.multiply_masked(scalar, u, scale, scale * random))

    def base_multiply(self) -> None:
        self._edwards.fixed_base(self._load_masked(SCALAR))
        self._program.finish(self._encode_point())

    def protected_base_multiply(self) -> None:
        program, edwards, curve = self._program, self._edwards, self._curve
        scale, share = self._load_randomness()
        other = other_share(self._load_masked(SCALAR), share, curve)
        other.test(Test.FLAG, curve.field.bits)  # the comb has no tooth for this bit
        other = other.minus_integer(program.constant(curve.order).masked())
        edwards.fixed_base(share, scale)
        program.call(edwards.set_aside)
        edwards.fixed_base(other, scale.square())
        program.call(edwards.add_aside)
        program.finish(self._encode_point())

    def point_multiply(self) -> None:
        self._decode_points(POINT, POINT)
        self._edwards.set_base(self._point)
        self._edwards.variable_base(self._load_masked(SCALAR))
        self._program.finish(self._encode_point(), failure=Outcome.BAD_POINT)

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
        program.finish(self._encode_point(), failure=Outcome.BAD_POINT)

    def verify(self) -> None:
        """Check S * B - k * A = R, as projective points."""
        program, a, r = self._program, self._point, self._commitment
        self._decode_points(POINT, SIGNATURE_R)
        require_large_order(a)
        require_large_order(r)
        s, k = program.load(SIGNATURE_S), program.load(SCALAR)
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
        program.finish(verdict, failure=Outcome.BAD_SIGNATURE)

    def wipe(self) -> None:
        """Zero every register, then run zeros through the multiplier's banks and the result."""
        program = self._program
        planes = list(program.every_register().values())[::PLANE]
        with program.loop(PLANE):
            assign([plane.indexed() for plane in planes], [0] * len(planes))
        zero = program.copy(0)
        for _ in range(BANKS):
            zero = zero.square()
        program.finish(zero)

    def _load_masked(self, register: Register) -> Element:
        return clear_bit(self._program.load(register), self._curve.field.bits)

    def _load_randomness(self) -> tuple[Element, Element]:
        self._program.call(self._read_randomness)
        return self._scale, self._blind

    def _read_randomness(self) -> None:
        self._scale.set(canonical(self._load_masked(RANDOM_SCALE)))
        self._blind.set(self._load_masked(RANDOM_BLIND))
        for value in (self._scale, self._blind):
            flag_if_below(value, 1, Test.REQUIRE_RANDOM)

    def _finish_exchange(self, product: XZ) -> None:
        shared = canonical(product.x * self._invert(product.z))
        require_nonzero(shared)
        self._program.finish(shared, failure=Outcome.ZERO_RESULT)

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


@cache
def compile_commands(profile: Profile) -> Microcode:
    program = Program(profile.plan)
    commands = Commands(program, profile)
    return Microcode(program, {code: getattr(commands, code.name.lower()) for code in Command})
