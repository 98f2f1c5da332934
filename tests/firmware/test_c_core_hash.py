"""The calls that any device has, on a core with the hash option."""

import hashlib
import itertools
import random
import struct

import pytest
from c_library import HOOKS, NULL, Device, Status, Variant
from hash_core import STATUS

from octacurve.sim import reference as ref
from octacurve.spec import regmap
from octacurve.spec.commands import Command

SEED, PEER = bytes(range(32)), bytes(range(9, 41))
MESSAGE = random.Random(1).randbytes(1500)
SIZE_AT = 64  # in an octa_sha512_state


@pytest.fixture
def device(library, hash_core):
    device = Device(library, hash_core, interrupt=True)
    assert device.status == Status.OK
    return device


def sha512(message):
    return hashlib.sha512(message).digest()


def misaligned(library, content, by):
    return library.new(len(content) + by).part(by, len(content)).write(content)


def begin_hash(device, *pieces):
    state = device.library.new("sha512_state")
    assert device.call("sha512_init", state) == Status.OK
    for piece in pieces:
        size = len(piece) if isinstance(piece, bytes) else piece.size
        assert device.call("sha512_update", state, piece, size) == Status.OK
    return state


def signed_in_software(library, message, options=NULL):
    """Return the signature and the public key."""
    software = Device(library)
    key = software.key("ed25519", SEED)
    signature = software.output("ed25519_sign", 64, key, message, len(message), options)
    return signature, software.output("ed25519_public_key", 32, key)


