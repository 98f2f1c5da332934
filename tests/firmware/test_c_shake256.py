"""SHAKE256 agrees with hashlib."""

import hashlib
import random

import pytest
from c_library import NULL, Device, Library, Status
from emulated import MACHINES, EmulatedLibrary, variants

RATE = 136


def test_every_short_length_whole_and_split(library):
    device, rng = Device(library), random.Random(4)
    state = library.new("shake256_state")
    for size in (*range(2 * RATE + 10), 4096):
        message, cut, wanted = rng.randbytes(size), rng.randint(0, size), 4096 % (size + 1)
        digest = hashlib.shake_256(message).digest(wanted)
        assert device.output("shake256", wanted, wanted, message or NULL, size) == digest
        assert device.call("shake256_init", state) == Status.OK
        assert device.call("shake256_update", state, message[:cut], cut) == Status.OK
        copy = library.new(state.read())
        assert device.call("shake256_update", copy, message[cut:], size - cut) == Status.OK
        assert device.output("shake256_final", wanted, wanted, copy) == digest
        assert copy.is_zero()
        assert device.output("shake256_final", 1, 1, copy) == Status.BAD_ARGUMENT


@pytest.mark.parametrize("variant", ["host", *variants(*MACHINES, compiler="gcc")])
def test_digests_across_a_block_at_any_alignment_and_over_their_message(variant):
    with Library() if variant == "host" else EmulatedLibrary(*variant) as library:
        device, rng = Device(library), random.Random(5)
        for offset, size in enumerate((1, RATE - 1, RATE, RATE + 1, 2 * RATE, 2 * RATE + 1)):
            memory, message = library.new(size + 8), rng.randbytes(size)
            given, digest = memory.part(offset, size).write(message), memory.part(3, size)
            assert device.call("shake256", digest, size, given, size) == Status.OK
            assert digest.read() == hashlib.shake_256(message).digest(size)


def test_an_empty_digest_may_be_null(library):
    assert Device(library).call("shake256", NULL, 0, NULL, 0) == Status.OK
