"""Key slots, signatures and arithmetic mod L, through the registers."""

import random
from hashlib import sha512

import pytest
from nacl.bindings import crypto_scalarmult
from nacl.signing import SigningKey

from octacurve.rtl.signer.steps import DOMAIN_TEXT
from octacurve.sim import reference
from octacurve.spec import regmap
from octacurve.spec.commands import Command
from octacurve.spec.curves import CURVE25519
from octacurve.spec.regmap import KEY_SLOTS, Outcome

L = CURVE25519.order
RNG = random.Random(25519)
SEED, OTHER_SEED, PEER, SCALE, BLIND = (RNG.randbytes(32) for _ in range(5))
RANDOMNESS = {"random_scale": SCALE, "random_blind": BLIND}
MESSAGE = RNG.randbytes(1500)
NOTHING = bytes(32)
BEGIN, END = Command.SIGN_BEGIN, Command.SIGN_END


def as_bytes(number):
    return number.to_bytes(32, "little")


def prepare(user, slot, seed):
    assert user.load(slot, seed) == Outcome.OK
    assert user.run(Command.KEY_PUBLIC) == (Outcome.OK, bytes(SigningKey(seed).verify_key))


def sign(user, slot, message, begin=BEGIN, **variant):
    first, r = user.half_signature(begin, slot, message, **variant, **RANDOMNESS)
    end, random = (Command.PROTECTED_SIGN_END, RANDOMNESS) if begin.is_protected else (END, {})
    second, s = user.half_signature(end, slot, message, **variant, **random)
    assert first == second == Outcome.OK
    return r + s


def test_arithmetic_mod_l(user):
    rng = random.Random(252)
    edges = [0, 1, L - 1, L, 2**126 - 1, 2**252, 8 * L, 2**256 - 1]
    for _ in range(60):
        x, y, z = (rng.choice([*edges, *(rng.getrandbits(256) for _ in edges)]) for _ in range(3))
        reduced = user.run(Command.REDUCE, scalar=as_bytes(x), point=as_bytes(y))
        assert reduced == (Outcome.OK, as_bytes((x + (y << 256)) % L))
        operands = {"scalar": as_bytes(x), "signature_s": as_bytes(y), "signature_r": as_bytes(z)}
        expected = (Outcome.OK, as_bytes((z + x * y) % L))
        assert user.run(Command.MULTIPLY_ADD, **operands) == expected


def test_every_slot_signs_with_its_own_key(user):
    seeds = [bytes([slot]) + SEED[1:] for slot in range(KEY_SLOTS)]
    for slot, seed in enumerate(seeds):
        prepare(user, slot, seed)
    for size in (0, 1, 47, 48, 63, 64, 79, 80, 95, 96, 129, len(MESSAGE)):
        slot, message = size % KEY_SLOTS, MESSAGE[:size]
        assert sign(user, slot, message) == SigningKey(seeds[slot]).sign(message).signature


@pytest.mark.parametrize("prehash", [False, True])
def test_contexts_and_prehashes(user, prehash):
    prepare(user, 1, SEED)
    for size in (0, 1, 2, 3, 30, 94, 255):
        context, message = MESSAGE[-300:][:size], MESSAGE[:70]
        signed = sha512(message).digest() if prehash else message
        expected = reference.ED25519.sign(SEED, message, context, prehash)
        assert sign(user, 1, signed, context=context, prehash=prehash) == expected


def test_a_hedge_is_laid_out_as_the_draft_says(user):
    """With 61 bytes of context, the first block needs no zeros."""
    prepare(user, 1, SEED)
    for size, hedge in ((0, PEER), (0, NOTHING), (60, PEER), (61, PEER), (62, PEER), (255, PEER)):
        context = MESSAGE[:size]
        expected = reference.ED25519.sign(SEED, b"m", context, hedge=hedge)
        assert sign(user, 1, b"m", context=context, hedge=hedge) == expected


def test_no_hedge_makes_one_variant_pass_for_another(user):
    prepare(user, 0, SEED)
    signatures = [
        sign(user, 0, message, context=context, hedge=hedge)
        for hedge in (None, NOTHING, DOMAIN_TEXT)
        for context in (b"", b"\0", bytes(94))
        for message in (b"", reference.ED25519.domain(b"\0", False))
    ]
    assert len({signature[:32] for signature in signatures}) == len(signatures)


