"""A DP16KD for simulators. Yosys's is an empty box, and Lattice's comes only with Diamond."""

from .primitive_ram import listed

PRIMITIVE = "DP16KD"

_MODEL = """\
// Port A writes or reads, and port B reads. It has no reset and no chip select. A read of the word
// being written is undefined on the chip, so here it gives junk.
module {module} (
    input CLKA, CEA, OCEA, WEA, RSTA, CSA0, CSA1, CSA2,
    input CLKB, CEB, OCEB, WEB, RSTB, CSB0, CSB1, CSB2,
    input {ADA}, {ADB},
    input {DIA}, {DIB},
    output {DOA}, {DOB}
);
  parameter DATA_WIDTH_A = 18, DATA_WIDTH_B = 18, GSR = "AUTO";
  parameter REGMODE_A = "NOREG", REGMODE_B = "NOREG";
  parameter WRITEMODE_A = "NORMAL", WRITEMODE_B = "NORMAL";
  parameter [319:0] {defaults};
  localparam [20479:0] CONTENTS = {{{rows}}};
  localparam BYTES = DATA_WIDTH_A / 9;  // with four, port B reads through both ports' pins

  wire [13:0] address_a = {{{ADA}}};
  wire [13:0] address_b = {{{ADB}}};
  wire [35:0] written = {{{DIB}, {DIA}}};
  wire [10:0] first_a = address_a[13:3] & -BYTES, first_b = address_b[13:3] & -BYTES;
  wire [3:0] strobes = CEA && WEA ? (BYTES == 1 ? 1 : address_a & (1 << BYTES) - 1) : 0;
  wire [8:0] junk = strobes != 0 && first_a == first_b ? 9'h15a : 0;

  reg [8:0] bytes [0:2047];
  reg [35:0] latch_a, latch_b, register_a, register_b;
  reg [20479:0] contents;
  integer at, a, b;
  initial begin
    {{latch_a, latch_b, register_a, register_b}} = 0;
    contents = CONTENTS;
    for (at = 0; at < 2048; at = at + 1) bytes[at] = contents[at / 2 * 20 + at % 2 * 9 +: 9];
  end

  always @(posedge CLKA) begin
    if (CEA)
      for (a = 0; a < BYTES; a = a + 1)
        if (strobes[a]) bytes[first_a + a] <= written[9 * a +: 9];
        else latch_a[9 * a +: 9] <= bytes[first_a + a];
    if (OCEA) register_a <= latch_a;
  end
  always @(posedge CLKB) begin
    if (CEB) for (b = 0; b < BYTES; b = b + 1) latch_b[9 * b +: 9] <= bytes[first_b + b] ^ junk;
    if (OCEB) register_b <= latch_b;
  end

  wire [35:0] read_a = BYTES == 4 ? (REGMODE_A == "OUTREG" ? register_b : latch_b)
                                  : (REGMODE_A == "OUTREG" ? register_a : latch_a);
  wire [35:0] read_b = REGMODE_B == "OUTREG" ? register_b : latch_b;
  assign {{{DOA}}} = read_a[17:0];
  assign {{{DOB}}} = BYTES == 4 ? read_b[35:18] : read_b[17:0];
endmodule
"""


def simulation_model(module: str = PRIMITIVE) -> str:
    """Return it as Verilog-2001."""
    rows = [f"INITVAL_{row:02X}" for row in reversed(range(64))]
    lists = {"rows": rows, "defaults": [f"{row} = 0" for row in rows]} | {
        bus + side: [f"{bus}{side}{n}" for n in reversed(range(width))]
        for bus, width in (("AD", 14), ("DI", 18), ("DO", 18))
        for side in "AB"
    }
    return _MODEL.format(module=module, **{key: listed(each) for key, each in lists.items()})
