"""The folders that `octacurve build` writes for Vivado, checked as far as that is not needed."""

import json
import math
import os
import re
import subprocess

import pytest
from litex_boards.platforms import digilent_arty, digilent_arty_z7, tul_pynq_z2

from octacurve.boards.catalogue import BOARDS
from octacurve.cli.main import run_command
from octacurve.soc.zynq import TOP
from octacurve.tools.toolchain import run_program, run_tool, tool

FIRMWARE = "octacurve-12ns.bin"

# Vivado's commands, which only say that they were called. Any other command is an error.
VIVADO = """
foreach name {read_verilog read_xdc synth_design opt_design place_design phys_opt_design
        route_design report_utilization write_bitstream get_timing_paths
        write_cfgmem set_input_jitter set_property set_false_path create_clock get_ports get_pins
        get_cells set_max_delay} {
    proc $name args "puts \\"$name \\[join \\$args\\]\\"; return \\[lindex \\$args 0\\]"
}
proc report_timing_summary args {
    expr {$::env(FAILING) ne "" ? "Timing constraints are not met." : "All constraints are met."}
}
proc get_clocks args {return fclk0}
proc get_property {name path} {
    expr {$name ne "SLACK" ? "${name}$path" : $path eq $::env(FAILING) ? -0.1 : 0.1}
}
"""

