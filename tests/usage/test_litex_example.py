"""examples/litex: its firmware runs on its SoC, and takes the interrupt."""

import re
import shlex
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from example_folder import ExampleFolder

from octacurve.tools.toolchain import tool

pytestmark = pytest.mark.usage

NINE = (9).to_bytes(32, "little")
# The peer's key is the base point, so the shared secret is the public key.
SHARED = X25519PrivateKey.from_private_bytes(NINE).public_key().public_bytes_raw()


def make_with_clang(*arguments):
    settings = {
        "CC": f"{tool('clang')} --target=riscv32-unknown-elf -fuse-ld=lld -Qunused-arguments",
        "CPUFLAGS": "-march=rv32im_zicsr -mabi=ilp32",
        "AR": tool("llvm-ar"),
        "OBJCOPY": tool("llvm-objcopy"),
        "LIBS": "libc",
    }
    return shlex.join(["make", *arguments, *(f"{name}={to}" for name, to in settings.items())])


def assert_exchange_ended_by_interrupt(output):
    assert int(re.search(r"Other work: (\d+) turns\n", output)[1]) > 1000
    assert f"Interrupts: 1\nShared secret: {SHARED.hex()}\nDone\n" in output


@pytest.fixture
def example(tmp_path):
    return ExampleFolder("litex", tmp_path, ["verilator"])


def test_firmware_takes_the_interrupt(example):
    libraries = str(Path(__file__).with_name("litex_libraries.mk"))
    example.run("python soc.py --no-compile-software")
    example.run(make_with_clang("-C", "build/software/libc", "-f", libraries))
    example.run(make_with_clang("-C", "firmware"))
    assert_exchange_ended_by_interrupt(example.run("make -C simulation"))


def test_dma_feeds_two_engines(example):
    libraries = str(Path(__file__).with_name("litex_libraries.mk"))
    example.run("python stream_soc.py --no-compile-software")
    example.run(make_with_clang("-C", "build/software/libc", "-f", libraries))
    example.run(make_with_clang("-C", "firmware", "PROGRAM=stream"))
    lines = re.findall(r"Job (\d): outcome (\d+), (\w+)", example.run("make -C simulation"))
    keys = (X25519PrivateKey.from_private_bytes(bytes([9, n]) + bytes(30)) for n in range(3))
    shared = [
        (str(n), "0", key.public_key().public_bytes_raw().hex()) for n, key in enumerate(keys)
    ]
    assert sorted(lines) == [*shared, ("3", "16", "00" * 32)]


@pytest.mark.full
def test_readme_with_litexs_own_software_build(example):
    """Then with the interrupt off, which shows that nothing else ends the firmware's wait."""
    _install, commands, *_ = example.readme_blocks("sh")
    assert_exchange_ended_by_interrupt(example.run(commands))

    main = example.path / "firmware/main.c"
    main.write_text(main.read_text().replace(".interrupt = true", ".interrupt = false"))
    silent = example.attempt("make -C firmware && make -C simulation")
    assert silent.returncode != 0
    assert "fell silent" in silent.stdout
    assert "Interrupts" not in silent.stdout
