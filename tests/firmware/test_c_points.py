"""The calls on points and keys that a stack needs, against libsodium."""

import random

import pytest
from c_library import NULL, Device, Status
from nacl import bindings as sodium
from nacl.exceptions import CryptoError
from schemes import ED25519, Exchange, device_for, each_kind, each_signing

from octacurve.sim import reference as ref
from octacurve.spec.commands import Command

SEED, PUBLIC, ORDER_TWO = ED25519.seed, ED25519.public, (2**255 - 20).to_bytes(32, "little")
NEUTRAL, OFF_CURVE = (n.to_bytes(32, "little") for n in (1, 2))
NOT_CANONICAL = (2**255 - 18).to_bytes(32, "little")
MIXED = sodium.crypto_core_ed25519_add(PUBLIC, ORDER_TWO)
POINTS = [PUBLIC, MIXED, NEUTRAL, ORDER_TWO, bytes(32), *map(random.Random(1).randbytes, [32] * 12)]


def sodiums(call, *arguments):
    try:
        return call(*arguments)
    except CryptoError:
        return Status.BAD_POINT


def test_checks_and_conversions(device):
    for point in (*POINTS, OFF_CURVE, NOT_CANONICAL):
        is_valid = sodium.crypto_core_ed25519_is_valid_point(point)
        assert device.call("ed25519_check_public_key", point) == Status.BAD_POINT * (not is_valid)
        converted = sodiums(sodium.crypto_sign_ed25519_pk_to_curve25519, point)
        assert device.output("ed25519_to_x25519_public_key", 32, point) == converted
    key = device.library.new("x25519_key")
    assert device.call("ed25519_to_x25519_key", key, ED25519.key(device)) == Status.OK
    converted = sodium.crypto_sign_ed25519_pk_to_curve25519(PUBLIC)
    assert device.output("x25519_public_key", 32, key) == converted


def test_sums_and_base_multiples(device):
    for point in POINTS:
        for addend in (point, PUBLIC, OFF_CURVE):
            total = sodiums(sodium.crypto_core_ed25519_add, point, addend)
            assert device.output("ed25519_add", 32, point, addend) == total
    assert device.output("ed25519_add", 32, PUBLIC, NOT_CANONICAL) == Status.BAD_POINT
    base = sodium.crypto_scalarmult_ed25519_base_noclamp(NEUTRAL)
    for scalar in (bytes(32), b"\xff" * 32, SEED):
        assert device.output("ed25519_multiply_base", 32, scalar) == ref.ed25519_mul(scalar, base)


@each_kind
@each_signing
def test_keys_are_made_by_jobs_and_checked(library, signing, kind):
    device, job = device_for(library, signing.curve.name, kind), library.new("job")
    name, key = signing.name, library.new(f"{signing.name}_key")
    assert device.call(f"{name}_load_key_start", job, key, signing.seed) == Status.OK
    assert library.call("finish", job) == Status.OK
    assert signing.sign(device, key) == signing.signature
    assert device.call(f"{name}_load_key_start", job, key, signing.seed) == Status.OK
    assert library.call("cancel", job) == Status.OK
    assert key.is_zero()
    assert device.call(f"{name}_check_public_key", signing.public) == Status.OK
    assert device.call(f"{name}_check_public_key", bytes(signing.size)) == Status.BAD_POINT


@each_kind
@pytest.mark.parametrize("curve", ["25519", "448", "mote159"])
def test_a_job_makes_the_public_key_of_an_exchange(library, curve, kind):
    device, job, exchange = device_for(library, curve, kind), library.new("job"), Exchange(curve)
    public = library.new(exchange.size)
    started = device.call(f"{exchange.name}_public_key_start", job, public, exchange.key(device))
    assert started == library.call("finish", job) == Status.OK
    assert public.read() == exchange.public


@pytest.mark.parametrize("damaged", [None, -1, -48])
def test_a_seed_that_comes_again_costs_no_multiplication_unless_the_memo_is_unsound(
    library, core, damaged
):
    device, key = Device(library, core), library.new("ed25519_key")

    def multiplications(seed):
        core.commands.clear()
        assert device.call("ed25519_reload_key", key, seed) == Status.OK
        count = [command for command, *_ in core.commands].count(Command.BASE_MULTIPLY)
        assert device.output("ed25519_sign", 64, key, b"", 0, NULL) == ref.ed25519_sign(seed, b"")
        return count

    assert multiplications(SEED) == 1
    if damaged:
        byte = device.handle.part(device.handle.read().index(PUBLIC) + 48 + damaged, 1)
        byte.write(bytes([byte.read()[0] ^ 1]))
    assert multiplications(SEED) == bool(damaged)
    assert [multiplications(seed) for seed in (SEED[::-1], SEED, SEED)] == [1, 1, 0]