def test_a_signature_and_a_public_key_are_confirmed_only_as_they_were_made(user):
    def confirm(r, s, message=b"m"):
        user.select(0)
        return user.run(Command.SIGN_CONFIRM, r + public + message, signature_r=r, signature_s=s)

    yes, no = (Outcome.OK, as_bytes(regmap.VERDICT_VALID)), (Outcome.BAD_SIGNATURE, NOTHING)
    prepare(user, 0, SEED)
    public = bytes(SigningKey(SEED).verify_key)
    assert [user.run(Command.KEY_CONFIRM, signature_r=each) for each in (public, PEER)] == [yes, no]
    signature = sign(user, 0, b"m")
    r, s = signature[:32], signature[32:]
    assert [confirm(r, s), confirm(r, s, b"n"), confirm(r, r), confirm(s, s)] == [yes, no, no, no]
    assert user.run(Command.KEY_CONFIRM, signature_r=r) == no
    assert user.field(regmap.KEY_STATUS, "signs") == 1


def test_a_guarded_key_serves_only_protected_commands(user):
    refused = (Outcome.NEEDS_PROTECTION, NOTHING)
    for slot, load in enumerate((Command.LOAD_SIGNING_KEY, Command.LOAD_EXCHANGE_KEY)):
        user.select(slot, guard=1)
        assert user.run(load, key=SEED)[0] == Outcome.OK
    user.select(1)
    assert user.run(Command.KEY_EXCHANGE, point=PEER) == refused
    assert user.run(Command.KEY_EXCHANGE_PUBLIC) == refused
    shared = user.run(Command.PROTECTED_KEY_EXCHANGE, point=PEER, **RANDOMNESS)
    assert shared == (Outcome.OK, crypto_scalarmult(SEED, PEER))

    user.select(0)
    assert user.run(Command.PROTECTED_KEY_PUBLIC, **RANDOMNESS)[0] == Outcome.OK
    for command in (Command.KEY_PUBLIC, Command.KEY_CONFIRM, BEGIN, END, Command.SIGN_CONFIRM):
        assert user.run(command, b"m") == refused
    signature = sign(user, 0, b"m", Command.PROTECTED_SIGN_BEGIN)
    assert signature == SigningKey(SEED).sign(b"m").signature
    assert user.run(Command.ERASE_KEY)[0] == Outcome.OK
    prepare(user, 0, SEED)
    assert user.field(regmap.KEY_STATUS, "guarded") == 1 << 1


def test_the_protected_commands_agree_and_need_randomness(user):
    prepare(user, 0, SEED)
    key = SigningKey(SEED)
    public = user.run(Command.PROTECTED_KEY_PUBLIC, **RANDOMNESS)
    assert public == (Outcome.OK, bytes(key.verify_key))
    assert user.run(Command.PROTECTED_KEY_PUBLIC) == (Outcome.MISSING_OPERAND, NOTHING)
    assert sign(user, 0, b"m", Command.PROTECTED_SIGN_BEGIN) == key.sign(b"m").signature
    user.load(1, SEED, Command.LOAD_EXCHANGE_KEY)
    for command in (Command.KEY_EXCHANGE, Command.PROTECTED_KEY_EXCHANGE):
        shared = user.run(command, scalar=OTHER_SEED, point=PEER, **RANDOMNESS)
        assert shared == (Outcome.OK, crypto_scalarmult(SEED, PEER))


@pytest.mark.parametrize(
    "second",
    [
        {"message": b"pay 2"},
        {"message": b"pay 1\0"},
        {"message": b""},
        {"context": b"bang"},
        {"context": b""},
        {"context": b"ban", "message": b"kpay 1"},
        {"prehash": True},
        {"slot": 1},
        {"hedge": NOTHING},
    ],
    ids=repr,
)
def test_a_second_pass_over_anything_else_gets_no_s(user, second):
    prepare(user, 0, SEED)
    prepare(user, 1, OTHER_SEED)
    first = {"slot": 0, "message": b"pay 1", "context": b"bank"}
    assert user.half_signature(BEGIN, **first)[0] == Outcome.OK
    assert user.half_signature(END, **first | second) == (Outcome.MESSAGE_CHANGED, NOTHING)
    assert user.half_signature(END, **first) == (Outcome.MESSAGE_CHANGED, NOTHING)


def test_a_nonce_is_never_paired_with_an_older_r(user):
    prepare(user, 0, SEED)
    user.half_signature(BEGIN, 0, b"old")
    zeros = dict.fromkeys(RANDOMNESS, NOTHING)
    failed = user.half_signature(Command.PROTECTED_SIGN_BEGIN, 0, b"new", **zeros)
    assert failed == (Outcome.NO_RANDOMNESS, NOTHING)
    assert user.half_signature(END, 0, b"new") == (Outcome.MESSAGE_CHANGED, NOTHING)


