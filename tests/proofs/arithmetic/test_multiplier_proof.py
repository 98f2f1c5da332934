"""Every product is right and weakly reduced, at full width, whatever products surround it.

The proof reads the netlist that Yosys makes of the real multiplier, for every build.

1. Control. Every state of the logic that no operand can affect is listed, for products of both
   lengths at any legal spacing, and after a reset.
2. Data. One product runs on symbols. A control signal is known only if it is the same in every
   state that is possible in that cycle. The proof fails if an unknown bit reaches the result.
3. Algebra. Each adder gives an exact equation and an upper bound. A slice of a sum is a difference
   of quotients, and a table read is a polynomial in the digit's bits. Substituting back through all
   the steps turns result - X * Y into a polynomial in the inputs and the quotients.
4. Verdict. Each remaining term must have a multiple of p as its coefficient, as a step's overflow
   has, or be zero by its bound. A bit that a register can lose leaves a term that is neither.

It assumes that the unit is driven as its docstring says, from power-up, or from a reset and the
idle cycles with which a wipe begins. A second reset within those cycles is not covered. That the
output is zero between products is tested, not proved.
"""

import sys

import pytest
from builds import builds
from control_graph import ControlGraph
from planting import Fault
from symbolic_product import NotProvedError, prove_products
from word_netlist import WordNetlist

from octacurve.rtl.engine.units import multiplier_of
from octacurve.rtl.lib.family import mapped_for
from octacurve.rtl.machine import Machine
from octacurve.rtl.microcode.hazards import Hazards
from octacurve.rtl.modmul.accumulator import accumulate
from octacurve.rtl.modmul.fold import Fold
from octacurve.rtl.modmul.multiplier import Multiplier
from octacurve.rtl.modmul.narrow import NarrowMultiplier
from octacurve.rtl.modmul.skewed import Skew
from octacurve.rtl.modmul.table import Table
from octacurve.rtl.modmul.wide import WideMultiplier
from octacurve.rtl.modmul.wide_rows import Rows
from octacurve.sim.reference import MONTGOMERY
from octacurve.spec.build import PLAIN_BUILDS, Build
from octacurve.spec.field import ElementFormat
from octacurve.spec.wide_plan import WidePlan

FAST = PLAIN_BUILDS["fast"].plan
WRONG = "differs from X"
FAULTS = {
    "dropped carry": (
        Fault(Skew.add, "total[len(span)], f", "total[len(span)] & (name != 'total' or index), f"),
        WRONG,
    ),
    "overflow one bit short": (
        Fault(Multiplier.elaborate, "maximum.bit_length()", "maximum.bit_length() - 1"),
        WRONG,
    ),
    "table one bit short": (
        Fault(Table.__init__, "RADIX * y_maximum,\n", "RADIX * y_maximum >> 1,\n"),
        WRONG,
    ),
    "tail one bit short": (Fault(Fold.tail, "plan.tail_weight", "plan.tail_weight >> 1"), WRONG),
    "one fold missing": (
        Fault(Multiplier.elaborate, "~in_body, ", "~in_body | (steps_left == plan.lag + 3), "),
        WRONG,
    ),
    "next product fills the same bank": (
        Fault(Table.__init__, "bank.eq(~bank)", "bank.eq(bank)"),
        "unknown bit",
    ),
    "the last product's spill stays": (
        Fault(accumulate, "Mux(clear[n + 1], 0, top)", "top"),
        "unknown bit",
    ),
    "announced early": (
        Fault(Multiplier.elaborate, "announced + 1 - fold_delay", "announced - fold_delay"),
        "not announced",
    ),
}


