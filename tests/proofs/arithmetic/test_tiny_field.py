"""The same Multiplier and AddSub, built for p = 2^10 - 3, on every pair of weakly reduced operands.

Radix 8 needs a field of 24 bits or more, since a product must outlast its table's fill. That has
too many pairs, so this build has one-bit digits.
"""

from pathlib import Path

import pytest
from amaranth.back import verilog
from amaranth.hdl import Module
from planting import Fault

from octacurve.rtl.engine.addsub import AddSub
from octacurve.rtl.machine import SERIAL_SUM_LATENCY
from octacurve.rtl.modmul import digits, multiplier, table
from octacurve.rtl.modmul.skewed import Skew
from octacurve.spec import multiplier_plan as plan
from octacurve.spec.field import ElementFormat, Field
from octacurve.tools.toolchain import run_program
from octacurve.tools.verilator import verilate

pytestmark = pytest.mark.full

PRIME = 1021
ELEMENT = ElementFormat(Field(10, ((3, 0),)), word_bits=4)
RADIX_2 = {"DIGIT_BITS": 1, "RADIX": 2, "FILL_CYCLES": 3, "SMALL_BITS": 6}


@pytest.fixture
def tiny_plan(monkeypatch):
    for module in (digits, multiplier, plan, table):
        for name in RADIX_2.keys() & vars(module).keys():
            monkeypatch.setattr(module, name, RADIX_2[name])
    return plan.Plan(ELEMENT, digits=1)


def run_all_pairs(tiny_plan, folder):
    """Return the numbers of products, of wrong ones, of sums, and of wrong ones."""
    m = Module()
    m.submodules.multiplier = product = multiplier.Multiplier(tiny_plan, tag_bits=1)
    m.submodules.addsub = adder = AddSub(ELEMENT, tag_bits=1)
    ports = []
    for prefix, unit in {"product": product, "sum": adder}.items():
        for name in unit.signature.members:
            ports.append(getattr(unit, name))
            ports[-1].name = f"{prefix}_{name}"
    design = folder / "tiny_field.v"
    design.write_text(verilog.convert(m, name="tiny_field", ports=ports, emit_src=False))

    macros = {
        "PRIME": PRIME,
        "LIMIT": ELEMENT.limit,
        "WORDS": ELEMENT.words,
        "WORD_BITS": ELEMENT.word_bits,
        "SMALL_BITS": plan.SMALL_BITS,
        "X_DELAY": plan.X_DELAY,
        "LONG_PERIOD": tiny_plan.period(short=False),
        "SHORT_PERIOD": tiny_plan.period(short=True),
        "LONG_LATENCY": tiny_plan.latency(short=False),
        "SHORT_LATENCY": tiny_plan.latency(short=True),
        "SUM_LATENCY": SERIAL_SUM_LATENCY,
    }
    flags = ["-CFLAGS", " ".join(f"-D{name}={value}" for name, value in macros.items())]
    harness = Path(__file__).with_name("tiny_field.cpp")
    report = run_program(verilate("tiny_field", "tiny_field", [design, harness], flags))
    return [int(count) for count in report.split()]


def test_every_pair_is_right(tiny_plan, tmp_path):
    # It has all the parts of the full size: carries between segments, re-entry and a tail.
    assert tiny_plan.segments > 1
    assert tiny_plan.steps > tiny_plan.short_steps > tiny_plan.lag
    pairs, short_pairs = ELEMENT.limit**2, ELEMENT.limit << plan.SMALL_BITS
    assert run_all_pairs(tiny_plan, tmp_path) == [pairs + short_pairs, 0, 4 * pairs, 0]


def test_both_units_are_seen_to_break(tiny_plan, tmp_path, plant):
    plant(Fault(Skew.add, "total[len(span)], f", "total[len(span)] & (index != 1), f"))
    plant(Fault(AddSub._correction, "(-quotient *", "(-min(quotient, 1) *"))
    _, wrong_products, _, wrong_sums = run_all_pairs(tiny_plan, tmp_path)
    assert wrong_products
    assert wrong_sums
