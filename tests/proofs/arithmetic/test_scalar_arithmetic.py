"""The hash option's arithmetic mod L is right for all operands.

The datapath reduces mod p. Z3 proves that a *fold* gives the least residue mod L of any 255 or 256
bits. The commands' traced instructions then run on polynomials, in which each operand, limb and
folded value is an unknown with a bound.

1. A register is congruent mod p to its polynomial. At each full reduction the polynomial must lie
   between 0 and p for all values of the unknowns, so that the register then equals it.
2. Only such a register may be cut into limbs, or folded.
3. With each limb and fold replaced by what it came from, the result less the expected value must
   have only multiples of L as coefficients.

That the datapath cuts a limb where the instruction says is tested, not proved. So is the sum of
the two shares of a protected signature, each of which runs the same routines.
"""

import pytest
import z3
from builds import HASH_BUILDS, builds
from exact_limbs import LimbProgram, constant
from integer_semantics import RefutedError, SymbolicProgram
from planting import Fault

from octacurve.rtl.commands import scalars
from octacurve.rtl.commands.compiler import routines_of
from octacurve.rtl.commands.scalars import ScalarArithmetic
from octacurve.rtl.commands.signing import DIGEST, Secrets, SigningCommands
from octacurve.rtl.machine import Machine
from octacurve.sim.reference import ED25519
from octacurve.spec.regmap import SCALAR, SIGNATURE_R, SIGNATURE_S

L = ED25519.order
NONCE, SECRET = Secrets.of(masked=False)
COMPACT = HASH_BUILDS["compact-hash"]
every_build = pytest.mark.parametrize("build", builds(HASH_BUILDS, quick=HASH_BUILDS))


def prove_fold(build):
    """For both lengths that the commands fold. Sixteen cases spare Z3 a remainder."""
    for bits in (build.plan.element.bits, build.curve.field.bits):
        program = SymbolicProgram(Machine(build.plan))
        value = program.arbitrary(1 << bits)
        result = program[program.apply(ScalarArithmetic(program, build.curve).fold, value, bits)]
        multiples = [program[value] - result == times * L for times in range((1 << bits) // L + 1)]
        program.prove(result >= 0, result < L, z3.Or(multiples))


def digest(operands, halves):
    low, high = (operands[half] for half in halves)
    return low + high * constant(1 << 256)


CLAIMS = {
    "reduce": lambda x: digest(x, DIGEST),
    "multiply_add": lambda x: x[SIGNATURE_R] + x[SCALAR] * x[SIGNATURE_S],
    "sign_end": lambda x: digest(x, NONCE.value) + digest(x, DIGEST) * x[SECRET.value[0]],
}


def prove_command(build, name, monkeypatch):
    program = LimbProgram(Machine(build.plan), L)

    def fold(_, value, bits=None):
        assert bits in (None, build.curve.field.bits)
        return program.fold(value, bits)

    monkeypatch.setattr(ScalarArithmetic, "fold", fold)
    monkeypatch.setattr(scalars, "canonical", program.canonical)
    getattr(routines_of(program, build), name)()
    program.prove_residue(program.result, CLAIMS[name](program.operands))


@every_build
def test_a_fold_gives_the_least_residue(build):
    prove_fold(build)


@every_build
@pytest.mark.parametrize("name", CLAIMS)
def test_the_command_is_right(build, name, monkeypatch):
    prove_command(build, name, monkeypatch)


@pytest.mark.parametrize(
    "fault",
    [
        Fault(ScalarArithmetic.fold, "self._order << shift", "self._order << shift // 2"),
        Fault(ScalarArithmetic.fold, "self._register_bits - 1", "self._register_bits - 5"),
    ],
    ids=["a wrong multiple", "a wrong sign bit"],
)
def test_a_broken_fold_is_refuted(fault, plant):
    plant(fault)
    with pytest.raises(RefutedError):
        prove_fold(COMPACT)


_HORNER, _SHIFT = ScalarArithmetic._multiply_add, ScalarArithmetic._shift_in


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        (Fault(_SHIFT, "(term + enough)", "term"), "only mod p"),
        (Fault(_SHIFT, "(term + enough)", "(term + enough + enough + enough)"), "only mod p"),
        (Fault(_SHIFT, "value = canonical(value)", "pass"), "taken for an integer"),
        (Fault(_SHIFT, "radix**2", "radix**2 - 1"), "off by"),
        (Fault(_HORNER, "self.fold(self._z)", "self._z"), "over the limit"),
        (Fault(_HORNER, "x1 * y0", "x1 * y1"), "off by"),
        (
            Fault(_HORNER, "self.fold(canonical(total), self._field.bits)", "canonical(total)"),
            "not reduced",
        ),
        (
            Fault(SigningCommands.multiply_add, "scalars.fold(load(SCALAR))", "load(SCALAR)"),
            "over the limit",
        ),
    ],
)
def test_a_broken_formula_is_refuted(fault, complaint, monkeypatch, plant):
    plant(fault)
    with pytest.raises(RefutedError, match=complaint):
        prove_command(COMPACT, "multiply_add", monkeypatch)
