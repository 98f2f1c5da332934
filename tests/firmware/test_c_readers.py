"""Signing a message that comes in pieces or through a callback."""

import random
import struct

import pytest
from c_library import NULL, Device, Status, Variant
from schemes import ED448, ED25519, KINDS, device_for

MESSAGE = random.Random(1).randbytes(700)


@pytest.fixture(params=[*KINDS, "448", "hash", "slot"])
def signer(request, library):
    """Makes a call whose first arguments are the signature and the key."""
    signing = ED448 if request.param == "448" else ED25519
    if request.param in ("hash", "slot"):
        device = Device(library, request.getfixturevalue("hash_core"))
    else:
        device = device_for(library, signing.curve.name, request.param)
    key = signing.key(device)
    if request.param == "slot":
        assert device.call("ed25519_store_key", key, 0, signing.seed) == Status.OK

    def sign(call, *arguments):
        return device.output(f"{signing.name}_{call}", 2 * signing.size, key, *arguments)

    sign.reference = lambda *arguments: signing.reference.sign(signing.seed, *arguments)
    return sign


def read(signer, library, size, options=NULL):
    return signer("sign_read", library.raw("reader"), library.raw("reader_context"), size, options)


def test_any_size_gives_the_signature_of_the_whole(signer, library):
    library.message = lambda offset, size: MESSAGE[offset : offset + size]
    for size in (0, 129, 700):
        assert read(signer, library, size) == signer.reference(MESSAGE[:size])
    options = library.options(Variant.PREHASH, b"boot")
    assert read(signer, library, 700, options) == signer.reference(MESSAGE, b"boot", True)

    parts = [b"", MESSAGE[:1], MESSAGE[1:600], b"", MESSAGE[600:]]
    pieces = b"".join(struct.pack("PN", library.new(part).address, len(part)) for part in parts)
    assert signer("sign_pieces", pieces, len(parts), NULL) == signer.reference(MESSAGE)
    assert signer("sign_pieces", struct.pack("PN", NULL, 1), 1, NULL) == Status.BAD_ARGUMENT


@pytest.mark.parametrize("fails", [False, True], ids=["changes", "fails"])
def test_a_message_that_changes_or_fails_in_any_pass_is_not_signed(signer, library, fails):
    passes, spoilt = 0, 0

    def message(offset, size):
        nonlocal passes
        passes += offset == 0
        if passes == spoilt and offset + size == len(MESSAGE):
            return None if fails else bytes(size)
        return MESSAGE[offset : offset + size]

    library.message = message
    assert read(signer, library, len(MESSAGE)) == signer.reference(MESSAGE)
    for spoilt in range(1, passes + 1):  # noqa: B007 - `message` reads it
        passes = 0
        status = read(signer, library, len(MESSAGE))
        assert status == (Status.READ_FAILED if fails else Status.MESSAGE_CHANGED)
