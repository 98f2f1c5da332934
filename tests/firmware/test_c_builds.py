"""What the library compiles to: what it links, and what it leaves on the stack."""

import hashlib
import re
import subprocess

import pytest
from c_library import NULL, WARNINGS, Device, Library, Status, include_flags
from emulated import MACHINES, EmulatedLibrary, variants
from fake_core import FakeCore

from octacurve import firmware
from octacurve.rtl.curves import CURVES
from octacurve.sim import reference as ref
from octacurve.sim.cross_compile import (
    FLAT_SCRIPT,
    MEMORY_FUNCTIONS,
    Build,
    compile_application,
    compile_library,
    link,
)
from octacurve.sim.toolchain import run_tool

RV32 = ("--target=riscv32-unknown-elf", "-march=rv32im", "-ffreestanding", "-nostdlib")


@pytest.mark.parametrize("software", [False, True])
def test_it_needs_only_memcpy_and_memset_and_has_no_variables(tmp_path, software):
    sources = firmware.library_sources(software=software)
    flags = [*RV32, "-std=c99", "-Os", *WARNINGS, *include_flags(tmp_path)]
    run_tool("clang", *flags, "-fuse-ld=lld", "-r", *sources, "-o", tmp_path / "library.o")
    symbols = [
        line.split()[-2:] for line in run_tool("llvm-nm", tmp_path / "library.o").split("\n")
    ]
    kinds = {name: kind for kind, name in filter(None, symbols)}
    assert {name for name, kind in kinds.items() if kind == "U"} <= {"memcpy", "memset"}
    assert set(kinds.values()) <= set("UTtRr")
    assert ("octa_fe_multiply" in kinds) == software


def test_the_linker_drops_the_software_path_and_protection_unless_they_are_asked_for():
    build = Build("cortex-m4")
    objects = [*compile_library(build), *compile_application(build, [MEMORY_FUNCTIONS])]
    parts = {
        "field": ["octa_fe_"],
        "protection": ["octa_draw_random", "octa_start_randomised", "nonce_is_the", "deep_stack"],
        "driver": ["octa_core_wipe", "octa_visit_"],
        "slots": ["octa_slot_commands"],
    }

    def linked(init, *more):
        calls = ("x25519", "ed25519_sign", "is_accelerated", *more)
        roots = [f"-Wl,--entry=octa_{init}", *(f"-Wl,-u,octa_{call}" for call in calls)]
        symbols = run_tool("llvm-nm", link(build, objects, FLAT_SCRIPT, roots).elf)
        return {part for part, names in parts.items() if any(name in symbols for name in names)}

    assert linked("init_accelerator") == {"driver"}
    assert linked("init_accelerator", "protect") == {"driver", "protection"}
    assert linked("init_accelerator", "ed25519_open_key") == {"driver", "slots"}
    assert linked("init_with_fallback") == {"driver", "field"}


CALLS = {
    "25519": ("x25519", "ed25519_sign", "ed25519_verify"),
    "448": ("x448", "ed448_sign", "ed448_verify"),
    "mote": ("mote",),
}
CURVE_PARTS = {
    "25519": "octa_scheme_25519|sha512",
    "25519 software": "octa_fe_",
    "448": "scheme_x448|keccak|scalar448",
    "448 software": "software_448|448_fe_",
    "mote": "octa_mote$",
    "mote software": "software_mote|mote_multiply",
}


def linked_parts(objects, init, calls):
    roots = [f"-Wl,--entry=octa_{init}", *(f"-Wl,-u,octa_{call}" for call in (*calls, "protect"))]
    symbols = run_tool("llvm-nm", link(Build("cortex-m4"), objects, FLAT_SCRIPT, roots).elf)
    return {part for part, names in CURVE_PARTS.items() if re.search(f"(?m){names}", symbols)}


@pytest.mark.parametrize("curve", CALLS)
def test_a_program_links_only_the_curves_that_it_calls(curve):
    build = Build("cortex-m4")
    objects = [*compile_library(build), *compile_application(build, [MEMORY_FUNCTIONS])]
    linked = linked_parts(objects, "init_with_fallback", CALLS[curve])
    assert linked == {curve, f"{curve} software", "25519 software"}


@pytest.mark.full
def test_the_macros_leave_out_the_software_of_each_curve():
    macros = [f"-DOCTA_NO_SOFTWARE_{curve.upper()}" for curve in CALLS]
    sources = [*firmware.library_sources(), MEMORY_FUNCTIONS]
    objects = compile_application(Build("cortex-m4"), sources, macros)
    assert linked_parts(objects, "init_with_fallback", sum(CALLS.values(), ())) == set(CALLS)


@pytest.mark.full
def test_a_macro_leaves_out_the_hash_option(hash_core):
    flags = firmware.library_flags(with_hash=False)
    library = EmulatedLibrary("cortex-m4", {}, tuple(flags))
    device = Device(library, hash_core)
    signature = device.output("ed25519_sign", 64, device.key("ed25519", bytes(32)), NULL, 0, NULL)
    assert signature == ref.ed25519_sign(bytes(32), b"")
    assert hash_core.take_commands() == "BASE_MULTIPLY BASE_MULTIPLY"
    assert device.call("lock_slot", 0) == Status.UNSUPPORTED


