"""The assessments' view of the core is complete, and their shortcuts change nothing."""

from ctypes import addressof, c_int16
from itertools import islice
from random import Random

import pytest

from octacurve.sim import reference as ref
from octacurve.spec.build import PLAIN_BUILDS
from octacurve.spec.commands import Command
from octacurve.spec.regmap import OPERANDS, POINT, RANDOM_BLIND, RANDOM_SCALE, SCALAR, Outcome
from scripts.faults.calls import EdwardsCalls
from scripts.faults.campaign import CONTROL, Aim, draw_flips, strata
from scripts.faults.injector import Aftermath, Status, inject, judge
from scripts.faults.outcomes import NEXT_CALL_FAILED, OUTPUT_LEFT, Effect
from scripts.faults.study import STUDY as FAULTS
from scripts.probe.model import MAILBOX, Probe, build_model

COMPACT, FAST = PLAIN_BUILDS["compact"], PLAIN_BUILDS["fast"]


def test_a_restored_core_finishes_its_command_on_replaced_operands():
    """A flip-flop that the list lacked would keep the value that the run before left in it."""
    probe, command = Probe(COMPACT), Command.PROTECTED_POINT_MULTIPLY
    zeros = dict.fromkeys([SCALAR, RANDOM_SCALE, RANDOM_BLIND], 0)
    probe.start(command, zeros | {POINT: ref.to_int(ref.ED25519.encode(ref.ED25519.base))})
    probe.save()
    assert probe.finish() == (Outcome.NO_RANDOMNESS, 0)
    probe.restore()
    for register, value in {SCALAR: 3**160, RANDOM_SCALE: 5**100, RANDOM_BLIND: 7**90}.items():
        first = OPERANDS.index(register) * COMPACT.operand_stride
        for n in range(COMPACT.operand_words):  # as the bus can't while a command runs
            probe.poke(MAILBOX, (value >> 32 * n) % 2**32, first + n)
    assert probe.finish() == (
        Outcome.OK,
        ref.to_int(ref.ED25519.encode(ref.ED25519.multiply(3**160, ref.ED25519.base))),
    )


def test_every_signal_can_be_flipped_and_shows_in_the_digest():
    probe = Probe(COMPACT)
    before = probe.digest()
    for signal in probe.signals:
        if signal.kind.is_state:
            probe.flip(signal.name, signal.bits - 1)
            assert probe.digest() != before, signal.name
            probe.flip(signal.name, signal.bits - 1)
    assert probe.digest() == before


def test_the_activity_is_the_count_of_bits_that_change():
    probe = Probe(COMPACT)
    probe.start(Command.EXCHANGE, {SCALAR: 3**160, POINT: 5**100})
    probe.run(3000)
    changing = [each for each in probe.signals if each.kind.is_state or each.address_bits]

    def read():
        return [(s, probe.peek(s.name, word)) for s in changing for word in range(s.words)]

    everything, addresses = c_int16(), c_int16()
    for _ in range(40):
        before = read()
        probe.record(addressof(everything), addressof(addresses))
        probe.run(1)
        assert probe.stop_recording() == 1
        changes = [(s, old ^ new) for (s, old), (_, new) in zip(before, read(), strict=True)]
        lines = sum((change & s.address_bits).bit_count() for s, change in changes)
        stored = sum(change.bit_count() for s, change in changes if s.kind.is_state)
        assert (everything.value, addresses.value) == (stored + lines, lines)


def test_every_control_bit_is_flipped_before_any_is_flipped_twice():
    signals = build_model(COMPACT).signals
    control = set(strata(signals)[CONTROL])
    flips = islice(draw_flips(signals, Random(0)), 2 * len(control))
    assert control <= {(flip.signal, flip.bit) for flip in flips}


@pytest.mark.parametrize("aim", Aim)
def test_every_aim_finds_bits_in_a_small_core(aim):
    flips = islice(draw_flips(build_model(COMPACT).signals, Random(0), aim), 20)
    assert len({flip.signal for flip in flips}) > 1


@pytest.mark.parametrize(
    ("line", "aftermath"),
    [
        ("0 x0102 1", Aftermath(Effect.NONE)),
        ("0 x0103 1", Aftermath(Effect.WRONG_RESULT)),
        ("-9 x0000 0", Aftermath(Effect.DETECTED, next_call_failed=True)),
        ("-9 x0100 1", Aftermath(Effect.DETECTED, output_left=True)),
        ("-8 x0000 1", Aftermath(Effect.TIME_OUT)),
        ("-3 x0000 1", Aftermath(Effect.WRONG_REFUSAL)),
        ("hang", Aftermath(Effect.UNREPORTED_HANG)),
    ],
)
def test_each_ending_is_judged(line, aftermath):
    assert judge(line, right=(Status.OK, b"\1\2")) == aftermath


def test_an_accepted_forgery_is_a_wrong_result():
    assert judge("0 x 1", right=(Status.BAD_SIGNATURE, b"")).effect is Effect.WRONG_RESULT


@pytest.mark.full
@pytest.mark.parametrize("protect", [True, False])
def test_stopping_early_changes_no_outcome(protect):
    rng = Random(1)
    call = EdwardsCalls(ref.ED25519, rng).sign()
    flips = sorted(islice(draw_flips(build_model(FAST).signals, rng), 80))
    quick = inject(FAST, call, flips, protect=protect)
    assert quick == inject(FAST, call, flips, protect=protect, stop_early=False)
    assert {Effect.NONE, Effect.DETECTED} <= {aftermath.effect for aftermath in quick}


@pytest.mark.parametrize(
    "outcome",
    [Effect.WRONG_RESULT.value, Effect.UNREPORTED_HANG.value, OUTPUT_LEFT, NEXT_CALL_FAILED],
)
def test_one_bad_outcome_under_protection_misses_a_bar(outcome):
    def misses(protected, tally):
        figures = {"fast": {"must_hold": protected, "calls": {"Sign": tally}}}
        return sum(bar.is_missed for bar in FAULTS.bars(figures))

    assert (misses(True, {}), misses(True, {outcome: 1})) == (0, 1)
    assert misses(False, {outcome: 1}) == (outcome != Effect.WRONG_RESULT.value)