# The labels of the kernel's zynq-7000.dtsi that the overlay needs.
BASE_TREE = """/dts-v1/;
/ { #address-cells = <1>; #size-cells = <1>;
    fpga_full: fpga-region { compatible = "fpga-region"; };
    amba: axi { #address-cells = <1>; #size-cells = <1>; ranges;
        intc: intc { interrupt-controller; #interrupt-cells = <3>; #address-cells = <0>; };
        clkc: clkc { #clock-cells = <1>; };
}; };
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zynq")
    options = ["--board", "arty-z7-10", "--profile", "compact", "--core-mhz", "84"]
    assert run_command(["build", *options, "-o", str(folder)]) == 0
    return folder


def run_tcl(file, failing=""):
    """Return the commands called, and the error if there was one."""
    script = f"{VIVADO}\nif {{[catch {{source {{{file}}}}} error]}} {{puts stderr $error}}\n"
    environment = os.environ | {"FAILING": failing}
    done = subprocess.run(
        [tool("tclsh")], input=script, env=environment, capture_output=True, text=True, check=True
    )
    return done.stdout.splitlines(), done.stderr


def test_the_scripts_sources_elaborate_and_have_all_that_is_constrained(folder):
    steps, error = run_tcl(folder / "vivado.tcl")
    assert (steps[-2], error) == ("write_bitstream -force octacurve.bit", "")
    swapped = "-format BIN -interface SMAPx32 -disablebitswap -loadbit up 0x0 octacurve.bit"
    assert steps[-1] == f"write_cfgmem -force {swapped} -file {FIRMWARE}"
    assert f"synth_design -top {TOP} -part xc7z010clg400-1" in steps
    (read_sources,) = (step for step in steps if step.startswith("read_verilog"))
    (xdc,) = (step.split()[1] for step in steps if step.startswith("read_xdc"))

    script = (
        f"read_verilog -lib +/xilinx/cells_sim.v +/xilinx/cells_xtra.v; {read_sources};"
        f" hierarchy -check -purge_lib -top {TOP}; proc; check -assert; write_json top.json"
    )
    assert run_tool("yosys", "-q", "-p", script, cwd=folder) == ""  # a wrong width is a warning
    top = json.loads((folder / "top.json").read_text())["modules"][TOP]

    steps, error = run_tcl(folder / xdc)
    assert not error
    assert {step.split()[1] for step in steps if step.startswith("get_ports")} == set(top["ports"])
    ((cell, pin, bit),) = re.findall(r"get_pins (\w+)/(\w+)\[(\d)\]", "\n".join(steps))
    clock = top["cells"][cell]["connections"][pin][int(bit)]
    assert top["cells"]["clock_buffer"]["connections"]["I"] == [clock]
    assert any("-name fclk0 -period 12.000" in step for step in steps)
    assert "set_input_jitter fclk0 0.360" in steps

    assert "ASYNC_REG" in (folder / f"{TOP}.v").read_text()

    lines = top["cells"]["ps7"]["connections"]["IRQF2P"]
    assert lines == ["0", *top["cells"]["core"]["connections"]["irq"], *["0"] * 18]


def test_so_do_those_of_an_artix(tmp_path):
    options = ["--board", "arty-a7", "--profile", "compact", "--core-mhz", "143"]
    assert run_command(["build", *options, "-o", str(tmp_path)]) == 0
    steps, error = run_tcl(tmp_path / "vivado.tcl")
    assert (steps[-1], error) == ("write_bitstream -force octacurve.bit", "")
    assert f"synth_design -top soc -part {digilent_arty.Platform().device}" in steps
    assert any(re.fullmatch(r"set_max_delay -datapath_only -from .* 20.000", s) for s in steps)
    assert run_tcl(tmp_path / "vivado.tcl", failing="-setup")[1]

    (read_sources,) = (step for step in steps if step.startswith("read_verilog"))
    script = (
        f"read_verilog -lib +/xilinx/cells_sim.v +/xilinx/cells_xtra.v; {read_sources};"
        " hierarchy -check -purge_lib -top soc; proc; json -o top.json soc"
    )
    run_tool("yosys", "-q", "-p", script, cwd=tmp_path)
    top = json.loads((tmp_path / "top.json").read_text())["modules"]["soc"]
    steps, error = run_tcl(tmp_path / "octacurve.xdc")
    assert not error
    assert {step.split()[1] for step in steps if step.startswith("get_ports")} == set(top["ports"])
    for mark in re.findall(r"(\w+) == TRUE", "\n".join(steps)):
        assert f'{mark} = "true"' in (tmp_path / "soc.v").read_text()
    assert "octa_crossing_" in (tmp_path / "octacurve_core.v").read_text()

    (pll,) = (cell["parameters"] for cell in top["cells"].values() if cell["type"] == "PLLE2_ADV")
    vco_mhz = 100 * int(pll["CLKFBOUT_MULT"], 2) / int(pll["DIVCLK_DIVIDE"], 2)
    assert 800 <= vco_mhz <= 1600  # DS181, for speed grade -1
    assert [vco_mhz / int(pll[f"CLKOUT{n}_DIVIDE"], 2) for n in (0, 1)] == [50, 1000 / 7]


@pytest.mark.parametrize("check", ["-setup", "-hold"])
def test_the_script_names_a_failing_path_and_keeps_the_last_bitstream(folder, check):
    (folder / "octacurve.bit").write_text("good")
    steps, error = run_tcl(folder / "vivado.tcl", failing=check)
    assert f"from STARTPOINT_PIN{check} to ENDPOINT_PIN{check}" in error
    assert not any(step.startswith("write_") for step in steps)
    assert (folder / "octacurve.bit").read_text() == "good"


def test_the_script_stops_at_a_clock_past_a_rating(folder):
    steps, error = run_tcl(folder / "vivado.tcl", failing="pulse width")
    assert "is rated for" in error
    assert not any(step.startswith("write_") for step in steps)


@pytest.mark.parametrize(
    ("name", "platform"),
    [
        ("arty-z7", digilent_arty_z7.Platform("z7-20")),
        ("arty-z7-10", digilent_arty_z7.Platform("z7-10")),
        ("pynq-z2", tul_pynq_z2.Platform()),
    ],
)
def test_the_part_and_the_pin_are_those_of_litex_boards(folder, name, platform):
    platform.request("user_led", 0)
    ((_, (pin,), *_),) = platform.constraint_manager.get_sig_constraints()
    assert f"PACKAGE_PIN {pin} " in (folder / "octacurve.xdc").read_text()
    assert BOARDS[name].part == platform.device


def test_the_overlay_compiles_and_applies(folder, tmp_path):
    (tmp_path / "base.dts").write_text(BASE_TREE)
    run_tool("dtc", "-@", "-o", "base.dtb", "base.dts", cwd=tmp_path)
    assert not run_tool("dtc", "-@", "-o", "core.dtbo", folder / "octacurve.dtso", cwd=tmp_path)
    run_tool("fdtoverlay", "-i", "base.dtb", "-o", "both.dtb", "core.dtbo", cwd=tmp_path)

    def get(name, node="/axi/octacurve"):
        return run_tool("fdtget", "both.dtb", node, name, cwd=tmp_path).split()

    assert get("reg") == [str(0x4000_0000), "4096"]
    assert get("interrupts") == ["0", str(62 - 32), "4"]  # IRQ_F2P[1]: PYNQ's image holds the first
    assert get("firmware-name", "/fpga-region") == [FIRMWARE]
    (rate,) = get("assigned-clock-rates")
    for pll_hz in (20 * 50_000_000, 30 * 33_333_333):  # from either usual crystal
        assert math.ceil(pll_hz / int(rate)) == 12  # as Linux's clk-divider.c chooses


@pytest.mark.full
def test_the_program_is_for_the_cores_curve(tmp_path):
    options = ["--board", "pynq-z2", "--profile", "compact", "--curve", "448"]
    assert run_command(["build", *options, "-o", str(tmp_path)]) == 0
    run_program("make", "-C", tmp_path / "software", f"CC={tool('gcc')}", "CFLAGS=-O0 -Werror")
    assert b"Ed448 signing" in (tmp_path / "software" / "compare").read_bytes()
    assert "compact-448" in (tmp_path / "octacurve.v").read_text()


def test_the_program_builds_from_its_own_folder(folder):
    """For the host. cocotb_tests/bench_zynq.py builds it for the Cortex-A9, and runs it."""
    flags = "CFLAGS=-O0 -Wall -Wextra -Werror"
    run_program("make", "-C", folder / "software", f"CC={tool('gcc')}", flags)
    assert (folder / "software" / "compare").read_bytes().startswith(b"\x7fELF")


@pytest.mark.full
def test_the_hash_options_side_port_is_tied_low(tmp_path):
    options = ["--board", "pynq-z2", "--profile", "compact", "--hash"]
    assert run_command(["build", *options, "-o", str(tmp_path)]) == 0
    script = (
        "read_verilog -lib +/xilinx/cells_sim.v +/xilinx/cells_xtra.v;"
        f" read_verilog octacurve.v {TOP}.v; hierarchy -check -purge_lib -top {TOP};"
        " proc; check -assert; opt_clean; write_json top.json"
    )
    assert run_tool("yosys", "-q", "-p", script, cwd=tmp_path) == ""
    core = json.loads((tmp_path / "top.json").read_text())["modules"][TOP]["cells"]["core"]
    for pin in ("valid", "data", "slot", "signs", "lock"):
        assert set(core["connections"][f"key_{pin}"]) == {"0"}
