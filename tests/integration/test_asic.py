"""`--family asic`: nothing has an initial value, and every RAM can be swapped for a macro."""

import re

import pytest

from octacurve.cli.main import run_command
from octacurve.tools.toolchain import run_program, run_tool

full = pytest.mark.full
QUICK = "--profile compact --hash"


def generate(folder, options):
    assert run_command(["generate", "--family", "asic", *options.split(), "-o", str(folder)]) == 0
    return (folder / "octacurve.v").read_text()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("asic")
    generate(folder, QUICK)
    return folder


def run_icarus(folder, *plusargs, options=()):
    sources = ["octacurve_tb.v", "octacurve.v"]
    run_tool("iverilog", "-g2001", "-o", "bench", *options, *sources, cwd=folder)
    return run_tool("vvp", "bench", *plusargs, cwd=folder)


def test_only_the_rams_own_modules_have_arrays_and_nothing_an_initial_value(folder):
    verilog = (folder / "octacurve.v").read_text()
    assert not re.search(r"\binitial\b|\breg\b[^;(]*=", verilog)
    modules = re.findall(r"(?ms)^module (\S+?) ?\((.*?)^endmodule", verilog)
    with_arrays = [name for name, body in modules if re.search(r"reg \[.*\] \S+ +\[", body)]
    assert len(with_arrays) > 4
    assert all(re.match(r"octacurve_(ram|registers)_\d+x\d+", name) for name in with_arrays)


def test_a_macro_takes_a_rams_place(folder, tmp_path):
    """Like a real one, this gives anything for the word that is being written."""
    (tmp_path / "macro.v").write_text("""
        module octacurve_ram_512x32 (input write_clk, read_clk, write_enable, read_enable,
                input [8:0] write_address, read_address, input [31:0] write_data,
                output reg [31:0] read_data);
            reg [31:0] cells [0:511];
            initial $display("macro");
            always @(posedge write_clk) if (write_enable) cells[write_address] <= write_data;
            always @(posedge read_clk) if (read_enable) read_data <=
                write_enable && write_address == read_address ? 32'bx : cells[read_address];
        endmodule""")
    options = ["-DOCTACURVE_RAM_512X32_MACRO", tmp_path / "macro.v"]
    report = run_icarus(folder, "+quick", options=options)
    assert (report.count("macro"), report.count("PASS")) == (2, 1)


@full
@pytest.mark.parametrize(
    ("options", "vectors"),
    [("--profile tiny", 1), ("--profile compact --commands verify", 2), ("--profile fast", 4)],
)
def test_in_four_states_the_bench_passes_from_an_unknown_state(tmp_path, options, vectors):
    generate(tmp_path, options)
    report = run_icarus(tmp_path, *["+quick"] * (vectors == 1))
    assert (report.count(": right"), report.count("PASS")) == (vectors, 1)


@full
def test_the_bench_passes_from_random_states(tmp_path):
    """An `if` on x takes one branch only, so four states alone would prove too little."""
    generate(tmp_path, "--profile tiny")
    sources = ["--top-module", "octacurve_tb", "octacurve.v", "octacurve_tb.v"]
    run_tool("verilator", "--binary", *sources, cwd=tmp_path)
    bench = [tmp_path / "obj_dir" / "Voctacurve_tb", "+verilator+rand+reset+2"]
    assert run_program(*bench).count(": right") == 4
    for seed in range(1, 13):
        assert "PASS" in run_program(*bench, "+quick", f"+verilator+seed+{seed}")
