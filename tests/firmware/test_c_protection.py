"""What octa_protect does on either back end: fresh randomness, and two passes that must agree."""

import random

import pytest
from c_library import NULL, Device, Status
from fake_core import COMMAND_POLLS
from sample_calls import (
    ANSWERS,
    PUBLIC,
    SEED,
    SHARED,
    SIGNATURE,
    each_operation,
    prepare,
    reads_as,
    spoil,
    start_exchange,
    with_source,
)

from octacurve.sim import reference as ref
from octacurve.sim.reference import ED25519, to_bytes, to_int
from octacurve.spec import regmap
from octacurve.spec.commands import Command
from octacurve.spec.regmap import Outcome

L, P = ED25519.order, ED25519.p

PASSES = {
    "x25519": [Command.PROTECTED_EXCHANGE, Command.EXCHANGE_CONFIRM],
    "sign": [Command.PROTECTED_BASE_MULTIPLY, Command.VERIFY],
    "multiply": [Command.PROTECTED_POINT_MULTIPLY] * 2,
    "verify": [Command.VERIFY] * 2,
}
VALID = Outcome.OK, to_bytes(regmap.VERDICT_VALID)
each_pass = pytest.mark.parametrize("faulty", [0, 1], ids=["first pass", "second pass"])


@pytest.fixture
def accelerator(library, core):
    return Device(library, core).protect()


@pytest.fixture(params=["software", "accelerator"])
def protected(request, library, core):
    return Device(library, core if request.param == "accelerator" else None).protect()


def flip(bit):
    return lambda outcome, result: (outcome, to_bytes(to_int(result) ^ 1 << bit))


@each_operation
def test_a_call_is_two_passes_under_one_hold_of_the_lock(accelerator, core, name):
    call, unlock = prepare(accelerator, name), core.unlock
    core.commands.clear()
    passes_at_unlock = []
    core.unlock = lambda: (passes_at_unlock.append(len(core.commands)), unlock())[1]
    assert call() == ANSWERS[name]
    assert [command for command, _, _ in core.commands] == PASSES[name]
    assert passes_at_unlock == [2]
    assert core.is_clean


def test_each_secret_scalar_gets_its_own_bytes_from_the_source(accelerator, library, core):
    rng = random.Random(6)
    values = [rng.getrandbits(256) for _ in range(17)]
    with_source(library, *map(to_bytes, values))
    key = accelerator.key("ed25519", SEED)
    accelerator.output("ed25519_sign", 64, key, b"m", 1, NULL)
    accelerator.output("x25519", 32, accelerator.key("x25519", SEED), PUBLIC)
    accelerator.output("ed25519_multiply", 32, SEED, PUBLIC)
    randomised = [pair for command, *pair in core.commands if command != Command.VERIFY]
    scales, masks = (0, 3, 5, 8, 8, 12, 15), (2, 2, 7, 10, 11, 14, 14)
    assert randomised == [[values[n] % 2**255, values[n + 1] % 2**255] for n in scales]
    assert [mask for _, mask in core.shares] == [values[n] for n in masks]


@pytest.mark.parametrize(
    "bad",
    [None, b"", *map(to_bytes, (0, P, 2**255, 2**255 + P))],
    ids=["failure", "nothing written", "zero", "p", "the ignored bit", "p and the ignored bit"],
)
def test_one_bad_draw_is_an_error(protected, library, core, bad):
    """Any bytes but zeros will do for a mask, which only a core gets."""
    sound, has_masks = [to_bytes(n) for n in range(3, 7)], library.core is not None
    on_core = {"x25519": "RRMM", "sign": "RRM", "multiply": "RRMRR"}
    in_software = {"x25519": "RRRR", "sign": "RR", "multiply": "RRRR"}
    for name, draws in (on_core if has_masks else in_software).items():
        call = prepare(protected, name)
        for position in (n for n, kind in enumerate(draws) if kind == "R" or not any(bad or b"")):
            with_source(library, *sound[:position], bad)
            core.commands.clear()
            assert call() == Status.NO_RANDOMNESS
            assert len(core.commands) <= position // 3
            assert library.core is None or core.is_clean
        assert call() == ANSWERS[name]


def test_a_stuck_source_is_an_error_except_to_verification(protected, library):
    calls, key = {name: prepare(protected, name) for name in ANSWERS}, library.new("ed25519_key")
    library.source = lambda size: SEED
    assert calls.pop("verify")() == Status.OK
    assert {call() for call in calls.values()} == {Status.NO_RANDOMNESS}
    assert protected.call("ed25519_load_key", key, SEED) == Status.NO_RANDOMNESS
    assert key.is_zero()


@pytest.mark.parametrize("register", [regmap.RANDOM_SCALE, regmap.RANDOM_BLIND])
def test_randomness_that_never_reached_the_core_is_an_error(accelerator, core, register):
    call = prepare(accelerator, "x25519")
    core.intercept = reads_as(register, 0)
    assert call() == Status.FAULT
    assert core.is_clean


