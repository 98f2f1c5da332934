"""Each check of the core against a flip that it is for, and the same flip without the check."""

from typing import NamedTuple

import pytest
from builds import EVERY_BUILD

from octacurve.sim import reference as ref
from octacurve.spec.commands import Command
from octacurve.spec.regmap import POINT, RANDOM_BLIND, RANDOM_SCALE, SCALAR, Outcome
from scripts.probe.model import FAULT, SEQUENCER, Probe

KEY = 3**160
OPERANDS = {SCALAR: KEY, POINT: 9, RANDOM_SCALE: 5**100, RANDOM_BLIND: 7**90}
IN_THE_LOOP = 20_000  # cycles into each command below


class Case(NamedTuple):
    command: Command
    target: tuple[str, int]
    check: tuple[str, int]  # the flip-flop that holds its verdict, and the value that says "fine"


SIGNATURE = f"{SEQUENCER}.astray", 0
ILLEGAL_STATE = FAULT, 0
ON_CURVE = "core.worker.engine.selector.passed", 1

# X25519 has no check but the signature, and a base multiplication is the shortest with the others.
CASES = {
    "loop counter": Case(Command.EXCHANGE, (f"{SEQUENCER}.counter", 7), SIGNATURE),
    "program counter": Case(Command.EXCHANGE, (f"{SEQUENCER}.port__addr", 1), SIGNATURE),
    "early finish": Case(Command.EXCHANGE, (f"{SEQUENCER}.finished", 0), SIGNATURE),
    "idle while running": Case(Command.BASE_MULTIPLY, ("core.worker.life.idle", 0), ILLEGAL_STATE),
    "done while running": Case(
        Command.BASE_MULTIPLY, ("core.worker.life.command__done", 0), ILLEGAL_STATE
    ),
    "coordinate": Case(
        Command.PROTECTED_BASE_MULTIPLY, ("core.worker.engine.multiplier.y3", 5), ON_CURVE
    ),
}


def trials(label):
    """A mote core has no base multiplication, and so no check of the curve's equation."""
    build, marks = EVERY_BUILD[label], [pytest.mark.full] * (label != "compact")
    for name, case in CASES.items():
        if case.command in build.commands:
            yield pytest.param(build, case, marks=marks, id=f"{label}-{name}")
        elif case.check != ON_CURVE:
            by_exchange = case._replace(command=Command.EXCHANGE)
            yield pytest.param(build, by_exchange, marks=marks, id=f"{label}-{name}")


pytestmark = pytest.mark.parametrize(
    ("build", "case"), [*trials("compact"), *trials("fast-448"), *trials("fast-mote159")]
)


def disturb(probe, case):
    probe.start(case.command, OPERANDS)
    probe.run(IN_THE_LOOP)
    while not probe.peek("core.worker.engine.multiplier.start_4"):  # so that the operand is in use
        probe.run(1)
    probe.flip(*case.target)


def data(probe):
    """Every RAM word, and every register that is wide enough to be a word of data."""
    wide = (s for s in probe.signals if s.kind.is_state and 16 <= s.width <= 64)
    datapath = (s for s in wide if not s.name.startswith((SEQUENCER, "bus")))
    return {(s.name, word): probe.peek(s.name, word) for s in datapath for word in range(s.words)}


def is_at_rest(probe, build):
    """`status.busy` would not do, since some of the flips falsify it."""
    is_erasing = probe.peek("core.worker.life.erasing") >= build.mailbox_words
    return (
        probe.peek("core.worker.life.idle") and not probe.peek("core.worker.life.run") | is_erasing
    )


def known_answer(curve):
    if edwards := ref.EDWARDS.get(curve):
        return Command.BASE_MULTIPLY, edwards.encode(edwards.multiply(KEY, edwards.base))
    key, u = ref.to_bytes(KEY), ref.to_bytes(OPERANDS[POINT])
    return Command.EXCHANGE, ref.MONTGOMERY[curve].exchange(key, u)


def test_a_flip_gives_a_fault_and_a_wiped_core(build, case):
    probe = Probe(build)
    wiped = data(probe)
    disturb(probe, case)
    assert data(probe) != wiped
    probe.run(2)  # for the lifecycle to notice
    assert probe.finish() == (Outcome.FAULT, 0)
    assert data(probe) == wiped

    command, answer = known_answer(build.curve.name)
    probe.start(command, OPERANDS)
    assert probe.finish() == (Outcome.OK, ref.to_int(answer))


def test_the_flip_passes_without_its_check(build, case):
    probe = Probe(build)
    check, fine = case.check
    disturb(probe, case)
    while not is_at_rest(probe, build):
        if probe.peek(check) != fine:
            probe.poke(check, fine)
        probe.run(1)
    assert probe.finish()[0] is Outcome.OK
