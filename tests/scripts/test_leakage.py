"""The t-test's own simulator agrees with Verilator, and the test can tell a leak."""

from random import Random

import pytest

from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import KEY_OPTIONS, MESSAGE_END, Outcome
from scripts.probe.model import Probe

pytestmark = pytest.mark.full


@pytest.mark.parametrize(
    ("build", "commands"),
    [
        (Build.named("tiny"), [Command.BASE_MULTIPLY]),
        (Build.named("compact"), [Command.PROTECTED_BASE_MULTIPLY]),
        (Build.named("fast"), [Command.PROTECTED_EXCHANGE_PUBLIC]),
        (Build.named("turbo"), [Command.EXCHANGE]),
        (
            Build.named("fast", with_hash=True, masked=True),
            [Command.LOAD_SIGNING_KEY, Command.KEY_PUBLIC, Command.PROTECTED_SIGN_BEGIN],
        ),
    ],
    ids=lambda each: getattr(each, "label", ""),
)
def test_a_batch_toggles_as_verilator_does_in_every_cycle(build, commands):
    import numpy as np  # noqa: PLC0415 - of the `assess` extra

    from scripts.leakage.batch import LANES, Batch  # noqa: PLC0415

    batch, probe, rng, lane = Batch(build), Probe(build), Random(0), LANES - 3
    for cores in (batch, probe):
        cores.run(1)
    batch.take_toggles()
    expected = np.zeros((2, 500_000), np.int16)
    probe.record(*(channel.ctypes.data for channel in expected))
    for command in commands:
        for cores in (batch, probe) if command.uses_slot else ():
            cores.write_word(KEY_OPTIONS.offset, 0)
        operands = [each for each in command.operands if each != KEY_OPTIONS]
        writes = [
            batch.writes(command, {each: rng.getrandbits(256) for each in operands})
            | ({MESSAGE_END.offset: 0} if command.plain is Command.SIGN_BEGIN else {})
            for _ in range(LANES)
        ]
        for offset, word in writes[lane].items():
            batch.write_word(offset, [each[offset] for each in writes])
            probe.write_word(offset, word)
        assert batch.finish()[0] is probe.finish()[0] is Outcome.OK
    cycles = probe.stop_recording()
    assert np.array_equal(batch.take_toggles()[:, :, lane], expected[:, :cycles].T)


@pytest.mark.parametrize(
    "name", ["fast PROTECTED_BASE_MULTIPLY", "fast-hash-masked PROTECTED_SIGN_END"]
)
def test_the_t_test_tells_fresh_randomness_from_constant(name):
    from scripts.leakage.study import STUDY  # noqa: PLC0415 - needs the `assess` extra

    def misses(found):
        return sum(bar.is_missed for bar in STUDY.bars({"": found}))

    fresh, constant = (STUDY.jobs(0)[name + n].measure() for n in ("", ", constant randomness"))
    assert (misses(fresh), misses(constant)) == (0, 0)
    assert misses(fresh | {"must_leak": True}) == misses(constant | {"must_leak": False}) == 1
