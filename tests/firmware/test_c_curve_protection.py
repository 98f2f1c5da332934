"""The driver's checks and octa_protect's two passes, at the lengths of the other curves."""

import random

import pytest
from c_library import NULL, Device, Status
from sample_calls import spoil, with_source
from schemes import ED448, SEED, Exchange, device_for, each_curve

from octacurve.sim.reference import to_bytes, to_int
from octacurve.spec import regmap
from octacurve.spec.commands import Command
from octacurve.spec.curves import CURVES
from octacurve.spec.regmap import Outcome

PROTECTED = "protected accelerator"
each_pass = pytest.mark.parametrize("faulty", [0, 1], ids=["first pass", "second pass"])
each_back_end = pytest.mark.parametrize("kind", [PROTECTED, "protected software"])


def flip(bit):
    return lambda outcome, result: (outcome, to_bytes(to_int(result) ^ 1 << bit, len(result)))


@each_curve
def test_an_exchange_is_confirmed_with_its_randomness_and_a_new_mask(library, curve):
    device, exchange, rng = device_for(library, curve, PROTECTED), Exchange(curve), random.Random(6)
    draws = [rng.randbytes(CURVES[curve].operand_bytes - 1) + b"\xff" for _ in range(4)]
    with_source(library, *draws)
    assert exchange.run(device, exchange.key(device)) == exchange.shared
    values = [to_int(draw) % 2**exchange.reference.bits for draw in draws]
    passes = Command.PROTECTED_EXCHANGE, Command.EXCHANGE_CONFIRM
    assert library.core.commands == [(command, *values[:2]) for command in passes]
    assert [mask for _, mask in library.core.shares] == [*map(to_int, draws[2:])]
    assert library.core.is_clean


def test_the_passes_of_ed448(library):
    device = device_for(library, "448", PROTECTED)
    assert ED448.sign(device, device.key("ed448", SEED)) == ED448.signature
    assert ED448.verify(device, ED448.signature) == Status.OK
    commands = [command for command, _, _ in library.core.commands]
    assert commands == [Command.PROTECTED_BASE_MULTIPLY] * 3 + [Command.VERIFY] * 3
    assert library.core.is_clean


@each_curve
@each_back_end
def test_only_a_draw_that_is_zero_mod_p_or_stuck_is_an_error(library, curve, kind):
    device, exchange = device_for(library, curve, kind), Exchange(curve)
    key, field, size = exchange.key(device), CURVES[curve].field, CURVES[curve].operand_bytes

    def run(*draws):
        with_source(library, *(to_bytes(draw, size) for draw in draws))
        return exchange.run(device, key)

    for bad in (0, field.p, 2**field.bits, 2**field.bits + field.p):
        assert run(bad) == run(3, bad) == Status.NO_RANDOMNESS
    assert run(3, 3 + 2**field.bits) == Status.NO_RANDOMNESS
    top = 2 ** (field.bits - 1)
    assert run(field.p - 1, field.p + 1, field.p - top, top) == exchange.shared
    assert run(3, 3 + top) == exchange.shared


@each_curve
def test_a_wrong_bit_at_either_end_of_a_shared_secret_is_a_fault(library, curve):
    device, exchange = device_for(library, curve, PROTECTED), Exchange(curve)
    for bit in (0, 8 * exchange.size - 1):
        spoil(library.core, 0, flip(bit))
        assert exchange.run(device, exchange.key(device)) == Status.FAULT


@each_pass
def test_a_wrong_sign_bit_in_ed448_is_a_fault(library, faulty):
    device = device_for(library, "448", PROTECTED)
    key = device.key("ed448", SEED)
    for call in (
        lambda: ED448.sign(device, key),
        lambda: ED448.verify(device, ED448.signature),
        lambda: device.load("ed448", key, SEED),
    ):
        spoil(library.core, faulty, flip(455))
        assert call() == Status.FAULT
    assert key.is_zero()


@each_back_end
def test_a_changed_message_or_a_damaged_key_signs_nothing(library, kind):
    device, job = device_for(library, "448", kind), library.new("job")
    key, output, message = device.key("ed448", SEED), library.new(114), library.new(b"m")
    status = device.call("ed448_sign_start", job, output, key, message, 1, NULL)
    message.write(b"n")
    assert (status, library.call("finish", job)) == (Status.OK, Status.MESSAGE_CHANGED)
    assert output.is_zero()
    key.part(4, 1).write(bytes([key.read()[4] ^ 8]))
    assert ED448.sign(device, key) == Status.FAULT


def test_the_driver_alone_wants_every_word_of_the_verdict(library):
    device = device_for(library, "448")
    for word in range(15):
        verdict = to_bytes(regmap.VERDICT_VALID ^ 1 << 32 * word, 60)
        library.core.tamper = lambda *_, verdict=verdict: (Outcome.OK, verdict)
        assert ED448.verify(device, ED448.signature) == Status.FAULT


def test_the_driver_alone_refuses_a_lost_scalar(library):
    key = Device(library).key("ed448", SEED)
    device = device_for(library, "448")
    for result in (0, 1):
        library.core.tamper = lambda outcome, _, result=result: (outcome, to_bytes(result, 57))
        assert ED448.sign(device, key) == Status.FAULT
