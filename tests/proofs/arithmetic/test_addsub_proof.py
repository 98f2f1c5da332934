"""SymbiYosys and Z3 check `addsub_claims.sv` on the add/sub unit, at full width.

For all operands below the limit, a sum or difference is right mod p and below the limit. A plain
one is right for all operands, cut to the width of a register. The output is zero at other times.
The proof follows one operation, word by word, from arbitrary register contents.
"""

import re
from pathlib import Path

import pytest
from amaranth.back import rtlil
from builds import SAMPLE, builds
from planting import Fault
from sby_runner import run_sby

from octacurve.rtl.engine.addsub import AddSub
from octacurve.rtl.machine import SERIAL_SUM_LATENCY
from octacurve.sim.reference import MONTGOMERY
from octacurve.spec.build import PLAIN_BUILDS
from octacurve.spec.field import ElementFormat

pytestmark = pytest.mark.full

CLAIMS = Path(__file__).with_name("addsub_claims.sv")
OPERATIONS = {
    "add": {"SUBTRACT": 0, "PLAIN": 0},
    "subtract": {"SUBTRACT": 1, "PLAIN": 0},
    "plain add": {"SUBTRACT": 0, "PLAIN": 1},
    "plain subtract": {"SUBTRACT": 1, "PLAIN": 1},
}
FAULTS = {
    "dropped carry": (
        Fault(AddSub.elaborate, "Mux(idle, 0, corrected[-1])", "0"),
        "add",
        "congruent",
    ),
    "2p never taken off": (
        Fault(AddSub._correction, "(-quotient *", "(-min(quotient, 1) *"),
        "add",
        "below_limit",
    ),
    "limit forgets the preview's carry": (
        Fault(ElementFormat.limit.fget, " + (1 << self.top_word_shift)", ""),
        "subtract",
        "below_limit",
    ),
    "no carry in": (
        Fault(AddSub.elaborate, "Cat(force, self.a)", "Cat(0, self.a)"),
        "plain subtract",
        "plain_is_exact",
    ),
    "result not cleared": (Fault(AddSub.elaborate, ", clear=idle", ""), "add", "idle_is_zero"),
}


def refuted_claims(build, operation, folder):
    element, p = build.plan.element, MONTGOMERY[build.curve.name].p
    (folder / "addsub.il").write_text(rtlil.convert(AddSub(element, 1), "addsub", emit_src=False))
    macros = OPERATIONS[operation] | {
        "WORD_BITS": element.word_bits,
        "WORDS": element.words,
        "LATENCY": SERIAL_SUM_LATENCY,
        "P": f"{element.bits}'d{p}",
        "LIMIT": f"{element.bits}'d{element.limit}",
        "ESTIMATE_SHIFT": element.estimate_shift,
        "MOST_QUOTIENT": 2 * element.limit // p,
    }
    defines = " ".join(f"-D{name}={value}" for name, value in macros.items())
    lines = [
        *(
            "[options]",
            "mode bmc",
            f"depth {2 * element.words + SERIAL_SUM_LATENCY + 1}",
            "timeout 300",
        ),
        *("[engines]", "smtbmc --unroll --nopresat --keep-going z3 -- --noincr"),
        *("[script]", "read_rtlil addsub.il", "setattr -unset init"),
        f"read_verilog -formal -sv {defines} {CLAIMS.name}",
        "prep -flatten -top addsub_claims",
        *("[files]", "addsub.il", str(CLAIMS)),
    ]
    log = run_sby(folder, lines)
    refuted = set(re.findall(r"failed assertion \S*?(\w+) at", log))
    assert ("DONE (FAIL" if refuted else "DONE (PASS") in log, log
    return refuted


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize("build", builds(SAMPLE))
def test_every_sum_is_right(build, operation, tmp_path):
    assert not refuted_claims(build, operation, tmp_path)


@pytest.mark.parametrize("name", FAULTS)
def test_a_broken_unit_is_refuted(name, tmp_path, plant):
    fault, operation, claim = FAULTS[name]
    plant(fault)
    assert claim in refuted_claims(PLAIN_BUILDS["fast"], operation, tmp_path)