@pytest.fixture(autouse=True)
def deep_recursion():
    """The prover follows a word back through every cycle of the product."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(50_000)
    yield
    sys.setrecursionlimit(limit)


def elaborate(plan, folder):
    netlist = WordNetlist(multiplier_of(Machine(plan)), folder)
    return netlist, ControlGraph(netlist, plan, settling=Hazards(Machine(plan)).horizon)


@pytest.mark.parametrize("build", builds(quick=["fast", "tiny"]))
def test_every_product_is_right(build, tmp_path):
    plan = build.plan
    assert plan.element.field.p == MONTGOMERY[build.curve.name].p
    netlist, graph = elaborate(plan, tmp_path)
    prove_products(netlist, graph, plan, short=False)
    if not build.profile.is_wide:  # which takes no notice of the mode
        prove_products(netlist, graph, plan, short=True)


@pytest.mark.parametrize("build", builds(["compact", "fast", "compact-448", "fast-mote159"]))
def test_so_is_every_product_without_lut_ram(build, tmp_path):
    with mapped_for("ice40"):
        netlist, graph = elaborate(build.plan, tmp_path)
    assert "bank" not in netlist.nets
    for short in (False, True):
        prove_products(netlist, graph, build.plan, short=short)


@pytest.mark.full
@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        (Fault(NarrowMultiplier._carry, "maximum.bit_length()", "maximum.bit_length() - 1"), WRONG),
        (Fault(NarrowMultiplier._feed_digits, "Mux(fine[-1], 0,", "Mux(0, 0,"), WRONG),
        (Fault(NarrowMultiplier._fold, "folded[plan.word_bits]))", "0))"), WRONG),
        (Fault(NarrowMultiplier._carry, "Mux(turns[", "Mux(passed["), "unknown bit"),
    ],
    ids=["overflow one bit short", "bits above X", "a fold's carry", "the last product's carry"],
)
def test_a_broken_narrow_multiplier_is_refused(fault, complaint, tmp_path, plant):
    plant(fault)
    plan = Build.named("tiny").plan
    netlist, graph = elaborate(plan, tmp_path)
    with pytest.raises(NotProvedError, match=complaint):
        prove_products(netlist, graph, plan, short=False)


@pytest.mark.full
@pytest.mark.parametrize("name", FAULTS)
def test_a_broken_multiplier_is_refused(name, tmp_path, plant):
    fault, complaint = FAULTS[name]
    plant(fault)
    netlist, graph = elaborate(FAST, tmp_path)
    with pytest.raises(NotProvedError, match=complaint):
        prove_products(netlist, graph, FAST, short=False)


@pytest.mark.full
@pytest.mark.parametrize(
    "fault",
    [
        Fault(Rows.of_carries, 'digits + register(m, self._x_carry, "x_carry")', "digits"),
        Fault(Rows.of_digits, "self._has_eight | carry", "carry"),
        Fault(WidePlan.first_accumulator.fget, "range(digits)", "range(digits - 1)"),
        Fault(WideMultiplier._join, "each[-1] for each in sums[:-1]", "0 for each in sums[:-1]"),
    ],
    ids=["both carries pending", "a top digit of 8", "a row's offset", "a result's carries"],
)
def test_a_broken_wide_multiplier_is_refused(fault, tmp_path, plant):
    plant(fault)
    plan = Build.named("turbo").plan
    netlist, graph = elaborate(plan, tmp_path)
    with pytest.raises(NotProvedError, match=WRONG):
        prove_products(netlist, graph, plan, short=False)


@pytest.mark.full
def test_a_fold_without_its_second_term_is_refused(tmp_path, plant):
    plan = Build.named("fast", "448").plan
    plant(Fault(Fold.reentry, "place(terms,", "place(terms[:1],"))
    netlist, graph = elaborate(plan, tmp_path)
    with pytest.raises(NotProvedError, match=WRONG):
        prove_products(netlist, graph, plan, short=False)


@pytest.mark.full
def test_a_limit_that_the_tail_can_pass_is_refused(tmp_path, monkeypatch):
    netlist, graph = elaborate(FAST, tmp_path)
    monkeypatch.setattr(ElementFormat, "limit", 2**255)
    with pytest.raises(NotProvedError, match="reach the limit"):
        prove_products(netlist, graph, FAST, short=False)
