import pytest

from octacurve.fpga import ecp5
from octacurve.fpga.area import ECP5
from octacurve.fpga.nextpnr import DoesNotFitError

pytestmark = pytest.mark.full

DEVICE = ecp5.Device("25k", "CABGA381", speed_grade=6)


def synthesise(folder, text):
    (folder / "top.v").write_text(text)
    return ecp5.synthesise([folder / "top.v"], "top")


def test_the_report_has_each_clock_and_agrees_with_our_count_of_luts(tmp_path):
    netlist = synthesise(
        tmp_path,
        """module top(input one, two, output reg [7:0] narrow, output reg [63:0] wide,
                      output [3:0] q);
            reg [3:0] memory [0:15];
            always @(posedge one) {narrow, memory[narrow[3:0]]} <= {narrow + 8'd1, narrow[7:4]};
            always @(posedge two) wide <= wide + 1;
            assign q = memory[wide[3:0]] ^ narrow[3:0];
        endmodule""",
    )
    report = ecp5.place_and_route(netlist, DEVICE, target_mhz=300)
    assert report.usage["LUT4"].used == ECP5.area(netlist.cells().values()).luts
    assert report.usage["TRELLIS_RAMW"].used == 1
    assert report.clocks["two"].fmax_mhz < report.clocks["two"].target_mhz == 300
    assert report.clocks["two"].fmax_mhz < report.clocks["one"].fmax_mhz
    assert report.clocks["two"].path_end.startswith("wide")


def test_a_design_that_is_too_big_is_told_what_it_lacks(tmp_path):
    netlist = synthesise(
        tmp_path,
        """module top(input [30 * 16 - 1:0] a, b, output [30 * 32 - 1:0] p);
            genvar i;
            for (i = 0; i < 30; i = i + 1)
                assign p[32 * i +: 32] = a[16 * i +: 16] * b[16 * i +: 16];
        endmodule""",
    )
    with pytest.raises(DoesNotFitError, match="30 MULT18X18D of 28"):
        ecp5.place_and_route(netlist, DEVICE)
