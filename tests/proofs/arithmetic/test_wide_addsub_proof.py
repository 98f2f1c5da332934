"""Z3 proves the claims of `test_addsub_proof.py` for the wide add/sub unit, on Yosys's netlist.

The unit is a pipeline with no loop, so one operation is followed back from the result to its
operands, and every other cycle's inputs are free. A column is a real number within its bounds,
with a Boolean carry, so the order of additions costs the solver nothing. Only the resolving of a
plain sum's carries is proved on bits.
"""

from functools import cache
from itertools import groupby
from typing import NamedTuple

import pytest
import z3
from builds import builds
from planting import Fault
from word_netlist import WordNetlist

from octacurve.rtl.engine.wide_addsub import WideAddSub
from octacurve.rtl.machine import WIDE_PLAIN_LATENCY, WIDE_SUM_LATENCY
from octacurve.sim.reference import MONTGOMERY
from octacurve.spec.build import Build

pytestmark = pytest.mark.full

GATES = {"$_NOT_": z3.Not, "$_AND_": z3.And, "$_OR_": z3.Or, "$_XOR_": z3.Xor}
NARROW_BITS, ESTIMATE_BITS = 16, 9
FALSE, TRUE = z3.BoolVal(False), z3.BoolVal(True)


class Slice(NamedTuple):
    """Bit `index` of a number of `width` bits, which may only be used whole."""

    number: z3.ArithRef
    width: int
    index: int


class Evaluator:
    """`given` has the bits of some nets in some cycles. A bit is a Slice or a Boolean."""

    def __init__(self, netlist, given, *, on_bits):
        self._drivers, self._given, self._on_bits = netlist.drivers, given, on_bits
        self.facts = []
        self.bit, self._sum = cache(self._bit), cache(self._add)

    def _bit(self, net, time):
        if net in ("0", "1"):
            return TRUE if net == "1" else FALSE
        if (net, time) in self._given:
            return self._given[net, time]
        if net not in self._drivers:
            return z3.Bool(f"free {net} {time}")
        cell, index = self._drivers[net]
        if cell.kind == "$add":
            return self._sum(cell, time)[index]
        inputs = [self.bit(each, time - (cell.kind == "$dff")) for each in cell.inputs_of(index)]
        if cell.kind == "$dff":
            return inputs[0]
        if cell.kind != "$mux":
            return z3.simplify(GATES[cell.kind](*inputs))
        low, high, select = inputs
        if z3.is_false(select) or z3.is_true(select):
            return high if z3.is_true(select) else low
        return z3.simplify(z3.If(select, high, low))

    def _add(self, cell, time):
        a, b = ([self.bit(net, time) for net in cell.pins[name]] for name in "AB")
        width = max(len(a), len(b))
        if self._on_bits or width < NARROW_BITS:
            total = vector(a, width + 1) + vector(b, width + 1)
            bits = [z3.Extract(n, n, total) == 1 for n in range(width + 1)]
        else:
            assert a[0].eq(b[0])  # as `add_with_carry` spells its carry in
            carry, total = z3.FreshBool(), integer(a[1:]) + integer(b[1:]) + integer(a[:1])
            low, bounds = column(width - 1, total - integer([carry]) * (1 << width - 1))
            self.facts += bounds
            bits = [FALSE, *low, carry]
        return bits + [FALSE] * len(cell.output)


def column(width, number):
    """Return its bits, and their bounds."""
    return [Slice(number, width, n) for n in range(width)], [
        number >= 0,
        number <= (1 << width) - 1,
    ]


def vector(bits, width):
    padded = [*bits, *[FALSE] * (width - len(bits))]
    return z3.Concat([z3.If(bit, z3.BitVecVal(1, 1), z3.BitVecVal(0, 1)) for bit in padded[::-1]])


def integer(bits):
    """Runs of a sum's bits, and of one Boolean, each make a single term."""

    def source(placed):
        position, bit = placed
        return (
            (bit.number.get_id(), position - bit.index) if isinstance(bit, Slice) else bit.get_id()
        )

    total = z3.RealVal(0)
    for _, run in groupby(enumerate(bits), source):
        (position, first), *others = run
        if isinstance(first, Slice):
            assert first.width == len(others) + 1
            total += first.number * (1 << position)
        else:
            total += z3.If(first, z3.RealVal(1), 0) * ((2 << len(others)) - 1 << position)
    return z3.simplify(total)


def holds(claim, *assumptions):
    solver = z3.Solver()
    solver.set(timeout=120_000)
    verdict = solver.check(*assumptions, z3.Not(claim))
    assert verdict != z3.unknown
    return verdict == z3.unsat


def value(plan, bits):
    pending = zip(bits[plan.element.bits :], plan.edges, strict=True)
    return integer(bits[: plan.element.bits]) + sum(
        integer([bit]) * (1 << at) for bit, at in pending
    )


