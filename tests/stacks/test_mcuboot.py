"""Images from the real imgtool, through the calls that MCUboot makes."""

import random
import struct
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from stacks import ADAPTORS, AILMENTS, beside_core, link

from octacurve import PrivateKey
from octacurve.sim.reference import ed25519_public
from octacurve.tools.toolchain import run_program

pytestmark = pytest.mark.stacks

PROGRAM = random.Random(1).randbytes(9008)
HEADER_BYTES = 32
DIGEST, SIGNATURE, WRAPPED_KEY = 0x12, 0x24, 0x33


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mcuboot")
    link(folder, "mcuboot_cases.c", ADAPTORS / "octacurve_mcuboot.c")
    (folder / "app.bin").write_bytes(PROGRAM)
    layout = f"-v 1.2 -H {HEADER_BYTES} --pad-header -S 65536"
    for line in (
        "keygen -t ed25519 -k vendor.pem",
        "keygen -t x25519 -k device.pem",
        f"sign -k vendor.pem -E device.pem --sha 512 {layout} app.bin signed.bin",
    ):
        run_program(Path(sys.executable).with_name("imgtool"), *line.split(), cwd=folder)
    return folder


def parts_of(folder):
    image, tags = (folder / "signed.bin").read_bytes(), {}
    at = HEADER_BYTES + len(PROGRAM) + 4
    while at < len(image):
        tag, size = struct.unpack_from("<HH", image, at)
        tags[tag], at = image[at + 4 : at + 4 + size], at + 4 + size
    return image[:HEADER_BYTES], image[HEADER_BYTES:][: len(PROGRAM)], tags


def boot(folder, program=PROGRAM, health="sound"):
    header, _, tags = parts_of(folder)
    vendor, device = (PrivateKey.load(folder / name).raw for name in ("vendor.pem", "device.pem"))
    keys = ed25519_public(vendor) + tags[SIGNATURE] + device + tags[WRAPPED_KEY][:32]
    (folder / "image").write_bytes(keys + header + program)
    digest, *numbers, shared = beside_core(["./program", health], cwd=folder).split()
    return bytes.fromhex(digest), *map(int, numbers), bytes.fromhex(shared)


def decrypted(key, text):
    return Cipher(algorithms.AES(key), modes.CTR(bytes(16))).decryptor().update(text)


def test_an_encrypted_image_is_unwrapped_hashed_and_verified(folder):
    _, body, tags = parts_of(folder)
    digest, hash_commands, is_valid, is_agreed, shared = boot(folder)
    assert (digest, hash_commands > 0, is_valid, is_agreed) == (tags[DIGEST], True, 1, 1)
    wrapping = HKDF(hashes.SHA256(), 48, None, b"MCUBoot_ECIES_v1").derive(shared)[:16]
    assert decrypted(decrypted(wrapping, tags[WRAPPED_KEY][64:]), body) == PROGRAM


def test_a_changed_image_is_refused(folder):
    assert boot(folder, PROGRAM[:-1] + b"!")[2] == 0


@pytest.mark.parametrize("ailment", AILMENTS)
def test_an_ailing_core_boots_nothing(folder, ailment):
    assert boot(folder, health=ailment)[2:] == (0, 0, bytes(32))