@pytest.mark.parametrize(
    "sizes",
    [
        [0, 1, 3, 4, 111, 112, 127, 128, 129, 239, 240, 255, 256, 300],
        pytest.param(range(301), marks=pytest.mark.full),
    ],
    ids=["edges", "all"],
)
def test_sha512_at_any_length_split_and_alignment(device, hash_core, sizes):
    rng, library = random.Random(2), device.library
    for size in sizes:
        message = MESSAGE[:size]
        placed = misaligned(library, message, rng.randrange(4))
        assert device.output("sha512", 64, placed, size) == sha512(message)
        assert hash_core.take_commands() == "HASH"

        cuts = [0, *sorted(rng.randint(0, size) for _ in range(3)), size]
        spans = list(itertools.pairwise(cuts))
        state = begin_hash(device, *(placed.part(start, end - start) for start, end in spans))
        assert device.output("sha512_final", 64, state) == sha512(message)
        assert state.is_zero()
        trips = 1 + sum(start // 128 != end // 128 for start, end in spans)
        assert hash_core.take_commands().split() == ["HASH", *["HASH_RESUME"] * (trips - 1)]
    assert hash_core.is_clean
    assert not hash_core.interrupting
    assert not hash_core.waiting


def test_a_message_longer_than_the_queue(device):
    assert device.output("sha512", 64, MESSAGE, len(MESSAGE)) == sha512(MESSAGE)


def test_a_copy_of_a_state_goes_on_alone_and_on_any_device(device, library):
    state = begin_hash(device, MESSAGE[:200])
    copy, software = library.new(state.read()), Device(library)
    assert software.call("sha512_update", copy, MESSAGE[200:400], 200) == Status.OK
    assert device.output("sha512_final", 64, state) == sha512(MESSAGE[:200])
    assert device.output("sha512_final", 64, copy) == sha512(MESSAGE[:400])


@pytest.mark.parametrize(
    ("size", "commands"), [(255, "HASH_RESUME HASH_RESUME"), (256, ""), (400, "")]
)
def test_the_cpu_takes_over_at_the_longest_message_of_the_core(device, hash_core, size, commands):
    digests = []
    for each in (device, Device(device.library)):
        state = begin_hash(each)
        state.part(SIZE_AT, 8).write(struct.pack("<Q", 2**39 - 256))
        assert each.call("sha512_update", state, MESSAGE[:size], size) == Status.OK
        digests.append(each.output("sha512_final", 64, state))
    assert digests[0] == digests[1]
    assert len(digests[0]) == 64
    assert hash_core.take_commands() == commands


@pytest.mark.parametrize("protected", [False, True])
@pytest.mark.parametrize("without", [(), ("try_lock",), ("lock", "unlock", "try_lock")])
def test_hashing_goes_on_beside_a_job(library, hash_core, without, protected):
    device = Device(library, hash_core, hooks=set(HOOKS) - set(without))
    if protected:
        device.protect()
    job, shared, verifier = library.new("job"), library.new(32), library.new("ed25519_verifier")
    signed = signed_in_software(library, MESSAGE[:300])
    assert device.call("x25519_start", job, shared, device.key("x25519", SEED), PEER) == Status.OK
    assert device.output("sha512", 64, MESSAGE, 300) == sha512(MESSAGE[:300])
    assert device.output("sha512_final", 64, begin_hash(device, MESSAGE)) == sha512(MESSAGE)
    assert device.call("ed25519_verify_init", verifier, *signed, NULL) == Status.OK
    assert device.call("ed25519_verify_update", verifier, MESSAGE, 300) == Status.OK
    assert len(hash_core.commands) == 1
    assert library.call("cancel", job) == Status.OK

    hash_core.take_commands()
    assert device.output("sha512", 64, b"abc", 3) == sha512(b"abc")
    trips = 0 if without == ("try_lock",) else 1 + protected
    assert hash_core.take_commands().split() == ["HASH"] * trips
    assert hash_core.is_clean


def test_the_holder_of_the_lock_can_hash(device, hash_core):
    hash_core.lock()
    assert device.output("sha512", 64, MESSAGE, 300) == sha512(MESSAGE[:300])
    assert hash_core.locked
    assert not hash_core.commands


def test_an_interrupt_handler_can_hash_while_operands_are_written(library, hash_core):
    device, digests = Device(library, hash_core, hooks=("read", "write")), []
    key = device.key("x25519", SEED)

    def handler(offset, value):
        if offset == regmap.POINT.offset:
            digests.append(device.output("sha512", 64, b"abc", 3))

    hash_core.intercept = handler
    assert device.output("x25519", 32, key, PEER) == ref.x25519(SEED, PEER)
    assert digests == [sha512(b"abc")]


def test_a_handshake_in_the_middle_of_a_verification(device, hash_core, library):
    verifier, signed = library.new("ed25519_verifier"), signed_in_software(library, MESSAGE[:700])
    assert device.call("ed25519_verify_init", verifier, *signed, NULL) == Status.OK
    assert device.call("ed25519_verify_update", verifier, MESSAGE, 333) == Status.OK
    assert device.output("x25519", 32, device.key("x25519", SEED), PEER) == ref.x25519(SEED, PEER)
    assert device.output("sha512", 64, PEER, 32) == sha512(PEER)
    assert device.call("ed25519_verify_update", verifier, MESSAGE[333:], 367) == Status.OK
    assert device.call("ed25519_verify_final", verifier) == Status.OK
    assert hash_core.take_commands() == "HASH EXCHANGE HASH HASH_RESUME HASH_RESUME REDUCE VERIFY"
    assert hash_core.interrupting == [Command.EXCHANGE, Command.VERIFY]
    assert hash_core.waiting == {Command.EXCHANGE, Command.VERIFY}
    assert hash_core.is_clean


@pytest.mark.parametrize(
    ("variant", "context"),
    [
        (Variant.PURE, b""),
        (Variant.PREHASH, b"abc"),
        pytest.param(Variant.CONTEXT, MESSAGE[:255], marks=pytest.mark.full, id="long context"),
        pytest.param(Variant.PREHASH_DIGEST, b"", marks=pytest.mark.full),
    ],
)
def test_signatures_with_a_key_that_the_cpu_holds(device, hash_core, library, variant, context):
    message, options = MESSAGE[:64], library.options(variant, context)
    signature, public = signed_in_software(library, message, options)
    key = device.key("ed25519", SEED)
    assert hash_core.take_commands() == "HASH HASH BASE_MULTIPLY CONFIRM"
    assert device.output("ed25519_sign", 64, key, message, 64, options) == signature
    prehash = "HASH HASH " * (variant == Variant.PREHASH)
    has_domain = variant != Variant.PURE
    blocks = "HASH " + "HASH " * has_domain  # the domain takes both hashes past a block
    s = "HASH REDUCE MULTIPLY_ADD"
    commands = f"{prehash}HASH REDUCE BASE_MULTIPLY CONFIRM {blocks}HASH REDUCE {s} {s}"
    assert hash_core.take_commands().replace("_RESUME", "") == commands
    assert device.call("ed25519_verify", signature, public, message, 64, options) == Status.OK
    assert hash_core.is_clean


def test_finishing_a_signature_never_waits_for_the_lock(device, hash_core, library):
    key, job, signature = device.key("ed25519", SEED), library.new("job"), library.new(64)
    assert device.call("ed25519_sign_start", job, signature, key, b"abc", 3, NULL) == Status.OK
    hash_core.unlock = lambda: None  # another thread has it at once
    assert library.call("finish", job) == Status.OK
    assert signature.read() == ref.ed25519_sign(SEED, b"abc")


def test_a_wrong_message_does_not_verify(device, library):
    signed = signed_in_software(library, MESSAGE[:200])
    assert device.call("ed25519_verify", *signed, MESSAGE, 201, NULL) == Status.BAD_SIGNATURE


def test_protection_hashes_its_secrets_on_the_cpu(device, hash_core, library):
    key = device.protect().key("ed25519", SEED)
    signature, _ = signed_in_software(library, b"abc")
    assert device.output("ed25519_sign", 64, key, b"abc", 3, NULL) == signature
    assert set(hash_core.commands) == {Command.PROTECTED_BASE_MULTIPLY, Command.VERIFY}


def flip_once(hash_core, register, skipped):
    """Flips bit 3 of one word that is written to `register`, after `skipped` others."""
    count = itertools.count()

    def intercept(offset, value):
        if offset != register.offset or value is None or next(count) != skipped:
            return None
        hash_core.model.write_word(offset, value ^ 8)
        return 0

    hash_core.intercept = intercept


@pytest.mark.parametrize("variant", [Variant.PURE, Variant.PREHASH])
@pytest.mark.parametrize("in_pieces", [False, True])
def test_a_flip_that_mends_a_forged_message_gets_it_accepted_unless_protected(
    device, hash_core, library, variant, in_pieces
):
    options, forged = library.options(variant, b""), bytes([MESSAGE[0] ^ 8]) + MESSAGE[1:200]
    signed = signed_in_software(library, MESSAGE[:200], options)

    def verify(message, flips):
        words_before = 16 * (variant == Variant.PURE)  # R and the public key
        flip_once(hash_core, regmap.MESSAGE_WORD, words_before if flips else -1)
        if not in_pieces:
            return device.call("ed25519_verify", *signed, message, 200, options)
        verifier = library.new("ed25519_verifier")
        assert device.call("ed25519_verify_init", verifier, *signed, options) == Status.OK
        status = device.call("ed25519_verify_update", verifier, message, 200)
        return device.call("ed25519_verify_final", verifier) if status == Status.OK else status

    assert verify(forged, flips=True) == Status.OK
    device.protect()
    assert verify(forged, flips=True) == Status.FAULT
    assert verify(MESSAGE[:200], flips=False) == Status.OK
    assert hash_core.is_clean


@pytest.mark.parametrize("flipped", [0, 15, 16, 31])
def test_protection_makes_each_trip_twice(device, hash_core, library, flipped):
    buffer = library.new(MESSAGE[:64])
    assert device.protect().call("sha512", buffer, buffer, 64) == Status.OK
    assert buffer.read() == sha512(MESSAGE[:64])
    assert hash_core.take_commands() == "HASH HASH"
    flip_once(hash_core, regmap.MESSAGE_WORD, flipped)
    assert device.output("sha512", 64, MESSAGE, 64) == Status.FAULT


def test_a_reset_that_takes_a_restored_chain_is_a_fault(device, hash_core, library):
    state = begin_hash(device, MESSAGE[:200])
    hash_core.reset_before(Command.HASH_RESUME)
    assert device.output("sha512_final", 64, state) == Status.FAULT

    # The key's prefix ends the first block, so without the chain the nonce would be public.
    key, options = device.key("ed25519", SEED), library.options(Variant.CONTEXT, MESSAGE[:62])
    hash_core.reset_before(Command.HASH_RESUME)
    assert device.output("ed25519_sign", 64, key, b"abc", 3, options) == Status.FAULT
    assert hash_core.is_clean


@pytest.mark.parametrize("lost", [Command.HASH, Command.REDUCE, Command.VERIFY])
def test_a_verification_that_loses_a_command_is_a_fault(device, hash_core, library, lost):
    signed = signed_in_software(library, b"abc")
    hash_core.intercept = lambda *access: 0 if access == (regmap.COMMAND.offset, lost) else None
    assert device.call("ed25519_verify", *signed, b"abc", 3, NULL) == Status.FAULT
    assert hash_core.is_clean


def test_a_signature_that_loses_its_last_command_is_a_fault(device, hash_core):
    key, lost = device.key("ed25519", SEED), (regmap.COMMAND.offset, Command.MULTIPLY_ADD)
    hash_core.intercept = lambda *access: 0 if access == lost else None
    assert device.output("ed25519_sign", 64, key, b"abc", 3, NULL) == Status.FAULT
    assert hash_core.is_clean


def abort_at(hash_core, when):
    def intercept(offset, value):
        if offset == when:
            hash_core.intercept = lambda offset, value: None
            hash_core.model.write_word(regmap.ABORT.offset, 1)
            hash_core.model.wait_while_busy()

    return intercept


def always(register, word):
    return lambda core: lambda offset, value: word if offset == register.offset else None


def overrun(hash_core):
    def intercept(offset, value):
        for _ in range(2000 * (offset == regmap.MESSAGE_END.offset)):
            hash_core.model.write_word(regmap.MESSAGE_WORD.offset, 0)

    return intercept


MISHAPS = {
    "vanished": (always(regmap.ID, 0), Status.NO_CORE),
    "abort in the message": (lambda core: abort_at(core, regmap.MESSAGE_WORD.offset), Status.FAULT),
    "abort in the digest": (
        lambda core: abort_at(core, regmap.HASH_STATE.offset + 8),
        Status.FAULT,
    ),
    "overrun": (overrun, Status.FAULT),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_mishap_fails_the_hash_and_zeroes_it(device, hash_core, mishap):
    make, status = MISHAPS[mishap]
    state = begin_hash(device)
    hash_core.intercept = make(hash_core)
    assert device.output("sha512", 64, MESSAGE, 20) == status
    hash_core.intercept = make(hash_core)
    assert device.call("sha512_update", state, MESSAGE, 130) == status
    assert state.is_zero()
    assert hash_core.is_clean


@pytest.mark.parametrize("stuck", [regmap.MESSAGE_ROOM, regmap.MESSAGE_END], ids=["room", "end"])
def test_a_stuck_hash_times_out_within_max_polls(library, hash_core, stuck):
    device = Device(library, hash_core, hooks=("read", "write"), max_polls=20)
    polls, is_stuck = 0, False

    def intercept(offset, value):
        nonlocal polls, is_stuck
        is_stuck = (is_stuck or offset == stuck.offset) and offset != regmap.ABORT.offset
        polls += is_stuck and offset == STATUS.offset
        return {stuck.offset: 0, STATUS.offset: 1}.get(offset) if is_stuck else None

    hash_core.intercept = intercept
    assert device.output("sha512", 64, b"abc", 3) == Status.TIMEOUT
    assert 20 <= polls <= 2 * 21
    assert hash_core.is_clean
