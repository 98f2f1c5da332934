"""A fault can zero coordinates, and the formulas may then take a wrong point for a right one."""

import random
from collections import defaultdict

import pytest

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.microcode.interpreter import Interpreter
from octacurve.rtl.microcode.isa import Opcode
from octacurve.sim.reference import ED25519, to_int
from octacurve.spec.build import PLAIN_BUILDS, Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import POINT, SCALAR, SIGNATURE_R, SIGNATURE_S, Outcome

LOST_PRODUCTS = range(1500, 1520)  # a whole doubling, in the middle of the loop


class Glitched(Interpreter):
    products = 0

    def compute(self, step):
        if step.opcode is Opcode.MULTIPLY:
            self.products += 1
            if self.products in LOST_PRODUCTS:
                return 0
        return super().compute(step)


class Zeroed(Interpreter):
    """One result is zero. `turns` says when each instruction computed."""

    def __init__(self, microcode, lost=None):
        super().__init__(microcode, random.Random(0))
        self.lost, self.results, self.turns = lost, 0, defaultdict(list)

    def compute(self, step):
        self.results += 1
        self.turns[step].append(self.results)
        return 0 if self.results == self.lost else super().compute(step)


def test_a_collapsed_sum_verifies_no_forgery():
    base = to_int(ED25519.encode(ED25519.base))
    forgery = {SCALAR: 1, POINT: base, SIGNATURE_R: base, SIGNATURE_S: 7}
    interpreter = Glitched(compile_commands(PLAIN_BUILDS["compact"]), random.Random(0))
    assert interpreter.run(Command.VERIFY, forgery)[0] == Outcome.BAD_SIGNATURE
    assert interpreter.products > LOST_PRODUCTS.stop


@pytest.mark.parametrize(
    "build",
    [
        PLAIN_BUILDS["fast"],
        pytest.param(PLAIN_BUILDS["compact"], marks=pytest.mark.full),
        pytest.param(PLAIN_BUILDS["turbo"], marks=pytest.mark.full),
        pytest.param(Build.named("fast", "448"), marks=pytest.mark.full),
    ],
    ids=lambda build: build.label,
)
def test_no_result_that_turns_zero_gets_a_wrong_multiple_confirmed(build):
    microcode, scalar = compile_commands(build), {SCALAR: 3**158}
    sound = Zeroed(microcode)
    right = sound.run(Command.BASE_MULTIPLY, scalar)[1]
    refused = 0
    for lost in (turns[len(turns) // 2] for turns in sound.turns.values()):
        faulty = Zeroed(microcode, lost)
        outcome, result = faulty.run(Command.BASE_MULTIPLY, scalar)
        if outcome == Outcome.OK:
            outcome, _ = faulty.run(Command.CONFIRM, scalar | {SIGNATURE_R: result})
        assert outcome != Outcome.OK or result == right, lost
        refused += outcome != Outcome.OK
    assert refused > len(sound.turns) // 2
