"""The crypto callback under Debian's wolfSSL, and the example that speaks TLS through it."""

import pytest
from example_folder import ExampleFolder
from stacks import ADAPTORS, AILMENTS, beside_core, debian, debian_library, link

from octacurve.spec.build import PLAIN_BUILDS

pytestmark = pytest.mark.stacks


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    others = ADAPTORS / "wolfssl/octacurve_wolfssl.c", debian_library("libwolfssl.a")
    return link(tmp_path_factory.mktemp("wolfssl"), "wolfssl_cases.c", *others)


@pytest.mark.parametrize("case", ["curves", "slots", "sha", *AILMENTS])
def test_on_a_core_with_the_hash_option(program, case):
    assert beside_core([program, case]) == ""


@pytest.mark.parametrize("case", ["curves", "sha"])
def test_on_a_core_without_it(program, case):
    assert beside_core([program, case], PLAIN_BUILDS["fast"]) == ""


def test_the_identity_example_lives_its_life_and_refuses_a_changed_image(tmp_path):
    example = ExampleFolder("identity", tmp_path, ["openssl"])
    (commands,), (printed,) = example.readme_blocks("sh"), example.readme_blocks("text")
    found = f"CPATH={debian() / 'include'} LIBRARY_PATH={debian_library('libwolfssl.a').parent}"
    assert example.run(f"export {found}; {commands}").endswith(printed)
    log = (example.path / "build" / "cloud.log").read_text()
    assert log.count("Peer certificate: CN=device") == log.count("TLSv1.3") == 2
    assert log.count("Peer Temp Key: X25519") == log.count("Signature type: ed25519") == 2

    refused = example.attempt("cp build/app.sig build/app; make -s -o build/app.sig")
    assert refused.returncode != 0
    assert refused.stdout.endswith("boot: refused: the signature is not valid\n")