def operand(plan, name, first_carry):
    """Return its bits, and their bounds. Those that the estimate reads are Booleans."""
    bits, bounds, cut = [], [], plan.element.estimate_shift - 2
    for span in plan.columns:
        own_bits, own_bounds = column(min(span.stop, cut) - span.start, z3.FreshReal())
        bits, bounds = bits + own_bits, bounds + own_bounds
    spare = max(plan.element.bits - cut - ESTIMATE_BITS, 0)
    bits += [z3.Bool(f"{name} bit {n}") for n in range(cut, plan.element.bits - spare)]
    if spare:  # near its ends, this number must be known to be whole
        number, most = z3.FreshReal(), (1 << spare) - 1
        bits += column(spare, number)[0]
        bounds.append(z3.Or(number == 0, number == most, z3.And(number >= 1, number <= most - 1)))
    return [*bits, first_carry, *(z3.Bool(f"{name} carry {at}") for at in plan.edges[1:])], bounds


def sum_is_right(build, netlist, *, subtract, plain):
    """For a plain sum, up to the register before its carries are resolved."""
    plan, nets, p = build.plan, netlist.nets, MONTGOMERY[build.curve.name].p
    (a, a_bounds), (b, b_bounds) = (
        operand(plan, "a", FALSE),
        operand(plan, "b", z3.BoolVal(subtract)),
    )
    inputs = {"a": a, "b": b, "start": [TRUE], "mode": map(z3.BoolVal, (subtract, plain))}
    given = {
        (net, 0): bit for port in inputs for net, bit in zip(nets[port], inputs[port], strict=True)
    }
    evaluator = Evaluator(netlist, given, on_bits=False)
    result = [
        evaluator.bit(net, WIDE_SUM_LATENCY) for net in nets["unresolved" if plain else "result"]
    ]

    all_ones = (1 << plan.element.bits) - 1 + sum(1 << at for at in plan.edges)
    x, y = value(plan, a), all_ones - value(plan, b) if subtract else value(plan, b)
    gap = z3.simplify(value(plan, result) - (x - y if subtract else x + y), som=True)
    has_no_first_carry = z3.Not(result[plan.element.bits])
    facts = [*a_bounds, *b_bounds, *evaluator.facts]
    if plain:
        claim = z3.Or([gap == n << plan.element.bits for n in range(-2, 3)])
        return holds(z3.And(claim, has_no_first_carry), *facts)
    limit = plan.element.limit
    claim = z3.And(z3.Or([gap == n * p for n in range(-3, 4)]), value(plan, result) < limit)
    return holds(z3.And(claim, has_no_first_carry), *facts, x <= limit - 1, y <= limit - 1)


def carries_are_resolved(plan, netlist):
    nets, bits = netlist.nets, plan.element.bits
    number = [z3.Bool(f"bit {n}") for n in range(plan.word_bits)]
    number[bits] = FALSE
    given = {
        (net, WIDE_SUM_LATENCY): bit for net, bit in zip(nets["unresolved"], number, strict=True)
    }
    given |= {(nets["start"][0], 0): TRUE, (nets["mode"][1], 0): TRUE}
    evaluator = Evaluator(netlist, given, on_bits=True)
    result = [evaluator.bit(net, WIDE_PLAIN_LATENCY) for net in nets["plain__result"]]
    pending = dict(zip(plan.edges, number[bits:], strict=True))
    exact = vector(number[:bits], bits) + vector([pending.get(n, FALSE) for n in range(bits)], bits)
    return holds(vector(result, len(result)) == z3.ZeroExt(len(result) - bits, exact))


@pytest.mark.parametrize("build", builds(["turbo", "turbo-448"]))
def test_every_sum_is_right(build, tmp_path):
    netlist = WordNetlist(WideAddSub(build.plan, 1), tmp_path)
    for subtract in (False, True):
        assert sum_is_right(build, netlist, subtract=subtract, plain=False)
        assert sum_is_right(build, netlist, subtract=subtract, plain=True)
    assert carries_are_resolved(build.plan, netlist)


@pytest.mark.parametrize(
    "fault",
    [
        Fault(WideAddSub._correction, "top - subtracts << shift", "top << shift"),
        Fault(WideAddSub.elaborate, "correction[span] | from_below", "correction[span]"),
        Fault(WideAddSub._resolve, "own[-1] | passes & incoming", "own[-1]"),
    ],
    ids=["no margin", "dropped carry", "carry not passed on"],
)
def test_a_broken_unit_is_refuted(fault, tmp_path, plant):
    plant(fault)
    build = Build.named("turbo")
    netlist = WordNetlist(WideAddSub(build.plan, 1), tmp_path)
    is_right = sum_is_right(build, netlist, subtract=True, plain=False)
    assert not (is_right and carries_are_resolved(build.plan, netlist))
