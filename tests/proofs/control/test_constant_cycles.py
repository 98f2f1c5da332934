"""On the Verilog, a secret-key command takes the cycles of its table, whatever its operands.

It takes a fixed few more, whatever its outcome, unless it lacks an operand or randomness. This is a
simulation, on operands of zeros, of ones and of random bits.
"""

import random
from contextlib import closing

import pytest
from builds import HASH_BUILDS, HASH_COMMANDS, builds
from program_paths import secret_commands
from register_user import RegisterUser

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.sim.core.model import CoreModel
from octacurve.spec.commands import Command
from octacurve.spec.regmap import OPERANDS, POINT, RANDOM_BLIND, RANDOM_SCALE, Outcome


@pytest.mark.parametrize("build", builds())
def test_time_depends_on_no_operand_and_no_outcome(build):
    """Ones are no Edwards point, and zeros a u of small order."""
    size, microcode = 4 * build.operand_words, compile_commands(build)
    rng, overheads, outcomes = random.Random(build.label), set(), set()
    cases = [dict.fromkeys(OPERANDS, byte * size) for byte in (b"\x00", b"\xff")]
    cases[0] |= dict.fromkeys([RANDOM_SCALE, RANDOM_BLIND], b"\x01")
    cases.append({operand: rng.randbytes(size) for operand in OPERANDS} | {POINT: b"\x04"})
    with closing(CoreModel(build)) as core:
        for command in secret_commands(build):
            for operands in cases:
                done = core.execute(command, operands)
                overheads.add(done.cycles - microcode.cycles(command))
                outcomes.add(done.outcome)
    assert len(overheads) == 1
    assert {Outcome.OK, Outcome.ZERO_RESULT} <= outcomes


@pytest.mark.parametrize("build", builds(HASH_BUILDS))
def test_the_hash_options_time_depends_on_no_key_operand_or_byte_of_a_message(build):
    def times(user, value):
        operands = {operand.name: value for operand in OPERANDS} | {"point": b"\x04" + value[1:]}
        operands |= dict.fromkeys(["random_scale", "random_blind"], b"\x01" + value[1:])
        for command in sorted(HASH_COMMANDS, key=lambda each: each is Command.ERASE_KEY):
            user.select(int("EXCHANGE" in command.name))
            messages = [5 * value] * ("SIGN_" in command.name or "HASH" in command.name)
            outcome = Outcome.BAD_SIGNATURE if "CONFIRM" in command.name else Outcome.OK
            assert user.run(command, *messages, key=value, **operands)[0] == outcome
            yield user.cycles

    found = set()
    for value in (bytes(32), b"\xff" * 32, random.Random(build.label).randbytes(32)):
        with closing(CoreModel(build)) as core:
            found.add(tuple(times(RegisterUser(core), value)))
    assert len(found) == 1
