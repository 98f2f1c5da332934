"""Each check of the core against a flip that it is for, and the same flip without the check."""

from typing import NamedTuple

import pytest
from assess.netlist import Kind
from assess.probe import SEQUENCER, Probe

from octacurve.rtl.profiles import PROFILES
from octacurve.rtl.regmap import (
    MAILBOX_WORDS,
    POINT,
    RANDOM_BLIND,
    RANDOM_SCALE,
    SCALAR,
    Command,
    Outcome,
)
from octacurve.sim import reference as ref

KEY = 3**160
OPERANDS = {SCALAR: KEY, POINT: 9, RANDOM_SCALE: 5**100, RANDOM_BLIND: 7**90}
IN_THE_LOOP = 20_000  # cycles into each command below


class Case(NamedTuple):
    command: Command
    target: tuple[str, int]
    check: tuple[str, int]  # the flip-flop that holds its verdict, and the value that says "fine"


SIGNATURE = f"{SEQUENCER}.astray", 0
ILLEGAL_STATE = "core.registers.fault", 0
ON_CURVE = "core.engine.selector.passed", 1

# X25519 has no check but the signature, and a base multiplication is the shortest with the others.
CASES = {
    "loop counter": Case(Command.EXCHANGE, (f"{SEQUENCER}.counter", 7), SIGNATURE),
    "program counter": Case(Command.EXCHANGE, (f"{SEQUENCER}.port__addr", 1), SIGNATURE),
    "early finish": Case(Command.EXCHANGE, (f"{SEQUENCER}.finished", 0), SIGNATURE),
    "idle while running": Case(Command.BASE_MULTIPLY, ("core.registers.idle", 0), ILLEGAL_STATE),
    "done while running": Case(Command.BASE_MULTIPLY, ("core.registers.done", 0), ILLEGAL_STATE),
    "coordinate": Case(Command.PROTECTED_BASE_MULTIPLY, ("core.engine.multiplier.y3", 5), ON_CURVE),
}


@pytest.fixture
def probe():
    return Probe(PROFILES["compact"])


def disturb(probe, case):
    probe.start(case.command, OPERANDS)
    probe.run(IN_THE_LOOP)
    while not probe.peek("core.engine.multiplier.start_4"):  # so that the operand is in use
        probe.run(1)
    probe.flip(*case.target)


def data(probe):
    """Every RAM word, and every register that is wide enough to be a word of data."""
    wide = (s for s in probe.signals if s.kind is not Kind.WIRE and 16 <= s.width <= 64)
    datapath = (s for s in wide if not s.name.startswith((SEQUENCER, "bus")))
    return {(s.name, word): probe.peek(s.name, word) for s in datapath for word in range(s.words)}


def is_at_rest(probe):
    """`status.busy` would not do, since some of the flips falsify it."""
    is_erasing = probe.peek("core.registers.erasing") >= MAILBOX_WORDS
    return probe.peek("core.registers.idle") and not probe.peek("core.registers.run") | is_erasing


@pytest.mark.parametrize("name", CASES)
def test_a_flip_gives_a_fault_and_a_wiped_core(probe, name):
    wiped = data(probe)
    disturb(probe, CASES[name])
    assert data(probe) != wiped
    probe.run(2)  # for the register block to notice
    assert probe.finish() == (Outcome.FAULT, 0)
    assert data(probe) == wiped

    probe.start(Command.BASE_MULTIPLY, OPERANDS)
    assert probe.finish() == (Outcome.OK, ref.to_int(ref.encode(ref.multiply(KEY, ref.BASE))))


@pytest.mark.parametrize("name", CASES)
def test_the_flip_passes_without_its_check(probe, name):
    check, fine = CASES[name].check
    disturb(probe, CASES[name])
    while not is_at_rest(probe):
        if probe.peek(check) != fine:
            probe.poke(check, fine)
        probe.run(1)
    assert probe.finish()[0] is Outcome.OK
