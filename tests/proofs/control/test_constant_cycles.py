"""On the Verilog, a secret-key command takes the cycles of its table, whatever its operands."""

import random
from contextlib import closing

import pytest
from builds import builds
from state_table import secret_commands

from octacurve.rtl.commands import compile_commands
from octacurve.rtl.regmap import OPERANDS, POINT, Outcome
from octacurve.sim.core_model import CoreModel


@pytest.mark.parametrize("profile", builds())
def test_time_depends_on_no_operand_and_no_outcome(profile):
    """Ones are no Edwards point; zeros are no randomness, and a u of small order."""
    size, microcode = 4 * profile.register_map.operand_words, compile_commands(profile)
    rng, overheads, outcomes = random.Random(profile.label), set(), set()
    cases = [dict.fromkeys(OPERANDS, byte * size) for byte in (b"\x00", b"\xff")]
    cases.append({operand: rng.randbytes(size) for operand in OPERANDS} | {POINT: b"\x04"})
    with closing(CoreModel(profile)) as core:
        for command in secret_commands(profile):
            for operands in cases:
                done = core.execute(command, operands)
                overheads.add(done.cycles - microcode.cycles(command))
                outcomes.add(done.outcome)
    assert len(overheads) == 1
    assert {Outcome.OK, Outcome.ZERO_RESULT, Outcome.NO_RANDOMNESS} <= outcomes
