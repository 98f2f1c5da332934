"""Z3 proves the helpers that treat elements as integers: reduction, comparison and blinding.

It runs the instructions that each helper traces, with induction over their loops. The final
reduction is right for every value below the limit, and the others for every input that they accept.
The limbs of the blind spell r * n, and have room for a scalar. That scheduling keeps a helper's
meaning is tested, not proved, and so is the way in which the helpers join a scalar's shares.
"""

import math
from functools import partial
from typing import NamedTuple

import pytest
import z3
from builds import EVERY_BUILD
from integer_semantics import RefutedError, SymbolicProgram, bit, counters
from planting import Fault

from octacurve.rtl.machine import Machine
from octacurve.rtl.microcode.trace import Element
from octacurve.rtl.pointmul import blinding, integers, montgomery
from octacurve.sim.reference import MONTGOMERY
from octacurve.spec.curves import Curve


class Numbers(NamedTuple):
    """`curve` is what the helpers are given. The claims take the rest from the reference."""

    curve: Curve
    p: int
    bits: int
    order: int
    cofactor: int

    @property
    def top(self):
        return 1 << self.bits

    @property
    def operand_limit(self):
        return 1 << (self.bits // 32 + 1) * 32

    @property
    def points(self):
        return self.cofactor * self.order


def canonical(program, n):
    value = program.arbitrary(-(-program.element_format.limit // n.p) * n.p)
    result = program.apply(integers.canonical, value)
    program.prove(program[result] == program[value] % n.p)


def flag_if_below(program, _):
    whole = program.whole
    value, bound = program.arbitrary(whole), program.arbitrary(whole)
    result = program.apply(integers.flag_if_below, value, bound)
    difference = program[value] - program[bound]
    program.prove(
        program.flag == (difference < 0),
        program[result] == difference % whole,
        given=[difference >= -whole // 2, difference < whole // 2],
    )


def require_below(program, n):
    value = program.arbitrary(program.whole)
    for bound in (n.order, n.p):
        program.met = z3.BoolVal(True)
        program.apply(integers.require_below, value, bound)
        program.prove(program.met == (program[value] < bound))


def require_zero(program, _):
    value = program.arbitrary(program.whole // 2 + 1)
    program.apply(integers.require_zero, value)
    program.prove(program.met == (program[value] == 0))


def require_equal(program, _):
    value, other = program.arbitrary(program.whole), program.arbitrary(program.whole)
    program.apply(integers.require_equal, value, other)
    program.prove(program.met == (program[value] == program[other]))


def require_nonzero(program, _):
    value = program.arbitrary(program.whole // 2 + 1)
    program.apply(integers.require_nonzero, value)
    program.prove(program.met == (program[value] != 0))


def clear_bit(program, n):
    """The top bit of a scalar, the carry of a limb, and the sign of an encoded point."""
    value = program.arbitrary(program.whole)
    for position in {n.bits - 1, n.bits, n.bits | 7}:
        result = program.apply(integers.clear_bit, value, position)
        above, below = program[value] / (2 << position), program[value] % (1 << position)
        program.prove(
            program[result] == above * (2 << position) + below,
            program.flag == bit(program[value], position),
        )


def apply_with_low_bits(program, n, helper, *arguments):
    """Where several bits are spare, each round of a loop gathers one more of them."""
    result, (first, *rest) = program.trace(helper, *arguments)
    program.run(first)
    if rest:
        loop, after = rest
        (excess,) = program.carried(first, loop)
        operand = program[Element(program, loop.body[0].a)]
        for counter in counters(first, loop):
            program.run(loop, counter)
            program.rewrite(excess, operand / (n.top << counter) * n.top)
        program.run(after)
    return program[result]


def low_bits(program, n):
    operand = program.arbitrary(n.operand_limit)
    result = apply_with_low_bits(program, n, integers.low_bits, operand)
    program.prove(result == program[operand] % n.top)


def clamp(program, n):
    scalar, half = program.arbitrary(n.operand_limit), n.top // 2
    result = apply_with_low_bits(program, n, montgomery.clamp, scalar, n.curve)
    program.prove(result == half + program[scalar] % half - program[scalar] % n.cofactor)


def flag_if_nonzero(program, _):
    value = program.arbitrary(program.whole)
    program.apply(integers.flag_if_nonzero, value)
    program.prove(program.flag == (program[value] % (program.whole // 2) != 0))


def add_exclusive_or(program, _):
    for sign in (1, -1):
        target, unit, covered = (program.arbitrary(program.whole) for _ in range(3))
        before, is_set = program[target], z3.FreshBool()
        program.apply(partial(blinding.add_exclusive_or, subtracts=sign < 0), target, covered, unit)
        change = z3.If(z3.Xor(is_set, program.flag), sign * program[unit], 0)
        program.prove(
            z3.Or([program[target] == before + change + n * program.whole for n in (-1, 0, 1)]),
            given=[program[covered] == z3.If(is_set, program[unit], 0)],
        )


def blind(program, n):
    """The limbs spell r * kills_all, where r is a 1 and then 64 bits of `random`.

    By induction over the loop: they start as kills_all, and each round doubles them and adds the
    next bit's multiple.
    """
    kills_all = math.lcm(n.points, 2 * n.p + 2 - n.points)  # the curve's points and the twist's
    carried, random = program.variables(3), program.arbitrary(program.whole)
    _, (before, loop, _) = program.trace(blinding.multiply_order, carried, random, n.curve)
    assert len(counters(before, loop)) == 64

    def spelt(elements):
        return sum(program[element] * n.top**place for place, element in enumerate(elements))

    def invariant(rounds):
        lengths = [program[limb] < n.top for limb in carried]
        return [*lengths, spelt(carried) <= ((2 << rounds) - 1) * kills_all]

    def forget_all_but_the_invariant(rounds):
        program.flag = z3.FreshBool()
        for limb in carried:
            program.arbitrary(program.whole, limb)
        return spelt(carried), invariant(rounds)

    program.run(before)
    program.prove(spelt(carried) == kills_all, *invariant(0))
    for rounds, counter in enumerate(counters(before, loop)):
        total, given = forget_all_but_the_invariant(rounds)
        program.run(loop, counter)
        expected = 2 * total + z3.If(bit(program[random], counter), kills_all, 0)
        program.prove(spelt(carried) == expected, *invariant(rounds + 1), given=given)
    lengths = blinding.limb_lengths(n.curve)
    if lengths[:2] != (n.bits, n.bits) or ((2 << 64) - 1) * kills_all + n.top > 1 << sum(lengths):
        raise RefutedError("a blinded scalar does not fit its limbs")


FAULTS = [
    (canonical, Fault(integers.canonical, "(value, p)", "(value, p + 1)")),
    (flag_if_below, Fault(integers._sign_bit, "bits - 1", "bits - 2")),
    (require_below, Fault(integers.require_below, "REQUIRE_CLEAR", "FLAG")),
    (require_zero, Fault(integers.require_zero, "reduced, 1,", "reduced, 2,")),
    (require_nonzero, Fault(integers.require_nonzero, "reduced, 1,", "reduced, 0,")),
    (require_equal, Fault(integers.require_equal, "REQUIRE_CLEAR", "FLAG")),
    (clear_bit, Fault(integers.clear_bit, ".masked()", "")),
    (clamp, Fault(montgomery.clamp, "bit_length() - 1", "bit_length() - 2")),
    (flag_if_nonzero, Fault(integers.flag_if_nonzero, "TOGGLE", "FLAG")),
    (add_exclusive_or, Fault(blinding.add_exclusive_or, "unit.masked()", "unit")),
    (blind, Fault(blinding.add_limbs, "if position:", "if position == 1:")),
    (blind, Fault(blinding.limb_lengths, "FACTOR_BITS + 1", "FACTOR_BITS")),
]
FAULTS_448 = [
    (canonical, Fault(integers.canonical, "range((element.limit - 1) // p)", "range(2)")),
    (low_bits, Fault(integers.high_bits, "loop(count)", "loop(count - 1)")),
]
# The helpers see only the curve, a register's width and the limit, so some builds share a proof.
DISTINCT = {
    (build.curve, build.plan.element.bits, build.plan.element.limit // build.curve.field.p): label
    for label, build in EVERY_BUILD.items()
}.values()


def case(label, claim, *more):
    is_quick = EVERY_BUILD[label].curve.name == "25519" and claim is not blind
    marks = [pytest.mark.full] * (not is_quick)
    return pytest.param(label, claim, *more, marks=marks, id=f"{claim.__name__}-{label}")


def prove(label, claim):
    build = EVERY_BUILD[label]
    model = MONTGOMERY[build.curve.name]
    numbers = Numbers(build.curve, model.p, model.bits, model.order, model.cofactor)
    claim(SymbolicProgram(Machine(build.plan)), numbers)


@pytest.mark.parametrize(
    ("label", "claim"),
    [case(label, claim) for label in DISTINCT for claim in dict(FAULTS + FAULTS_448)],
)
def test_the_helper_is_right(label, claim):
    prove(label, claim)


@pytest.mark.parametrize(
    ("label", "claim", "fault"),
    [
        *(case("compact", *pair) for pair in FAULTS),
        *(case("compact-448", *pair) for pair in FAULTS_448),
    ],
)
def test_a_broken_helper_is_refuted(label, claim, fault, plant):
    plant(fault)
    with pytest.raises(RefutedError):
        prove(label, claim)
