"""What the library links."""

import re
import subprocess
from graphlib import TopologicalSorter

import pytest
from c_library import NULL, WARNINGS, Device, Status, include_flags
from emulated import EmulatedLibrary

from octacurve.firmware.generate.library import library_flags, library_sources
from octacurve.sim import reference as ref
from octacurve.sim.cpu.cross_compile import (
    FLAT_SCRIPT,
    MEMORY_FUNCTIONS,
    Compilation,
    compile_application,
    compile_library,
    link,
)
from octacurve.tools.toolchain import run_tool

RV32 = ("--target=riscv32-unknown-elf", "-march=rv32im", "-ffreestanding", "-nostdlib")


@pytest.mark.parametrize("software", [False, True])
def test_it_needs_only_memcpy_and_memset_and_has_no_variables(tmp_path, software):
    sources = library_sources(software=software)
    flags = [*RV32, "-std=c99", "-Os", *WARNINGS, *include_flags(tmp_path)]
    run_tool("clang", *flags, "-fuse-ld=lld", "-r", *sources, "-o", tmp_path / "library.o")
    symbols = [
        line.split()[-2:] for line in run_tool("llvm-nm", tmp_path / "library.o").split("\n")
    ]
    kinds = {name: kind for kind, name in filter(None, symbols)}
    assert {name for name, kind in kinds.items() if kind == "U"} <= {"memcpy", "memset"}
    assert set(kinds.values()) <= set("UTtRr")
    assert ("octa_fe_multiply" in kinds) == software


def test_no_files_call_each_other_in_a_circle():
    objects, owners, needs = compile_library(Compilation("cortex-m4")), {}, {}
    for file in objects:
        symbols = [line.split()[-2:] for line in run_tool("llvm-nm", "-g", file).splitlines()]
        owners |= {name: file for kind, name in symbols if kind != "U"}
        needs[file] = {name for kind, name in symbols if kind == "U"} - {"memcpy", "memset"}
    assert len(objects) == len(library_sources())
    TopologicalSorter({file: map(owners.get, names) for file, names in needs.items()}).prepare()


def test_the_linker_drops_the_software_path_and_protection_unless_they_are_asked_for():
    compilation = Compilation("cortex-m4")
    objects = [*compile_library(compilation), *compile_application(compilation, [MEMORY_FUNCTIONS])]
    parts = {
        "field": ["octa_fe_"],
        "protection": ["octa_draw_random", "octa_run_randomised"],
        "driver": ["octa_core_wipe", "octa_hold_"],
        "slots": ["octa_core_slots"],
    }

    def linked(init, *more):
        calls = ("x25519", "ed25519_sign", "is_accelerated", *more)
        roots = [f"-Wl,--entry=octa_{init}", *(f"-Wl,-u,octa_{call}" for call in calls)]
        symbols = run_tool("llvm-nm", link(compilation, objects, FLAT_SCRIPT, roots).elf)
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
    "25519": "octa_curve_25519|sha512",
    "25519 software": "T octa_fe_",
    "448": "curve_x448|keccak|scalar448",
    "448 software": "software_448|t octa_fe_multiply",
    "mote": "octa_mote$",
    "mote software": "software_mote|mote_multiply",
}


def linked_parts(objects, init, calls):
    roots = [f"-Wl,--entry=octa_{init}", *(f"-Wl,-u,octa_{call}" for call in (*calls, "protect"))]
    symbols = run_tool("llvm-nm", link(Compilation("cortex-m4"), objects, FLAT_SCRIPT, roots).elf)
    return {part for part, names in CURVE_PARTS.items() if re.search(f"(?m){names}", symbols)}


@pytest.mark.parametrize("curve", CALLS)
def test_a_program_links_only_the_curves_that_it_calls(curve):
    compilation = Compilation("cortex-m4")
    objects = [*compile_library(compilation), *compile_application(compilation, [MEMORY_FUNCTIONS])]
    linked = linked_parts(objects, "init_with_fallback", CALLS[curve])
    assert linked == {curve, f"{curve} software", "25519 software"}


@pytest.mark.full
def test_the_macros_leave_out_the_software_of_each_curve():
    macros = [f"-DOCTA_NO_SOFTWARE_{curve.upper()}" for curve in CALLS]
    sources = [*library_sources(), MEMORY_FUNCTIONS]
    objects = compile_application(Compilation("cortex-m4"), sources, macros)
    assert linked_parts(objects, "init_with_fallback", sum(CALLS.values(), ())) == set(CALLS)


@pytest.mark.full
def test_a_macro_leaves_out_the_hash_option(hash_core):
    flags = library_flags(with_hash=False)
    library = EmulatedLibrary("cortex-m4", {}, tuple(flags))
    device = Device(library, hash_core)
    signature = device.output("ed25519_sign", 64, device.key("ed25519", bytes(32)), NULL, 0, NULL)
    assert signature == ref.ed25519_sign(bytes(32), b"")
    assert hash_core.take_commands() == "BASE_MULTIPLY CONFIRM BASE_MULTIPLY CONFIRM"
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
    run_tool("gcc", "-std=c99", "-O2", *flags, "-r", *library_sources(), "-o", library)
    run_tool("g++", "-std=c++11", *flags, program, library, "-o", tmp_path / "program")
    subprocess.run([tmp_path / "program"], check=True)
