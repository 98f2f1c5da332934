"""The program ROMs of Curve448 and the mote curves, on integers."""

import random

import pytest
from builds import PROTECTED, SERIAL_PROFILES

from octacurve.errors import UserError
from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.inversion.chains import chain_to
from octacurve.rtl.microcode.interpreter import Interpreter
from octacurve.sim import reference as ref
from octacurve.spec.build import PROFILES, Build
from octacurve.spec.commands import Command
from octacurve.spec.curves import CURVES
from octacurve.spec.regmap import OPERANDS, VERDICT_VALID, Outcome, operand_bits

ED = ref.ED448
TOP = 2**ED.bits
SPARE_BITS = range(ED.bits, operand_bits(CURVES["448"].field))
ORDER_4 = ref.Point(1, 0)
MIXED = ED.add(ED.base, ORDER_4)

pytestmark = pytest.mark.parametrize("build", PROFILES)


def run(build, command, *operands, curve="448", randomness=(0, 0)):
    values = dict(zip(OPERANDS, [*[*operands, 0, 0, 0][:4], *randomness], strict=True))
    microcode = compile_commands(Build.named(build, curve))
    return Interpreter(microcode, random.Random(0)).run(command, values)


def encoded(point):
    return ref.to_int(ED.encode(point))


@pytest.mark.parametrize("curve", [name for name in CURVES if name != "25519"])
def test_exchange_agrees_with_the_reference(build, curve):
    """Operands fill their words, so every bit that must be ignored is tried."""
    if build not in SERIAL_PROFILES and curve not in ref.EDWARDS:
        with pytest.raises(UserError, match=f"{curve} has no {build} core"):
            Build.named(build, curve)
        return
    rng, model = random.Random(curve), ref.MONTGOMERY[curve]
    bits = operand_bits(CURVES[curve].field)
    for u in (rng.getrandbits(bits), 2**bits - 1, model.p + 1):
        scalar, *randomness = (rng.getrandbits(bits) for _ in range(3))
        shared = model.ladder(model.clamp(ref.to_bytes(scalar, 64)), u % 2**model.bits)
        expected = (Outcome.OK if shared else Outcome.ZERO_RESULT, shared)
        for command in (Command.EXCHANGE, Command.PROTECTED_EXCHANGE):
            assert run(build, command, scalar, u, curve=curve, randomness=randomness) == expected
    public = Outcome.OK, model.ladder(model.clamp(ref.to_bytes(scalar, 64)), model.base_u)
    for command in (Command.EXCHANGE_PUBLIC, Command.PROTECTED_EXCHANGE_PUBLIC):
        assert run(build, command, scalar, curve=curve, randomness=randomness) == public


def test_the_one_x448_secret_whose_public_key_is_zero_is_refused(build):
    assert run(build, Command.EXCHANGE_PUBLIC, 4 * ED.order) == (Outcome.ZERO_RESULT, 0)


@pytest.mark.parametrize("command", [Command.BASE_MULTIPLY, Command.POINT_MULTIPLY])
def test_ed448_multiples_agree_with_the_reference(build, command):
    """The largest share is more than the number of points."""
    rng = random.Random(command)
    point = ED.base if command is Command.BASE_MULTIPLY else MIXED
    for scalar, share in ((0, TOP - 1), (2**480 - 1, 1), (rng.getrandbits(480), ED.order)):
        expected = (Outcome.OK, encoded(ED.multiply(scalar % TOP, point)))
        operands, randomness = (scalar, encoded(point)), (rng.getrandbits(480), share)
        assert run(build, command, *operands) == expected
        assert run(build, PROTECTED[command], *operands, randomness=randomness) == expected


def test_ed448_refuses_a_stray_bit_in_a_point(build):
    for bit in (ED.bits, ED.sign_bit - 1, ED.sign_bit + 1, SPARE_BITS[-1]):
        outcome, _ = run(build, Command.POINT_MULTIPLY, 5, encoded(ED.base) | 1 << bit)
        assert outcome == Outcome.BAD_POINT


def test_ed448_verifies_the_cofactorless_equation(build):
    rng = random.Random(448)
    k, s = rng.randrange(ED.order), rng.randrange(ED.order)

    def verdict(k, a, r, s):
        return run(build, Command.VERIFY, k, encoded(a), encoded(r), s)

    def commitment(k, a, s):
        return ED.add(ED.multiply(s, ED.base), ED.multiply(-k, a))

    for scalars in ((k, s), (ED.order - 1, ED.order - 2), (1, 0)):
        r = commitment(scalars[0], MIXED, scalars[1])
        assert verdict(scalars[0], MIXED, r, scalars[1]) == (Outcome.OK, VERDICT_VALID)
    r = commitment(k, MIXED, s)
    forgeries = [
        (k, MIXED, ED.add(r, ORDER_4), s),
        (k, MIXED, r, s + ED.order),
        (k, MIXED, r, s | 1 << SPARE_BITS[-1]),
        (k, ORDER_4, commitment(k, ORDER_4, s), s),
        (k, ED.base, ref.NEUTRAL, k),
    ]
    assert {verdict(*forgery)[0] for forgery in forgeries} == {Outcome.BAD_SIGNATURE}


@pytest.mark.parametrize("curve", CURVES)
def test_an_inversion_takes_few_multiplications(build, curve):
    field = CURVES[curve].field
    rungs, known = chain_to(field.p - 2), {1}
    for rung in rungs:
        assert {rung.base, rung.factor} <= known
        known.add(rung.exponent)
    assert rungs[-1].exponent == field.p - 2
    assert len(rungs) + sum(rung.squarings for rung in rungs) < field.bits + 16