def test_software_cannot_choose_the_challenge(user):
    prepare(user, 0, SEED)
    _, r = user.half_signature(BEGIN, 0, MESSAGE)
    user.run(Command.HASH, b"in between", scalar=PEER, point=PEER, signature_r=PEER)
    user.write(regmap.HASH_BLOCKS, 5)
    user.write(regmap.COMMAND, END)
    user.feed(MESSAGE)
    user.write(regmap.HASH_STATE, bytes(64))
    user.write(regmap.SCALAR, PEER)
    user.end()
    key = SigningKey(SEED)
    assert r + user.finish()[1] == key.sign(MESSAGE).signature
    assert user.read(regmap.HASH_STATE) != sha512(r + bytes(key.verify_key) + MESSAGE).digest()


def test_a_context_of_the_wrong_size_or_a_pause_spoils_a_signature(user):
    prepare(user, 0, SEED)
    for size in (4, 6, 5 + 256, 5 + 512):
        user.select(0, context_size=5)
        assert user.run(BEGIN, MESSAGE[:size], b"m") == (Outcome.BAD_MESSAGE, NOTHING)
    user.select(0)
    user.write(regmap.COMMAND, BEGIN)
    user.end(pause=True)
    assert user.finish() == (Outcome.BAD_MESSAGE, NOTHING)


def test_a_key_serves_only_its_scheme(user):
    refused = (Outcome.BAD_SLOT, NOTHING)
    user.load(0, SEED, Command.LOAD_EXCHANGE_KEY)
    user.load(1, SEED)
    for slot in (0, 2, KEY_SLOTS + 1):
        user.select(slot)
        assert user.run(Command.KEY_PUBLIC) == refused
    for slot in (1, 2, KEY_SLOTS):
        user.select(slot)
        assert user.run(Command.KEY_EXCHANGE, point=PEER) == refused
    for slot in (0, 1, 2):  # the seed's public key is not derived yet
        assert user.half_signature(BEGIN, slot, b"m") == refused
        assert user.half_signature(END, slot, b"m") == refused
    assert user.load(KEY_SLOTS + 2, SEED) == Outcome.BAD_SLOT
    assert user.run(Command.ERASE_KEY) == refused


def test_a_slot_is_written_once_and_a_lock_outlasts_an_erase(user):
    def status():
        return [user.field(regmap.KEY_STATUS, name) for name in ("signs", "derived", "locked")]

    prepare(user, 2, SEED)
    assert user.load(2, OTHER_SEED) == Outcome.BAD_SLOT
    user.run(Command.WIPE)
    user.abort()
    assert sign(user, 2, b"m") == SigningKey(SEED).sign(b"m").signature
    assert user.run(Command.ERASE_KEY)[0] == Outcome.OK
    assert status() == [0, 0, 0]

    prepare(user, 2, OTHER_SEED)
    user.write(regmap.KEY_LOCK, 1 << 2)
    user.write(regmap.KEY_LOCK, 0)
    assert status() == [1 << 2] * 3
    assert user.run(Command.ERASE_KEY)[0] == Outcome.OK
    assert status() == [0, 0, 1 << 2]
    assert user.load(2, SEED) == Outcome.BAD_SLOT


def test_a_pinned_key_cannot_be_erased_and_an_empty_slot_cannot_be_pinned(user):
    prepare(user, 1, SEED)
    user.write(regmap.KEY_LOCK, regmap.KEY_LOCK.field("pin").mask)
    user.write(regmap.KEY_LOCK, 0)
    assert user.run(Command.ERASE_KEY)[0] == Outcome.BAD_SLOT
    assert sign(user, 1, b"m") == SigningKey(SEED).sign(b"m").signature
    prepare(user, 2, OTHER_SEED)
    assert user.field(regmap.KEY_STATUS, "pinned") == 1 << 1
    assert user.run(Command.ERASE_KEY)[0] == Outcome.OK


def test_the_ticket_counts_whatever_could_change_a_hash(user):
    def ticket():
        user.field(regmap.STATUS, "busy")  # the count follows two cycles late
        return int.from_bytes(user.read(regmap.HASH_TICKET), "little")

    first = ticket()
    user.run(Command.HASH, b"m")
    assert ticket() == first + 1
    user.write(regmap.HASH_STATE, bytes(64))
    user.write(regmap.HASH_BLOCKS, 1)
    assert ticket() == first + 18
    user.abort()
    assert ticket() == first + 18


def test_a_loaded_key_cannot_be_loaded_again_in_part(user):
    """With all but a word of it replaced, the last word could be found by trial."""
    prepare(user, 0, SEED)
    user.select(1)
    user.write(regmap.KEY, 1)
    assert user.run(Command.LOAD_SIGNING_KEY)[0] == Outcome.MISSING_OPERAND
    assert user.field(regmap.KEY_STATUS, "signs") == 1
