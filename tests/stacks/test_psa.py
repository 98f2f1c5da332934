"""The PSA driver, with Mbed TLS's headers and software."""

import json
import re
import struct

import pytest
from stacks import ADAPTORS, AILMENTS, beside_core, debian_library, link

from octacurve.spec.build import Build
from octacurve.spec.regmap import Subset
from octacurve.tools.toolsets import STACKS

pytestmark = pytest.mark.stacks

DRIVER = ADAPTORS / "psa"
SEED = bytes((i * i + i // 7) % 256 for i in range(5, 37))  # that of psa_cases.c


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    libraries = STACKS.prefix / "lib" / "libmbedcrypto.a", debian_library("libsodium.a")
    return link(tmp_path_factory.mktemp("psa"), "psa_cases.c", *DRIVER.glob("*.c"), *libraries)


@pytest.mark.parametrize("kind", ["", "opaque "], ids=["transparent", "opaque"])
@pytest.mark.parametrize("case", ["keys", *AILMENTS])
def test_keys(program, kind, case):
    assert beside_core([program, kind + case]) == ""


def test_hashes(program):
    assert beside_core([program, "sha"]) == ""


def test_slots_and_a_built_in_key(program):
    fuses = [f"1 1 {word}" for word in struct.unpack("<8I", SEED)]
    assert beside_core([program, "opaque slots"], side_port=fuses) == ""


def test_what_the_core_lacks_is_not_supported(program):
    assert beside_core([program, "lacks"], Build.named("fast").but(subset=Subset.VERIFY)) == ""


@pytest.mark.parametrize("kind", ["transparent", "opaque"])
def test_the_description_lists_the_entry_points_of_the_header(kind):
    driver = json.loads((DRIVER / f"octacurve_{kind}.json").read_text())
    declared = re.findall(rf"octacurve_{kind}_(\w+)\(", (DRIVER / "octacurve_psa.h").read_text())
    listed = [name for each in driver["capabilities"] for name in each["entry_points"]]
    assert sorted(listed) == sorted(declared)
