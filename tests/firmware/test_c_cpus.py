"""Whole calls on each embedded CPU's own code, with each size of tables."""

import hashlib
import random

import curve_cases as cases
import pytest
from c_library import NULL, Device
from emulated import EmulatedLibrary, variants

from octacurve.sim import reference as ref

ASSEMBLY = ("rv32im", "cortex-m4", "cortex-m3", "cortex-a9")


@pytest.mark.parametrize("variant", variants(*ASSEMBLY, tables="small", compiler="gcc"))
def test_known_answers(variant):
    device = Device(EmulatedLibrary(*variant))
    for request, answer in cases.KNOWN_ANSWERS.items():
        assert device.run(request) == answer


@pytest.mark.parametrize("variant", variants(machines=ASSEMBLY, tables="small", compiler="gcc"))
def test_known_answers_under_protection(variant):
    library = EmulatedLibrary(*variant)
    device = Device(library)
    library.raw("protect_by_counting", device.handle, random.Random(9).randbytes(32))
    for request, answer in cases.KNOWN_ANSWERS.items():
        assert device.run(request) == answer


@pytest.mark.parametrize("variant", variants(machines=ASSEMBLY, tables="small"))
def test_boundaries(variant):
    device = Device(EmulatedLibrary(*variant))
    for family in cases.BOUNDARIES:
        for request in cases.requests_of(family):
            assert device.run(request) == cases.expected(request)


@pytest.mark.parametrize("variant", variants("rv32im", machines=["rv32im"], compiler="gcc"))
def test_sha512_at_any_alignment(variant):
    library, rng = EmulatedLibrary(*variant), random.Random(8)
    device = Device(library)
    for size in range(300):
        message = bytes(rng.choice((0, 0xFF, rng.getrandbits(8))) for _ in range(size))
        placed = library.new(size + 3).part(size % 4, size).write(message)
        assert device.output("sha512", 64, placed, size) == hashlib.sha512(message).digest()


@pytest.mark.parametrize("variant", variants("rv32im", machines=ASSEMBLY, compiler="gcc"))
def test_the_hash_option_at_any_alignment(variant, hash_core):
    library, rng = EmulatedLibrary(*variant), random.Random(8)
    device, key, seed = Device(library, hash_core), library.new("key"), rng.randbytes(32)
    device.call("ed25519_store_key", key, 0, seed)
    hash_core.take_commands()
    for by in range(4):
        for size in (0, 1, 4, 35, 128, 1011, 1012, 1300):
            message, digest = rng.randbytes(size), library.new(67).part(by, 64)
            placed = library.new(size + 3).part(by, size).write(message)
            device.call("sha512", digest, placed, size)
            assert digest.read() == hashlib.sha512(message).digest()
        message, shared = rng.randbytes(61 + by), library.new(67).part(by, 64)
        device.call("ed25519_sign", shared, key, shared.write(message), len(message), NULL)
        assert shared.read() == ref.ed25519_sign(seed, message)
    assert hash_core.take_commands().count("HASH") == 32
