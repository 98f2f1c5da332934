"""Each family's mapping of a block RAM, and the model of its primitive, against an inferred RAM."""

import gc
from random import Random

import pytest
from amaranth.hdl import ClockDomain, Fragment, Module, Signal

from octacurve.rtl import Octacurve
from octacurve.rtl.lib.asic_memories import AsicMemories
from octacurve.rtl.lib.family import mapped_for
from octacurve.rtl.lib.ram import PRIMITIVES, block_ram
from octacurve.rtl.verilog import to_verilog
from octacurve.tools.toolchain import run_tool, tool

# Bits, words, and lanes that are written: each width of the primitive, as a RAM and as a ROM
SHAPES = [(33, 256, 1), (32, 64, 4), (32, 1024, 1), (32, 1024, 4), (12, 2048, 1), (32, 512, 1)]
SHAPES += [(64, 300, 0), (35, 1016, 0), (20, 1100, 0)]
each_shape = pytest.mark.parametrize("shape", SHAPES, ids=str)

BENCH = """`timescale 1ns / 1ps
module bench;
    reg clk = 0, reader_clk = 0;
    reg [10:0] read_at = 0, write_at = 1;
    reg [63:0] data = 0;
    reg [3:0] lanes = 0;
    wire [63:0] wanted, got;
    wanted one(.word(wanted), .*);
    got other(.word(got), .*);
    integer n, nonzero = 0;
    initial begin
        for (n = -{depth}; n < 2 * {depth}; n = n + 1) begin
            #1 {{data, lanes}} = {{$random, $random, $random}};
            read_at = (n + {depth}) % {depth};
            write_at = (read_at + 1 + $unsigned($random) % ({depth} - 1)) % {depth};
            if (n < 0) {{write_at, lanes}} = {{read_at, 4'hf}};  // first, every word is written
            #1 clk = 1;
            #1 reader_clk = 1;
            #1 {{clk, reader_clk}} = 0;
            if (n > 0 && got !== wanted) $fatal(1, "%h, not %h", got, wanted);
            if (n > 0) nonzero = nonzero + (got != 0);
        end
        if (nonzero > {depth}) $display("PASS");
    end
endmodule
"""


def verilog(name, family, width, depth, lanes):
    m = Module()
    m.domains.sync = sync = ClockDomain(reset_less=True)
    m.domains.reader = reader = ClockDomain(reset_less=True)
    widths = {"read_at": 11, "write_at": 11, "data": 64, "lanes": 4, "word": 64}
    read_at, write_at, data, enables, word = ports = [Signal(n, name=s) for s, n in widths.items()]
    contents = [Random(n).getrandbits(width) for n in range(0 if lanes else depth)]
    with mapped_for(family):
        ram = block_ram(m, "ram", width, depth, contents)
    if lanes:
        write = ram.write_port(granularity=width // lanes)
        m.d.comb += [write.addr.eq(write_at), write.data.eq(data), write.en.eq(enables)]
    m.d.comb += word.eq(ram.read(m, read_at, "fetched", "reader"))
    asic = AsicMemories(name) if family == "asic" else None
    return to_verilog(Fragment.get(m, asic), name, [sync.clk, reader.clk, *ports], asic)


def compare(folder, shape, got, *options):
    bench = BENCH.format(depth=shape[1])
    (folder / "bench.v").write_text(bench + verilog("wanted", "generic", *shape) + got)
    run_tool("iverilog", "-g2012", "-s", "bench", "-o", "bench", "bench.v", *options, cwd=folder)
    return run_tool("vvp", "bench", cwd=folder)


@each_shape
@pytest.mark.parametrize("family", [*PRIMITIVES, "asic"])
def test_the_mapping_reads_what_an_inferred_ram_does(tmp_path, family, shape):
    got = verilog("got", family, *shape)
    assert PRIMITIVES[family].NAME in got if family in PRIMITIVES else "initial" not in got
    assert "PASS" in compare(tmp_path, shape, got)


@each_shape
def test_the_ice40s_mapping_does_so_on_yosyss_own_cell(tmp_path, shape):
    cells = tool("yosys").parents[1] / "share" / "yosys" / "ice40" / "cells_sim.v"
    options = ["-DSYNTHESIS", "-DNO_ICE40_DEFAULT_ASSIGNMENTS", cells]
    assert "PASS" in compare(tmp_path, shape, verilog("got", "ice40", *shape), *options)


UNMODELLED = "RESETMODE ASYNC_RESET_RELEASE CSDECODE_A CSDECODE_B CLKAMUX CLKBMUX"
# Yosys would pick Gowin's other primitives for ROMs and for deep RAMs.
AS_YOSYS_MAPS = [("ecp5", shape) for shape in SHAPES if shape[1] != 1100]
AS_YOSYS_MAPS += [("gowin", shape) for shape in [(33, 256, 1), (32, 512, 1)]]


@pytest.mark.full
@pytest.mark.parametrize(("family", "shape"), AS_YOSYS_MAPS, ids=str)
def test_the_model_takes_its_pins_and_contents_as_yosys_gives_them(tmp_path, family, shape):
    """The mapping and the model might share a mistake. Yosys's own mapping has run on chips."""
    ram = PRIMITIVES[family]
    (tmp_path / "got.v").write_text(verilog("got", "generic", *shape))
    script = f"read_verilog got.v; synth_{family} -top got -run :map_ffram; opt_clean -purge;"
    script += "".join(f" setparam -unset {name} t:DP16KD;" for name in UNMODELLED.split())
    run_tool("yosys", "-q", "-p", f"{script} write_verilog mapped.v", cwd=tmp_path)
    mapped = (tmp_path / "mapped.v").read_text()
    assert ram.NAME in mapped
    assert "PASS" in compare(tmp_path, shape, mapped + ram.model(ram.NAME))


@pytest.mark.filterwarnings("ignore::amaranth.hdl.UnusedElaboratable")
def test_an_unknown_family_is_refused():
    with pytest.raises(ValueError, match="no family 'ECP6': choose from generic, ecp5"):
        Octacurve(family="ECP6")
    gc.collect()  # when Amaranth warns