def test_gcc_compiles_it_and_cpp_calls_it(tmp_path):
    program = tmp_path / "program.cpp"
    program.write_text("""
        #include "octacurve.h"
        int main() {
            octa_config config{};
            octa_device device;
            octa_x25519_key key;
            uint8_t bytes[OCTA_X25519_SIZE] = {};
            return octa_init_software(&device, &config) != OCTA_OK ||
                   octa_x25519_load_key(&device, &key, bytes) != OCTA_OK ||
                   octa_x25519(&device, bytes, &key, bytes) != OCTA_ZERO_RESULT;
        }
    """)
    flags = [*WARNINGS, *include_flags(tmp_path)]
    library = tmp_path / "library.o"
    run_tool("gcc", "-std=c99", "-O2", *flags, "-r", *firmware.library_sources(), "-o", library)
    run_tool("g++", "-std=c++11", *flags, program, library, "-o", tmp_path / "program")
    subprocess.run([tmp_path / "program"], check=True)


def secret_calls(curve, new, secret, long_secret):
    """Return each call of `curve` that takes a secret, with its arguments."""
    output = new(114)
    if curve.startswith("mote"):
        key, peer = new("mote_key"), new(bytes(range(32)))
        return [("mote_load_key", key, CURVES[curve].code, secret), ("mote", output, key, peer)]
    edwards = ref.EDWARDS[curve]
    point, exchange, signing = new(edwards.encode(edwards.base)), f"x{curve}", f"ed{curve}"
    exchange_key, signing_key = new(f"{exchange}_key"), new(f"{signing}_key")
    name, digest = ("sha512", [output]) if curve == "25519" else ("shake256", [output, 114])
    state = new(f"{name}_state")
    return [
        (f"{exchange}_load_key", exchange_key, secret),
        (exchange, output, exchange_key, point),
        (f"{signing}_load_key", signing_key, secret),
        (f"{signing}_sign", output, signing_key, point, 32, NULL),
        *([("ed25519_multiply", output, secret, point)] if curve == "25519" else []),
        (name, *digest, secret, 32),
        (f"{name}_init", state),
        (f"{name}_update", state, long_secret, 200),
        (f"{name}_final", *digest, state),
    ]


def calls_that_leave_a_trace(device, protected, curve="25519"):
    """Name each call whose stack differs, afterwards, between two secrets."""
    library, new = device.library, device.library.new
    secret, long_secret, randomness = new(57), new(200), new(57)
    if protected:
        library.raw("protect_by_counting", device.handle, randomness)
    calls = secret_calls(curve, new, secret, long_secret)

    def residues(byte):
        for block in (secret, long_secret, randomness):
            block.write(byte * block.size)
        stacks = {}
        for name, output, *rest in calls:
            stacks[name] = library.residue(name, device.handle, output, *rest)
            assert any(output.read()[:20]) or name == "shake256_init", f"{name} failed"
        return stacks

    first, second = residues(b"\x35"), residues(b"\xca")
    assert all(map(any, first.values()))
    return [name for name in first if first[name] != second[name]]


EMULATED = variants(*MACHINES, optimisation="-O2", compiler="gcc")
each_protection = pytest.mark.parametrize("protected", [False, True], ids=["plain", "protected"])


@each_protection
@pytest.mark.parametrize("variant", ["-Os", "-O2", *EMULATED])
def test_the_stack_is_left_the_same_whatever_the_secret(variant, protected):
    on_host = isinstance(variant, str)
    with Library((variant,)) if on_host else EmulatedLibrary(*variant) as library:
        assert calls_that_leave_a_trace(Device(library), protected) == []


@each_protection
@pytest.mark.parametrize(
    "variant", [*EMULATED, pytest.param(("cortex-m4", {"optimisation": "-O3"}), id="cortex-m4--O3")]
)
def test_the_driver_leaves_the_stack_the_same_too(variant, core, protected):
    assert calls_that_leave_a_trace(Device(EmulatedLibrary(*variant), core), protected) == []


@pytest.mark.parametrize(
    "variant", variants("cortex-m4", "rv32im", optimisation="-O2", compiler="gcc")
)
def test_nor_does_the_hash_option_leave_a_trace(variant, hash_core):
    device = Device(EmulatedLibrary(*variant), hash_core)
    assert calls_that_leave_a_trace(device, protected=False) == []
    assert "MULTIPLY_ADD" in hash_core.take_commands()


@pytest.mark.parametrize("variant", variants("rv32im", optimisation="-O2", compiler="gcc"))
@pytest.mark.parametrize("scheme", ["x25519", "ed25519"])
def test_a_key_that_goes_to_a_slot_does_not_stay_on_the_stack(variant, hash_core, scheme):
    library = EmulatedLibrary(*variant)
    device, key, secret = Device(library, hash_core), library.new("key"), bytes(range(100, 132))
    stack = library.residue(f"{scheme}_store_key", device.handle, key, 0, secret)
    assert any(stack)
    assert device.call(f"{scheme}_public_key", library.new(32), key) == Status.OK
    secrets = secret + hashlib.sha512(secret).digest()
    assert not any(secrets[at : at + 4] in stack for at in range(0, len(secrets), 4))


@each_protection
@pytest.mark.parametrize("curve", ["448", "mote255"])
@pytest.mark.parametrize(
    "variant", variants("cortex-m4", "rv32im", optimisation="-O2", compiler="gcc")
)
def test_nor_does_the_driver_leave_a_trace_on_another_curve(variant, curve, protected):
    device = Device(EmulatedLibrary(*variant), FakeCore(curve))
    assert calls_that_leave_a_trace(device, protected, curve) == []


@each_protection
@pytest.mark.parametrize("curve", ["448", "mote255"])
@pytest.mark.parametrize("variant", ["-Os", "-O2", *variants(optimisation="-O2", compiler="gcc")])
def test_nor_does_the_software_of_another_curve(variant, curve, protected):
    with Library((variant,)) if isinstance(variant, str) else EmulatedLibrary(*variant) as library:
        assert calls_that_leave_a_trace(Device(library), protected, curve) == []
