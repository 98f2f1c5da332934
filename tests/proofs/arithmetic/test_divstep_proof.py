"""Each pass of the divstep unit is one divstep, and keeps its numbers within their registers.

SymbiYosys and Z3 check `divstep_claims.sv` at full width, and Z3 the bounds, on integers.
`test_divstep_bound.py` shows that the steps are enough. How the rings are loaded and read depends
on no data, and is tested by `bench_divsteps.py`.
"""

import re
from pathlib import Path

import pytest
import z3
from amaranth.back import rtlil
from builds import builds
from planting import Fault
from sby_runner import run_sby

from octacurve.rtl.engine.divsteps import Divsteps
from octacurve.sim.reference import MONTGOMERY
from octacurve.spec.build import Build
from octacurve.spec.divsteps import steps_to_invert

CLAIMS = Path(__file__).with_name("divstep_claims.sv")


def refuted_claims(build, folder):
    element, p = build.plan.element, MONTGOMERY[build.curve.name].p
    (folder / "unit.il").write_text(rtlil.convert(Divsteps(element, 1), "divsteps", emit_src=False))
    delta_bits = steps_to_invert(element.field).bit_length() + 1
    defines = f"-DWORDS={element.words} -DDELTA_BITS={delta_bits} -DP={element.bits}'d{p}"
    lines = [
        *("[options]", "mode bmc", f"depth {4 * element.words + 1}", "timeout 900"),
        *("[engines]", "smtbmc --unroll --keep-going z3 -- --noincr"),
        *("[script]", "read_rtlil unit.il", "setattr -unset init"),
        f"read_verilog -formal -sv {defines} {CLAIMS.name}",
        *("hierarchy -top divstep_claims", "proc", "flatten", "check -assert", "prep"),
        *("[files]", "unit.il", str(CLAIMS)),
    ]
    log = run_sby(folder, lines)
    refuted = set(re.findall(r"failed assertion \S*?(\w+) at", log))
    assert ("DONE (FAIL" if refuted else "DONE (PASS") in log, log
    return refuted


@pytest.mark.parametrize("build", builds(["fast", "fast-448"]))
def test_a_pass_is_a_divstep(build, tmp_path):
    assert not refuted_claims(build, tmp_path)


@pytest.mark.full
@pytest.mark.parametrize(
    ("fault", "claim"),
    [
        (Fault(Divsteps.elaborate, "g_tops ^ g_carry", "g_tops"), "halves_g"),
        (Fault(Divsteps.elaborate, "d_ring[1][-1]", "~d_ring[1][-1]"), "halves_e"),
        (Fault(Divsteps._choose, "len(delta))) + 1", "len(delta))) + ~will_swap"), "moves_delta"),
    ],
    ids=str,
)
def test_a_broken_unit_is_refuted(fault, claim, tmp_path, plant):
    plant(fault)
    assert claim in refuted_claims(Build.named("fast"), tmp_path)


def test_no_number_outgrows_p():
    """A subtrahend is kept inverted, so a zero one counts as negative."""
    p, g, f, e, addend = z3.Ints("p g f e addend")
    is_negative, total = z3.Bool("is_negative"), e + addend
    even = total + z3.If(total % 2 == 0, 0, z3.If(is_negative, p, -p))
    solver = z3.Solver()
    solver.add(z3.Abs(f) <= p, z3.Abs(g) <= p, z3.Abs(e) < p, z3.Abs(addend) < p)
    solver.add(z3.If(is_negative, addend <= 0, addend >= 0))
    assert solver.check() == z3.sat
    assert solver.check(z3.Or(z3.Abs(g + f) > 2 * p, z3.Abs(even) >= 2 * p)) == z3.unsat
