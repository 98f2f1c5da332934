"""Hedged signatures, on every path."""

import pytest
from c_library import NULL, Block, Device, Status, Variant
from schemes import device_for, each_kind

from octacurve.sim import reference as ref

HEDGE = bytes(range(100, 132))
# Some contexts fill the first block exactly: 61 bytes for Ed25519, and 93 for Ed448.
CASES = [
    (Variant.PURE, 0, 3),
    (Variant.PURE, 0, 300),
    (Variant.CONTEXT, 61, 3),
    (Variant.CONTEXT, 93, 3),
    (Variant.CONTEXT, 255, 200),
    (Variant.PREHASH, 5, 200),
]


def check(device, curve, key, seed, cases=CASES):
    library, eddsa = device.library, ref.EDWARDS[curve]
    blinds, asked = library.source, []
    library.source = lambda size: blinds(size) if asked else asked.append(size) or HEDGE
    for variant, context_size, size in cases:
        asked.clear()
        context, message = bytes(range(context_size)), bytes(n % 251 for n in range(size))
        options = library.options(variant, context, library.hedge())
        made = device.output(f"ed{curve}_sign", 2 * eddsa.size, key, message, size, options)
        assert made == eddsa.sign(seed, message, context, variant == Variant.PREHASH, HEDGE)
        assert asked == [len(HEDGE)]


@each_kind
@pytest.mark.parametrize("curve", ["25519", "448"])
def test_the_nonce_is_the_drafts(library, curve, kind):
    device, seed = device_for(library, curve, kind), bytes(ref.EDWARDS[curve].size)
    cases = CASES if kind == "software" else CASES[-2:]
    check(device, curve, device.key(f"ed{curve}", seed), seed, cases)


@pytest.mark.parametrize("protected", [False, True])
@pytest.mark.parametrize("in_slot", [False, True])
def test_so_it_is_when_the_core_hashes(library, hash_core, in_slot, protected):
    device, seed = Device(library, hash_core), bytes(32)
    key = device.key("ed25519", seed)
    if in_slot:
        assert device.call("ed25519_store_key", key, 0, seed) == Status.OK
    check(device.protect() if protected else device, "25519", key, seed, CASES[::2])
    assert hash_core.is_clean


def test_each_signature_is_new_and_a_source_that_fails_gives_none(library):
    device = Device(library)
    key, hedge = device.key("ed25519", bytes(32)), library.hedge()

    def sign(hedge):
        options = library.options(Variant.PURE, hedge=hedge)
        return device.output("ed25519_sign", 64, key, b"m", 1, options)

    assert len({sign(hedge), sign(hedge), sign(None)}) == 3
    library.source = lambda size: None
    assert sign(hedge) == Status.NO_RANDOMNESS
    assert library.call("hedge_init", hedge, NULL, NULL) == Status.BAD_ARGUMENT
    assert sign(hedge) == Status.BAD_ARGUMENT


@pytest.mark.parametrize("size", [5, 300])
def test_a_stuck_source_still_ties_the_nonce_to_the_message_and_the_context(library, size):
    device, job, signature = Device(library), library.new("job"), library.new(64)
    key, message = device.key("ed25519", bytes(32)), library.new(bytes(size))
    library.source = bytes
    options = library.options(Variant.CONTEXT, b"bank", library.hedge())
    for changing in (message, Block(library, ref.to_int(options.read()[8:16]), 4)):
        started = device.call("ed25519_sign_start", job, signature, key, message, size, options)
        changing.write(b"!")
        assert (started, library.call("finish", job)) == (Status.OK, Status.MESSAGE_CHANGED)
        assert signature.is_zero()