@each_operation
@each_pass
def test_a_wrong_result_or_outcome_is_a_fault(accelerator, core, name, faulty):
    outcomes = (Outcome.ZERO_RESULT, Outcome.BAD_POINT, Outcome.BAD_SIGNATURE, Outcome.FAULT)
    call = prepare(accelerator, name)
    top = 31 if (name, faulty) == ("x25519", 1) else 255  # a confirmation's verdict is one word
    for change in (flip(0), flip(top), *(lambda _, result, o=o: (o, result) for o in outcomes)):
        spoil(core, faulty, change)
        assert call() == Status.FAULT
        assert core.is_clean


@each_pass
def test_a_wrong_public_key_is_not_loaded(accelerator, library, core, faulty):
    key = library.new("ed25519_key")
    spoil(core, faulty, flip(100))
    assert accelerator.call("ed25519_load_key", key, SEED) == Status.FAULT
    assert key.is_zero()


@each_pass
@pytest.mark.parametrize(
    ("signature", "public"),
    [
        (SIGNATURE[:32] + to_bytes(to_int(SIGNATURE[32:]) + L), PUBLIC),
        (ref.ED25519.encode(ref.ED25519.base) + to_bytes(1), ref.ED25519.encode(ref.NEUTRAL)),
    ],
    ids=["S + L", "key of small order"],
)
def test_one_false_verdict_accepts_nothing(accelerator, core, faulty, signature, public):
    arguments = (signature, public, b"m", 1, NULL)
    assert accelerator.call("ed25519_verify", *arguments) == Status.BAD_SIGNATURE
    spoil(core, faulty, lambda *_: VALID)
    assert accelerator.call("ed25519_verify", *arguments) == Status.FAULT


@each_operation
def test_a_second_pass_that_hangs_times_out(library, core, name):
    def hang(register, value):
        if register in (regmap.COMMAND, regmap.ABORT):
            core.stuck = register is regmap.COMMAND and len(core.commands) == 1

    call = prepare(Device(library, core, max_polls=20).protect(), name)
    core.commands.clear()
    core.intercept = hang
    assert call() == Status.TIMEOUT
    assert core.is_clean


def test_operands_may_change_once_a_job_has_started(protected, library):
    job, output = library.new("job"), library.new(32)
    scalar, point, key = library.new(SEED), library.new(PUBLIC), protected.key("x25519", SEED)
    for name, start, secret in (
        ("x25519", "x25519_start", key),
        ("multiply", "ed25519_multiply_start", scalar),
    ):
        assert protected.call(start, job, output, secret, point.write(PUBLIC)) == Status.OK
        secret.write(bytes(32))
        point.write(ref.ED25519.encode(ref.ED25519.base))
        assert library.call("finish", job) == Status.OK
        assert output.read() == ANSWERS[name]


def test_a_key_with_a_flipped_bit_signs_nothing(protected):
    key = protected.key("ed25519", SEED)
    key.part(4, 1).write(bytes([key.read()[4] ^ 8]))
    assert protected.output("ed25519_sign", 64, key, b"m", 1, NULL) == Status.FAULT


def test_only_the_job_that_has_the_core_gives_up_the_lock(accelerator, library, core):
    _, job, shared = start_exchange(accelerator)
    assert start_exchange(accelerator)[0] == Status.BUSY
    for ending in ("finish", "cancel"):
        assert library.call(ending, library.new(job.read())) == Status.BAD_ARGUMENT
    assert core.locks == 1
    assert library.call("finish", job) == Status.OK
    assert shared.read() == SHARED
    assert core.is_clean


def test_each_pass_raises_the_interrupt(library, core):
    def sleep_until_interrupt():
        for _ in range(COMMAND_POLLS):
            core.poll()
        assert device.call("acknowledge_interrupt") == Status.OK
        assert not core.interrupt

    core.on_wait = sleep_until_interrupt
    device = Device(library, core, interrupt=True, max_polls=1).protect()
    assert device.output("ed25519_multiply", 32, SEED, PUBLIC) == ANSWERS["multiply"]
    assert core.interrupts == core.waits == 2


def test_protecting_twice_only_changes_the_source(library, core):
    device = Device(library, core)
    library.raw("protect_by_counting", device.handle, SEED)
    call = prepare(device.protect(), "x25519")
    core.commands.clear()
    assert call() == SHARED
    assert len(core.commands) == 2
    with_source(library, None)
    assert call() == Status.NO_RANDOMNESS
    assert core.is_clean


def test_a_device_without_a_source_does_not_go_on(device, library):
    assert library.call("protect", NULL, NULL, NULL) == Status.BAD_ARGUMENT
    assert device.call("protect", NULL, NULL) == Status.BAD_ARGUMENT
    assert device.output("ed25519_multiply", 32, SEED, PUBLIC) == Status.BAD_ARGUMENT
    assert device.protect().status == Status.BAD_ARGUMENT


def test_a_device_that_had_a_job_does_not_go_on(library, core):
    device = Device(library, core)
    _, job, _ = start_exchange(device)
    assert device.protect().status == Status.BUSY
    assert library.call("finish", job) == Status.OK
    assert device.output("ed25519_multiply", 32, SEED, PUBLIC) == Status.BUSY
    assert core.is_clean
