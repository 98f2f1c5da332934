"""The adaptors under the sanitizers: libsodium's answers, and what each failure looks like."""

import random

import curve_cases
import pytest
from c_library import NULL, Device, Status
from fake_core import FakeCore
from host_adaptors import Adaptors
from nacl import bindings as sodium
from nacl.exceptions import CryptoError

from octacurve.spec import regmap

SEED = bytes(range(32))
MESSAGE = b"an image's digest"
PEER = sodium.crypto_scalarmult_base(SEED[::-1])
SHARED = sodium.crypto_scalarmult(SEED, PEER)
PUBLIC, SECRET_KEY = sodium.crypto_sign_seed_keypair(SEED)
SIGNATURE = sodium.crypto_sign(MESSAGE, SECRET_KEY)[:64]
SIGNATURE_SIZE = (64).to_bytes(8, "little")

NO_POINT = (-1, bytes(32))
NO_KEYS = (-1, bytes(32), bytes(64))
NO_SIGNATURE = (-1, bytes(64), bytes(8))
# A call's good arguments, its answer to them, and its refusal
CALLS = {
    "scalarmult": ((SEED, PEER), (0, SHARED), NO_POINT),
    "scalarmult_base": ((SEED[::-1],), (0, PEER), NO_POINT),
    "seed_keypair": ((SEED,), (0, PUBLIC, SECRET_KEY), NO_KEYS),
    "sign": ((MESSAGE, SECRET_KEY), (0, SIGNATURE, SIGNATURE_SIZE), NO_SIGNATURE),
    "verify": ((SIGNATURE, MESSAGE, PUBLIC), 0, -1),
    "mcuboot_verify": ((SIGNATURE, MESSAGE, PUBLIC), 1, 0),
    "wireguard_x25519": ((SEED, PEER), (0, SHARED), NO_POINT),
}
ANSWERS = {name: answer for name, (_, answer, _) in CALLS.items()}
REFUSALS = {name: refusal for name, (_, _, refusal) in CALLS.items()}


@pytest.fixture
def adaptors():
    with Adaptors() as adaptors:
        adaptors.choose(Device(adaptors).handle)
        yield adaptors


@pytest.fixture
def core(adaptors):
    """Moves the adaptors from software to a core."""
    core = FakeCore()
    adaptors.choose(Device(adaptors, core, max_polls=20).handle)
    return core


def call(adaptors, name):
    return getattr(adaptors, name)(*CALLS[name][0])


def call_all(adaptors):
    return {name: call(adaptors, name) for name in CALLS}


def requests(prefix):
    families = [each for each in curve_cases.BOUNDARIES if each.__name__.startswith(prefix)]
    return [request for family in families for request in curve_cases.requests_of(family)]


def test_exchanges_match_libsodium(adaptors):
    results = set()
    for request in requests("exchange"):
        try:
            expected = 0, sodium.crypto_scalarmult(request.scalar, request.u)
        except CryptoError:
            expected = NO_POINT
        assert adaptors.scalarmult(request.scalar, request.u) == expected
        assert adaptors.wireguard_x25519(request.scalar, request.u) == expected
        results.add(expected[0])
    assert results == {0, -1}


@pytest.mark.parametrize("size", [0, 1, 64, 300])
def test_keys_and_signatures_match_libsodium(adaptors, size):
    seed, message = map(random.Random(size).randbytes, (32, size))
    public, secret_key = sodium.crypto_sign_seed_keypair(seed)
    signature = sodium.crypto_sign(message, secret_key)[:64]
    assert adaptors.scalarmult_base(seed) == (0, sodium.crypto_scalarmult_base(seed))
    assert adaptors.seed_keypair(seed) == (0, public, secret_key)
    assert adaptors.sign(message, secret_key) == (0, signature, SIGNATURE_SIZE)


def test_verdicts_match_libsodium(adaptors):
    verdicts = set()
    for request in requests("verify"):
        try:
            sodium.crypto_sign_open(request.signature + request.message, request.public)
            expected = 0, 1
        except CryptoError:
            expected = -1, 0
        arguments = request.signature, request.message, request.public
        assert (adaptors.verify(*arguments), adaptors.mcuboot_verify(*arguments)) == expected
        verdicts.add(expected)
    assert len(verdicts) == 2


def test_a_key_whose_halves_disagree_signs_nothing(adaptors):
    for at in range(64):
        altered = bytearray(SECRET_KEY)
        altered[at] ^= 1 << at % 8
        assert adaptors.sign(MESSAGE, bytes(altered)) == NO_SIGNATURE


def test_the_outputs_of_an_unnoticed_failure_are_useless(adaptors):
    assert adaptors.sign(MESSAGE, NO_KEYS[2]) == NO_SIGNATURE
    assert adaptors.verify(NO_SIGNATURE[1], MESSAGE, NO_KEYS[1]) == -1
    assert adaptors.scalarmult(SEED, NO_POINT[1]) == NO_POINT


def test_the_size_and_an_empty_message_may_be_null(adaptors):
    signature = adaptors.new(64)
    assert adaptors.result("crypto_sign_detached", signature, NULL, NULL, 0, SECRET_KEY) == 0
    assert signature.read() == sodium.crypto_sign(b"", SECRET_KEY)
    assert adaptors.result("crypto_sign_verify_detached", signature, NULL, 0, PUBLIC) == 0


