"""The folder of `octacurve generate`, under the tools that its users have."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from cmsis_svd import SVDParser

from octacurve.cli.main import run_command
from octacurve.errors import ToolError
from octacurve.spec.build import BUSES, Build
from octacurve.tools.toolchain import run_program, run_tool, tool

PROGRAMS = Path(sys.executable).parent
# One of each bus, which between them have each profile and each clocking.
CORES = {
    "octacurve": ["--base-address", "0x80001000"],
    "twin": ["--name", "twin", "--bus", "axi4-lite", "--profile", "compact", "--core-clock"],
    "small_one": ["--name", "small_one", "--bus", "apb", "--profile", "compact"],
    "for_arm": ["--name", "for_arm", "--bus", "ahb-lite", "--profile", "compact"],
    "for_intel": ["--name", "for_intel", "--bus", "avalon", "--profile", "compact"],
}
assert len(CORES) == len(BUSES)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    for options in CORES.values():
        assert run_command(["generate", *options, "-o", str(folder)]) == 0
    return folder


def without_initial_values(verilog):
    """The ROMs keep their contents. So does the `$auto` bit that wakes each `always @*`."""
    verilog, registers = re.subn(r"(?m)^  initial \S+ += .*;\n", "", verilog)
    ram = r"  initial begin\n(?! *(rom|constants)\[)(.*\n)*?  end\n"
    verilog, rams = re.subn(ram, "", verilog)
    assert (registers > 300, rams > 10, verilog.count("initial begin")) == (True, True, 2)
    return verilog


def run_icarus(folder, tmp_path, name, edit, *plusargs):
    (tmp_path / "core.v").write_text(edit((folder / f"{name}.v").read_text()))
    run_tool("iverilog", "-g2001", "-o", "bench", folder / f"{name}_tb.v", "core.v", cwd=tmp_path)
    return run_tool("vvp", "bench", *plusargs, cwd=tmp_path)


@pytest.mark.usage
@pytest.mark.parametrize("vectors", [1, pytest.param(4, marks=pytest.mark.full)])
@pytest.mark.parametrize("name", CORES)
def test_in_four_states_the_bench_passes_from_an_unknown_state(folder, tmp_path, name, vectors):
    quick = ["+quick"] * (vectors == 1)
    report = run_icarus(folder, tmp_path, name, without_initial_values, *quick)
    assert (report.count(": right"), report.count("PASS")) == (vectors, 1)


@pytest.mark.usage
@pytest.mark.parametrize(
    "name", ["twin", *(pytest.param(n, marks=pytest.mark.full) for n in CORES if n != "twin")]
)
def test_the_bench_passes_from_random_states(folder, tmp_path, name):
    """An `if` on x takes one branch only, so four states alone would prove too little."""
    (tmp_path / "core.v").write_text(without_initial_values((folder / f"{name}.v").read_text()))
    sources = ["--top-module", f"{name}_tb", "core.v", folder / f"{name}_tb.v"]
    run_tool("verilator", "--binary", *sources, cwd=tmp_path)
    bench = [tmp_path / "obj_dir" / f"V{name}_tb", "+verilator+rand+reset+2"]
    assert run_program(*bench).count(": right") == 4
    for seed in range(1, 25):
        assert "PASS" in run_program(*bench, "+quick", f"+verilator+seed+{seed}")


@pytest.mark.usage
def test_the_bench_fails_on_a_broken_core(folder, tmp_path):
    def spoil_the_operands(verilog):
        return verilog.replace("write_data(wb_dat_i)", "write_data(wb_dat_i & 32'h7fffffff)")

    with pytest.raises(ToolError, match="FAIL: a word of the result"):
        run_icarus(folder, tmp_path, "octacurve", spoil_the_operands, "+quick")


@pytest.mark.usage
def test_the_cores_compile_together_through_their_templates(folder, tmp_path):
    instances = "".join((folder / f"{name}.veo").read_text() for name in CORES)
    (tmp_path / "top.v").write_text(f"`timescale 1ns / 1ps\nmodule top;\n{instances}endmodule\n")
    sources = [*(str(folder / f"{name}.v") for name in CORES), "top.v"]
    run_tool("verilator", "--lint-only", "--top-module", "top", *sources, cwd=tmp_path)
    assert run_tool("iverilog", "-g2001", "-s", "top", *sources, cwd=tmp_path) == ""
    script = "hierarchy -check -top top"
    assert run_tool("yosys", "-q", "-p", script, *sources, cwd=tmp_path) == ""


def declared_ports(folder, name):
    top = (folder / f"{name}.v").read_text().split("endmodule")[0]
    declarations = re.findall(r"(in|out)put (?:\[(\d+):0\] )?(\w+);", top)
    return {port: (way, high) for way, high, port in declarations}


@pytest.mark.parametrize("name", CORES)
def test_the_vhdl_component_has_the_modules_ports(folder, name):
    pattern = r"(\w+) : (in|out) std_logic(?:_vector\((\d+) downto 0\))?"
    component = re.findall(pattern, (folder / f"{name}.vho").read_text())
    assert {port: (way, high) for port, way, high in component} == declared_ports(folder, name)


def run_constraints(file, tmp_path, ports):
    """No tool here reads them, so they run as Tcl. Return the clocks, and the bounds on delays."""
    (tmp_path / "check.tcl").write_text(f"""
        foreach port {{{" ".join(ports)}}} {{ set ports($port) $port }}
        proc get_ports {{port}} {{ set ::ports($port) }}
        proc get_cells {{args}} {{ return cells }}
        proc create_clock {{_ clock _ period port}} {{ puts $port }}
        proc set_max_delay {{args}} {{ puts [lrange $args end-2 end] }}
        proc set_false_path {{args}} {{ if {{$args ne "-hold -from cells"}} {{ error $args }} }}
        source {file}
    """)
    return run_tool("tclsh", tmp_path / "check.tcl").splitlines()


@pytest.mark.parametrize("suffix", ["sdc", "xdc"])
@pytest.mark.parametrize("name", CORES)
def test_the_constraints_time_every_clock_and_crossing(folder, tmp_path, name, suffix):
    ports = declared_ports(folder, name)
    clocks = [port for port in ("clk", "core_clk") if port in ports]
    bounds = ["-from cells 10.000"] * (len(clocks) - 1)
    assert run_constraints(folder / f"{name}.{suffix}", tmp_path, ports) == clocks + bounds
    assert re.findall(r'FREQUENCY PORT "(\w+)"', (folder / f"{name}.lpf").read_text()) == clocks


@pytest.mark.parametrize("suffix", ["sdc", "xdc"])
def test_the_constraints_for_a_larger_design_name_no_port_and_no_clock(folder, tmp_path, suffix):
    (file,) = folder.glob(f"*_crossing.{suffix}")
    assert run_constraints(file, tmp_path, ports=[]) == ["-from cells 10.000"]


def test_the_svd_is_valid_and_has_the_map(folder):
    parser = SVDParser.for_xml_file(folder / "octacurve.svd")
    [peripheral] = parser.get_device(xml_validation=True).get_peripherals()
    registers = {register.name: register for register in peripheral.get_registers()}
    assert peripheral.base_address == 0x80001000
    assert sorted(register.address_offset for register in registers.values()) == sorted(
        register.offset + 4 * n for register in Build().registers for n in range(register.words)
    )
    assert registers["SCALAR[7]"].access.value == "write-only"
    outcome = registers["STATUS"].get_fields()[-1]
    assert (outcome.name, outcome.bit_offset, outcome.bit_width) == ("OUTCOME", 8, 4)
    assert outcome.enumerated_values[0].enumerated_values[3].name == "BAD_SIGNATURE"


def test_the_exchange_is_also_named_x25519(folder):
    [peripheral] = SVDParser.for_xml_file(folder / "octacurve.svd").get_device().get_peripherals()
    [command] = (each for each in peripheral.get_registers() if each.name == "COMMAND")
    codes = command.get_fields()[0].enumerated_values[0].enumerated_values
    assert {(code.name, code.value) for code in codes} >= {("X25519", 1), ("PROTECTED_X25519", 6)}
    macros = run_tool("gcc", "-E", "-dM", folder / "driver/include/octacurve_registers.h")
    assert "OCTA_COMMAND_CODE_X25519 OCTA_COMMAND_CODE_EXCHANGE" in macros
    assert "OCTA_COMMAND_CODE_PROTECTED_X25519 OCTA_COMMAND_CODE_PROTECTED_EXCHANGE" in macros


def test_the_drivers_objects_can_share_a_folder(folder):
    names = [source.name for source in (folder / "driver").rglob("*.c")]
    assert len(set(names)) == len(names) > 0


@pytest.mark.usage
@pytest.mark.parametrize(
    ("target", "options", "sign"), [("sim", ["--quick"], "PASS"), ("lint", [], "--lint-only")]
)
def test_fusesoc_runs_its_targets(folder, tmp_path, monkeypatch, target, options, sign):
    path = [tool("iverilog").parent, tool("verilator").parent, os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, path)))
    for variable in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    command = ["--cores-root", folder, "run", "--target", target, "octacurve:ip:octacurve"]
    report = run_program(PROGRAMS / "fusesoc", *command, *options, cwd=tmp_path)
    assert sign in report + "".join(file.read_text() for file in tmp_path.rglob("*.vc"))


def test_the_output_repeats_and_names_no_path(folder, tmp_path):
    environment = os.environ | {"PYTHONHASHSEED": "7", "LC_ALL": "C", "TZ": "Asia/Tokyo"}
    environment["PATH"] = f"{tool('yosys').parent}{os.pathsep}{os.environ['PATH']}"
    command = [PROGRAMS / "octacurve", "generate", *CORES["twin"], "-o", "elsewhere"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    again = tmp_path / "elsewhere"
    files = [file.relative_to(again) for file in again.rglob("*") if file.is_file()]
    assert {"twin.v", "driver/include/octacurve.h", "twin_registers.md"} <= set(map(str, files))
    for file in files:
        text = (again / file).read_text()
        assert text == (folder / file).read_text()
        assert not re.search(r"(^|[\s\"'(=])/(?!dev/)\w+/\w+", text), file
    run_program("sha256sum", "--check", "twin.sha256", cwd=again)
