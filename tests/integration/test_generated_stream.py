"""A folder with the stream port, and the Amaranth component."""

import pytest
from amaranth.back import rtlil
from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.lib.fifo import SyncFIFO

from octacurve.cli.main import run_command
from octacurve.rtl import OctacurveStream
from octacurve.tools.toolchain import run_tool

pytestmark = pytest.mark.usage


@pytest.mark.parametrize(
    ("options", "quick", "answers"),
    [
        ("--engines 2", True, 2),
        pytest.param("--engines 2 --hash --family asic", False, 7, marks=pytest.mark.full),
        pytest.param("--profile compact --curve mote159", False, 3, marks=pytest.mark.full),
    ],
)
def test_the_bench_passes_in_four_states(tmp_path, options, quick, answers):
    arguments = ["generate", "--bus", "axi4-stream", *options.split(), "-o", str(tmp_path)]
    assert run_command(arguments) == 0
    assert "SHORT_PACKET" in (tmp_path / "octacurve_packets.md").read_text()
    assert not list(tmp_path.glob("*.svd"))
    run_tool("iverilog", "-g2001", "-o", "bench", "octacurve_tb.v", "octacurve.v", cwd=tmp_path)
    printed = run_tool("vvp", "bench", *["+quick"] * quick, cwd=tmp_path)
    assert (printed.count(": right"), "PASS" in printed) == (answers, True)


def test_the_components_streams_join_amaranths_own():
    m, core = Module(), OctacurveStream("compact", commands="exchange")
    m.submodules += [core, fifo := SyncFIFO(width=len(core.answers.payload.as_value()), depth=4)]
    wiring.connect(m, core.answers, fifo.w_stream)
    wiring.connect(m, fifo.r_stream, core.requests)
    assert "scanner" in rtlil.convert(m, ports=[fifo.level])