def test_other_null_pointers_are_refused(adaptors):
    assert adaptors.scalarmult(NULL, PEER) == adaptors.scalarmult(SEED, NULL) == NO_POINT
    assert adaptors.wireguard_x25519(NULL, PEER) == adaptors.scalarmult_base(NULL) == NO_POINT
    assert adaptors.seed_keypair(NULL) == NO_KEYS
    assert adaptors.sign(MESSAGE, NULL) == NO_SIGNATURE
    assert adaptors.verify(NULL, MESSAGE, PUBLIC) == -1
    assert adaptors.mcuboot_verify(SIGNATURE, MESSAGE, NULL) == 0
    public, secret_key = adaptors.new(32), adaptors.new(64)
    assert adaptors.result("crypto_sign_seed_keypair", public, NULL, SEED) == -1
    assert adaptors.result("crypto_sign_seed_keypair", NULL, secret_key, SEED) == -1
    assert public.is_zero()
    assert secret_key.is_zero()


@pytest.mark.parametrize("seed_at", [0, 7, 32, 48, 64])
def test_the_seed_may_lie_in_the_keys(adaptors, seed_at):
    keys = adaptors.new(96)
    public, secret_key, seed = keys.part(0, 32), keys.part(32, 64), keys.part(seed_at, 32)
    assert adaptors.result("crypto_sign_seed_keypair", public, secret_key, seed.write(SEED)) == 0
    assert keys.read() == PUBLIC + SECRET_KEY


@pytest.mark.parametrize("name", ["crypto_scalarmult", "octa_wireguard_x25519"])
@pytest.mark.parametrize("replaced", [0, 1])
def test_an_exchange_may_replace_either_input(adaptors, name, replaced):
    inputs = adaptors.new(SEED), adaptors.new(PEER)
    assert adaptors.result(name, inputs[replaced], *inputs) == 0
    assert inputs[replaced].read() == SHARED


@pytest.mark.parametrize(
    ("name", "arguments", "answer"),
    [
        ("crypto_scalarmult", lambda key, spare: (key, key, PEER), SHARED),
        ("octa_wireguard_x25519", lambda key, spare: (key, key, PEER), SHARED),
        ("crypto_scalarmult_base", lambda key, _: (key, key), sodium.crypto_scalarmult_base(SEED)),
        ("crypto_sign_seed_keypair", lambda key, spare: (spare, key, key), SECRET_KEY),
        ("crypto_sign_seed_keypair", lambda key, spare: (key, spare, key), PUBLIC),
        ("crypto_sign_detached", lambda key, _: (key, NULL, MESSAGE, len(MESSAGE), key), SIGNATURE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_call_in_place_can_be_made_again(adaptors, core, name, arguments, answer):
    key, spare = adaptors.new(SECRET_KEY), adaptors.new(64)
    core.reset()  # which leaves it busy
    assert adaptors.result(name, *arguments(key, spare)) == -1
    while core.polls_left:
        core.poll()
    assert adaptors.result(name, *arguments(key, spare)) == 0
    assert key.read().startswith(answer)


def test_on_a_core(adaptors, core):
    assert call_all(adaptors) == ANSWERS
    assert core.is_clean


def test_without_a_device(adaptors):
    never_set_up = adaptors.new(bytes(adaptors.raw("size_of_device")))
    absent = FakeCore()
    absent.intercept = lambda register, value: 0
    for handle in (NULL, never_set_up, Device(adaptors, absent).handle):
        adaptors.choose(handle)
        assert call_all(adaptors) == REFUSALS


@pytest.mark.parametrize("name", CALLS)
def test_a_time_out_and_then_a_busy_core(adaptors, core, name):
    core.stuck = True
    assert call(adaptors, name) == call(adaptors, name) == REFUSALS[name]


@pytest.mark.parametrize(
    "register", [regmap.ID, regmap.COMMAND, regmap.RESULT], ids=["no core", "no start", "no result"]
)
def test_a_core_that_fails_and_recovers(adaptors, core, register):
    core.intercept = lambda accessed, value: 0 if accessed is register else None
    assert call_all(adaptors) == REFUSALS
    core.intercept = lambda accessed, value: None
    assert call_all(adaptors) == ANSWERS


def test_wireguard_takes_a_stand_in_for_a_key_in_a_slot(adaptors, hash_core):
    device, stand_in = Device(adaptors, hash_core), adaptors.new(32)
    adaptors.choose(device.handle)
    assert adaptors.call("wireguard_slot_key", stand_in, 1) == Status.BAD_SLOT
    assert device.call("x25519_store_key", adaptors.new("x25519_key"), 1, SEED) == Status.OK
    assert adaptors.call("wireguard_slot_key", stand_in, 1) == Status.OK

    private = bytearray(stand_in.read())  # wireguard_device_init clamps its copy
    private[0], private[31] = private[0] & 248, private[31] & 127 | 64
    public = sodium.crypto_scalarmult_base(SEED)
    assert adaptors.wireguard_x25519(bytes(private), (9).to_bytes(32, "little")) == (0, public)
    assert adaptors.wireguard_x25519(bytes(private), PEER) == (0, SHARED)
    assert device.call("erase_slot", 1) == Status.OK
    assert adaptors.wireguard_x25519(bytes(private), PEER) == NO_POINT


def test_a_fault_between_checking_the_key_and_signing(adaptors, core):
    lost = iter([None, 0])
    core.intercept = lambda register, value: next(lost) if register is regmap.COMMAND else None
    assert call(adaptors, "sign") == NO_SIGNATURE
    assert not list(lost)
