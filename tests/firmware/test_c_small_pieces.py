"""Hashes that stay on the core between their pieces, whatever else uses it meanwhile."""

import hashlib
import random

import pytest
from c_library import HOOKS, NULL, Device, Status

from octacurve.sim import reference as ref

MESSAGE = random.Random(1).randbytes(40_000)


class Stream:
    def __init__(self, device, name):
        self.device, self.name, self.taken = device, name, b""
        self.state = device.library.new(f"{name}_state")
        assert device.call(f"{name}_init", self.state) == Status.OK

    def add(self, piece):
        self.taken += piece
        return self.device.call(f"{self.name}_update", self.state, piece, len(piece))

    def copy_to(self, other):
        other.name, other.taken = self.name, self.taken
        other.state.write(self.state.read())

    def is_right(self):
        digest = hashlib.new(self.name, self.taken).digest()
        return self.device.output(f"{self.name}_final", len(digest), self.state) == digest


def test_sha384(device):
    for size in (0, 111, 112, 300):
        assert device.output("sha384", 48, MESSAGE, size) == hashlib.sha384(MESSAGE[:size]).digest()


def test_small_pieces_share_their_trips(library, hash_core):
    stream = Stream(Device(library, hash_core), "sha512")
    for at in range(0, 8192, 256):
        assert stream.add(MESSAGE[at : at + 256]) == Status.OK
    assert stream.is_right()
    assert len(hash_core.commands) <= 7
    assert hash_core.is_clean


@pytest.mark.parametrize("seed", range(4))
def test_streams_copies_resets_and_other_calls_in_any_order(library, hash_core, seed):
    chance = random.Random(seed)
    device = Device(library, hash_core, hooks=HOOKS if seed % 2 else ("read", "write"))
    streams = [Stream(device, name) for name in ("sha512", "sha384", "sha512")]
    snapshot, stream = Stream(device, "sha512"), streams[0]

    def reset():
        hash_core.model.reset()
        hash_core.model.wait_while_busy()

    events = [
        reset,
        lambda: stream.copy_to(chance.choice([*streams, snapshot])),
        lambda: snapshot.copy_to(stream),
        lambda: device.output("sha512", 64, MESSAGE, 200),
    ]
    for _ in range(90):
        if chance.random() < 0.2:
            chance.choice(events)()
        stream = stream if chance.random() < 0.85 else chance.choice(streams)
        size = chance.choice([1, 3, 64, 128, 256, 256, 256, 509, 1100])
        assert stream.add(chance.randbytes(size)) == Status.OK
    assert all(each.is_right() for each in (*streams, snapshot))


def test_a_verification_in_small_pieces_lets_another_call_in(library, hash_core):
    device, seed, message = Device(library, hash_core), bytes(32), MESSAGE[:5000]
    claim = ref.ed25519_sign(seed, message), ref.ed25519_public(seed)
    verifier, key = library.new("ed25519_verifier"), device.key("x25519", seed)
    assert device.call("ed25519_verify_init", verifier, *claim, NULL) == Status.OK
    for at in range(0, 5000, 250):
        assert device.call("ed25519_verify_update", verifier, message[at:], 250) == Status.OK
        assert not hash_core.locked
        if at == 3000:
            assert device.output("x25519", 32, key, claim[1]) == ref.x25519(seed, claim[1])
    assert device.call("ed25519_verify_final", verifier) == Status.OK


def test_a_long_hash_lets_go_of_the_lock(library, hash_core):
    device, unlock, unlocks = Device(library, hash_core), hash_core.unlock, []
    hash_core.unlock = lambda: unlocks.append(unlock())
    assert device.output("sha512", 64, MESSAGE, len(MESSAGE)) == hashlib.sha512(MESSAGE).digest()
    assert len(unlocks) > 1
