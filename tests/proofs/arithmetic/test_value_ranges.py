"""Every value of every command is written before it is read, and suits what consumes it.

The program is compiled afresh and run on intervals, so this covers any change to the formulas.
A confirmation reads what an earlier command left, so for it each register may start with anything.

- A product or a modular sum accepts values below the limit; a short product, a factor below 2^22.
- The final reduction accepts values below 2p, or 4p for 448.
- A comparison by the sign of a difference accepts one within half a register's range of zero.
- The comb accepts a scalar below 2^k, unless the command has already failed.
- Clearing an operand's spare bits accepts values that are no longer than an operand.
- The divstep unit accepts twice a value below p.
- A bit test, a cut, a store and an inversion accept no modular result, which may have carries
  pending.
- The split of a scalar into two limbs accepts values below L.

Intervals can't relate two registers, so four facts come from the helpers' proofs: clearing the
spare bits leaves a value below 2^k, a value that has passed `require_below` is below its bound, a
masked carry adds at most its unit, and a fold is below L. Two more are only tested: the NAF's index
is below 8, and no write reaches the mailbox's spare word where a register outgrows an operand.
"""

import pytest
from builds import EVERY_BUILD, HASH_BUILDS, MASKED_BUILDS, builds
from planting import Fault
from value_ranges import OutOfRangeError, RangeAnalysis

from octacurve.rtl.commands.edwards import EdwardsCommands
from octacurve.rtl.commands.exchange import ExchangeCommands
from octacurve.rtl.commands.inverter import Inverter
from octacurve.rtl.commands.scalars import ScalarArithmetic
from octacurve.rtl.commands.signing import SigningCommands
from octacurve.rtl.microcode.trace import Element
from octacurve.rtl.pointmul import encoding
from octacurve.rtl.pointmul.scalarmul import ScalarMultiplier
from octacurve.spec.build import PROFILES
from octacurve.spec.commands import Command

FAULTS = {
    "u keeps its top bit": (
        Fault(ExchangeCommands.exchange, "self._load_masked(POINT)", "self._program.load(POINT)"),
        Command.EXCHANGE,
        "modular operand",
    ),
    "sum without reduction": (
        Fault(Element.__add__, "Opcode.ADD", "Opcode.ADD_PLAIN"),
        Command.EXCHANGE,
        "modular operand",
    ),
    "long factor in a short product": (
        Fault(Element.__rmul__, "factor >> SMALL_BITS", "False"),
        Command.BASE_MULTIPLY,
        "short factor",
    ),
    "comparison of any 256 bits": (
        Fault(EdwardsCommands._verify, "require_below(k, self._curve.order)", "require_zero(k)"),
        Command.VERIFY,
        "comparison",
    ),
    "full reduction of an encoding": (
        Fault(encoding.decode, "low_bits(encoding)", "canonical(encoding)"),
        Command.POINT_MULTIPLY,
        "full reduction",
    ),
    "share has a bit too many": (
        Fault(EdwardsCommands._comb_twice, "self._curve.order", "0"),
        Command.PROTECTED_BASE_MULTIPLY,
        "comb's scalar",
    ),
    "inverse of an unreduced value": (
        Fault(Inverter._invert_by_divsteps, "z.square(), canonical(z)", "z.square(), z"),
        Command.EXCHANGE,
        "value to invert",
    ),
    "parity of a product": (
        Fault(encoding.encode, "canonical(point.x)", "point.x"),
        Command.BASE_MULTIPLY,
        "pending carry",
    ),
    "table lacks an entry": (
        Fault(ScalarMultiplier._fill_table, "loop(ENTRIES - 1)", "loop(ENTRIES - 2)"),
        Command.POINT_MULTIPLY,
        "not have been written",
    ),
}
FAULTS_448 = {
    "u keeps its spare bits": FAULTS["u keeps its top bit"],
    "share stays negative": (
        Fault(
            EdwardsCommands._end_split,
            "share.plus_integer(points.masked())",
            "share.plus_integer(0)",
        ),
        Command.PROTECTED_BASE_MULTIPLY,
        "comb's scalar",
    ),
}
FAULTS_HASH = {
    "factor is not folded": (
        Fault(SigningCommands.multiply_add, "scalars.fold(load(SCALAR))", "load(SCALAR)"),
        Command.MULTIPLY_ADD,
        "scalar to split",
    ),
    "addend is not folded": (
        Fault(ScalarArithmetic._multiply_add, "self.fold(self._z)", "self._z"),
        Command.SIGN_END,
        "modular operand",
    ),
}
FAULTS_BY_BUILD = {"fast": FAULTS, "fast-448": FAULTS_448, "fast-hash": FAULTS_HASH}


@pytest.mark.parametrize(
    "build", builds(EVERY_BUILD | HASH_BUILDS | MASKED_BUILDS, quick=[*PROFILES, "fast-mote159"])
)
def test_every_value_is_in_range(build):
    analysis = RangeAnalysis(build)
    for command in build.commands:
        analysis.check(command)
    # Some consumers are known by a function's name, so renaming one must not go unnoticed.
    assert analysis.checked.keys() == analysis.accepted.keys()


@pytest.mark.full
@pytest.mark.parametrize(
    ("label", "name"), [(label, name) for label, names in FAULTS_BY_BUILD.items() for name in names]
)
def test_a_broken_formula_is_refused(label, name, plant):
    fault, command, complaint = FAULTS_BY_BUILD[label][name]
    plant(fault)
    analysis = RangeAnalysis((EVERY_BUILD | HASH_BUILDS)[label], rom_words=2048)
    with pytest.raises(OutOfRangeError, match=complaint):
        analysis.check(command)
