"""What the adaptors compile to: what they link, and what they leave on the stack."""

import subprocess

import pytest
from c_library import NULL, WARNINGS, Device
from host_adaptors import FOLDER, SOURCES, Adaptors
from nacl import bindings as sodium

from octacurve.firmware.generate.library import library_sources
from octacurve.sim.cpu.cross_compile import Compilation, library_includes
from octacurve.tools.toolchain import run_program, run_tool


def flags():
    return [*WARNINGS, *(f"-I{folder}" for folder in (*library_includes(), FOLDER))]


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_each_stands_alone_and_has_no_variables(tmp_path, source):
    compiled = tmp_path / "adaptor.o"
    options = ["-std=c99", "-Os", *flags(), "-c", source, "-o", compiled]
    run_tool("gcc", *options)
    run_program(*Compilation("vexriscv").command, "-ffreestanding", *options)
    symbols = [line.split()[-2:] for line in run_tool("llvm-nm", compiled).splitlines()]
    needed = {name for kind, name in symbols if kind == "U" and not name.startswith("octa_")}
    assert needed <= {"memcpy", "memset"}
    assert {kind for kind, _ in symbols} <= set("UTtrWw")


def test_cpp_calls_them_and_supplies_the_device(tmp_path):
    source = tmp_path / "program.cpp"
    source.write_text("""
        #include "octacurve_mcuboot.h"
        #include "octacurve_sodium.h"
        #include "octacurve_wireguard.h"
        static int asked;
        octa_device *octa_adaptor_device() { return asked++, nullptr; }
        int main() {
            uint8_t bytes[crypto_sign_BYTES] = {};
            return crypto_sign_detached(bytes, nullptr, bytes, 1, bytes) != -1 ||
                   wireguard_x25519(bytes, bytes, bytes) != -1 ||
                   ED25519_verify(bytes, 1, bytes, bytes) != 0 || asked != 3;
        }
    """)
    sources = [*SOURCES, *library_sources(software=False)]
    library, program = tmp_path / "library.o", tmp_path / "program"
    run_tool("gcc", "-std=c99", *flags(), "-r", *sources, "-o", library)
    run_tool("g++", "-std=c++11", *flags(), source, library, "-o", program)
    subprocess.run([program], check=True)


def test_the_stack_is_left_the_same_whatever_the_secret():
    with Adaptors(("-O2",)) as adaptors:
        adaptors.choose(Device(adaptors).handle)
        secret_key, mismatched, output, public = map(adaptors.new, (64, 64, 64, 32))
        peer = adaptors.new(sodium.crypto_scalarmult_base(bytes(32)))
        calls = [
            ("crypto_scalarmult", output, secret_key, peer),
            ("crypto_scalarmult_base", output, secret_key),
            ("crypto_sign_seed_keypair", public, output, secret_key),
            ("crypto_sign_detached", output, NULL, peer, 32, secret_key),
            ("crypto_sign_detached", output, NULL, peer, 32, mismatched),
            ("octa_wireguard_x25519", output, secret_key, peer),
        ]

        def residues(seed):
            secret_key.write(sodium.crypto_sign_seed_keypair(seed)[1])
            mismatched.write(seed + bytes(32))
            return [adaptors.stack_after(*call) for call in calls]

        first, second = residues(b"\x35" * 32), residues(b"\xca" * 32)
    assert [call[0] for call, a, b in zip(calls, first, second, strict=True) if a != b] == []
    assert all(map(any, first))
