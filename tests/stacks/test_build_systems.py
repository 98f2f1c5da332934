"""A generated folder under Cargo, CMake and Zephyr's device-tree library."""

import shutil
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from example_folder import EXAMPLES
from stacks import ADAPTORS, HERE, beside_core, includes, system

from octacurve.cli.main import run_command
from octacurve.tools.toolchain import run_program
from scripts.lint_c import WARNINGS, needs_a_stack, sources

pytestmark = pytest.mark.stacks


@pytest.fixture
def generated(tmp_path):
    assert run_command(["generate", "--hash", "-o", str(tmp_path / "octacurve")]) == 0
    return tmp_path / "octacurve"


def test_the_crate_passes_its_tests_clippy_and_rustfmt(generated):
    crate, cargo = generated / "driver" / "rust", system("cargo")
    package = tomllib.loads((crate / "Cargo.toml").read_text())["package"]
    assert package["version"] == version("octacurve")
    (crate / "tests").mkdir()
    shutil.copy(HERE / "crate.rs", crate / "tests")
    run_program(cargo, "fmt", "--check", cwd=crate)
    everything = "--all-targets", "--all-features"
    run_program(cargo, "clippy", *everything, "--", "-Dwarnings", cwd=crate)
    assert "7 passed" in beside_core([cargo, "test", "--all-features"], cwd=crate)
    example = run_program(cargo, "run", "--all-features", "--example=exchange", cwd=crate)
    assert example.endswith("Alice and Bob share a secret.\n")


def test_cmake_builds_the_example_and_every_part(generated):
    folder, cmake = generated.parent, system("cmake")
    shutil.copytree(EXAMPLES / "crypto-library", folder, dirs_exist_ok=True)
    parts = "448 mote wolfssl psa mcuboot wireguard simulator"
    with (folder / "CMakeLists.txt").open("a") as script:
        print("add_library(all_parts OBJECT device.c)", file=script)
        for part in parts.split():
            print(f"target_link_libraries(all_parts PRIVATE octacurve::{part})", file=script)
    stacks = " ".join(flag for flag in includes() if flag.startswith("-isystem"))
    run_program(cmake, "-B", "build", f"-DCMAKE_C_FLAGS={stacks}", cwd=folder)
    run_program(cmake, "--build", "build", cwd=folder)
    assert run_program(folder / "build" / "exchange").endswith("share a secret.\n")
    compiled = {file.name for file in (folder / "build").rglob("*.o")}
    assert {f"{source.name}.o" for source in ADAPTORS.rglob("*.c")} <= compiled


def test_the_node_suits_its_binding(generated):
    from devicetree import edtlib  # noqa: PLC0415 - `make test` collects this file without it

    (generated / "board.dts").write_text("""
        /dts-v1/;
        / { #address-cells = <1>; #size-cells = <1>; /include/ "octacurve.dtsi" };
    """)
    bindings = [str(generated / "driver" / "dts" / "bindings")]
    node = edtlib.EDT(str(generated / "board.dts"), bindings).label2node["octacurve"]
    assert node.matching_compat == "octacurve,octacurve"
    assert [region.size for region in node.regs] == [2048]


def test_clang_tidy_passes_what_needs_a_stacks_headers():
    files = list(filter(needs_a_stack, sources()))
    assert len(files) > 4
    tidy = Path(sys.executable).with_name("clang-tidy")
    flags = "-std=gnu99", "-DOCTA_WOLFSSL_ID=1", *WARNINGS, *includes()
    run_program(tidy, "--quiet", *files, "--", *flags)
