"""Runs the benches of each bus, and that of the Zynq's top module."""

import sys
from pathlib import Path

import pytest
import zynq_processor
from builds import POOL, builds
from simulator import build_model, core_model, run_bench

from octacurve.cli.main import run_command
from octacurve.rtl.commands.compiler import compile_commands
from octacurve.spec.build import BUSES, PLAIN_BUILDS
from octacurve.spec.commands import Command
from octacurve.tools.toolchain import run_program

PROFILE = PLAIN_BUILDS["compact"]


@pytest.mark.parametrize("build", builds(["compact", "turbo"], quick=["compact"]))
@pytest.mark.parametrize("bus", BUSES)
def test_bus(tmp_path, bus, build):
    run_bench(core_model(build, bus), "bench_bus", tmp_path, build_label=build.label, bus=bus)


@pytest.mark.full
@pytest.mark.parametrize("bus", BUSES)
def test_bus_with_a_late_result(tmp_path, bus):
    run_bench(core_model(PROFILE.but(family="ice40"), bus), "bench_bus", tmp_path, bus=bus)


@pytest.mark.parametrize("family", ["generic", pytest.param("ice40", marks=pytest.mark.full)])
def test_axi4_lite_channels(tmp_path, family):
    run_bench(core_model(PROFILE.but(family=family), "axi4-lite"), "bench_axi4lite", tmp_path)


@pytest.mark.parametrize("rounds", [2, pytest.param(40, marks=pytest.mark.full)])
def test_stream(tmp_path, rounds):
    run_bench(core_model(POOL, POOL.bus), "bench_stream", tmp_path, rounds=rounds)


@pytest.mark.full
def test_zynq(tmp_path):
    """Everything under test is what `octacurve build` wrote."""
    arguments = [
        "build",
        "--board",
        "pynq-z2",
        "--profile",
        PROFILE.profile.name,
        "-o",
        str(tmp_path),
    ]
    assert run_command(arguments) == 0
    compiler = f"{sys.executable} -m ziglang cc -target thumb-linux-musleabihf -mcpu=cortex_a9"
    run_program("make", "-C", tmp_path / "software", f"CC={compiler}")

    verilog = "".join(map(Path.read_text, sorted(tmp_path.glob("*.v")))) + zynq_processor.stand_in()
    run_bench(
        build_model(zynq_processor.TOP, lambda: verilog, [verilog]),
        "bench_zynq",
        tmp_path,
        program=tmp_path / "software" / "compare",
        x25519_cycles=compile_commands(PROFILE).cycles(Command.EXCHANGE),
    )
