"""libsodium's own calls reach the core, however it is linked."""

import pytest
from nacl import bindings as sodium
from stacks import ADAPTORS, AILMENTS, beside_core, debian_library, link, shared

from octacurve.tools.toolsets import STACKS

pytestmark = pytest.mark.stacks

LIBRARIES = {
    "Debian's, static": lambda: [debian_library("libsodium.a")],
    "Debian's, shared": lambda: shared(debian_library("libsodium.so")),
    "conda-forge's, shared": lambda: shared(STACKS.prefix / "lib" / "libsodium.so"),
}


@pytest.fixture(scope="module", params=LIBRARIES)
def program(request, tmp_path_factory):
    others = "-fvisibility=hidden", ADAPTORS / "octacurve_sodium.c", *LIBRARIES[request.param]()
    return link(tmp_path_factory.mktemp("sodium"), "sodium_cases.c", *others)


def test_every_call_is_counted_on_the_core_and_has_libsodiums_answer(program):
    lines = [line.split() for line in beside_core([program, "answers"]).splitlines()]
    pattern = bytes.fromhex(lines[0][1] + lines[1][1])
    shown = {name: bytes.fromhex(text) for name, text in lines[2:]}
    seed, message, nonce = pattern[:32], pattern[32:132], pattern[200:224]
    peer, _ = sodium.crypto_box_seed_keypair(message[:32])
    public, secret = sodium.crypto_sign_seed_keypair(seed)
    parts = sodium.crypto_sign_ed25519ph_state()
    sodium.crypto_sign_ed25519ph_update(parts, pattern)

    ours = sodium.crypto_scalarmult_base(seed)
    assert sodium.crypto_box_seal_open(shown.pop("sealed"), ours, seed) == message
    assert shown == {
        "shared": sodium.crypto_scalarmult(seed, peer),
        "box": sodium.crypto_box(message, nonce, peer, seed),
        "signed": sodium.crypto_sign(message, secret),
        "converted": sodium.crypto_sign_ed25519_pk_to_curve25519(public)
        + sodium.crypto_sign_ed25519_sk_to_curve25519(secret),
        "parts": sodium.crypto_sign_ed25519ph_final_create(parts, secret),
    }


def test_an_ailing_core_fails_them(program):
    for ailment in AILMENTS:
        assert beside_core([program, ailment]) == ""
