"""A block RAM made of the SDPX9B of Gowin's GW1N and GW2A, as UG285 describes it.

Its own output register does not work on every GW1N, so one in the fabric follows it.
"""

from amaranth.hdl import Cat, Const, Instance, Signal, Value
from amaranth.utils import exact_log2

from .primitive_ram import Byte, PrimitiveRam, declare_contents, padded, rows_of

_DATA_BITS, _ADDRESS_BITS = 36, 14
_ROWS, _ROW_BITS = [f"INIT_RAM_{row:02X}" for row in range(64)], 288

_MODEL = """\
// In bypass mode, with ports of one width, no reset and no block select. A read of the word being
// written is undefined on the chip, so here it gives junk.
module {module} (
    input CLKA, CEA, RESETA, CLKB, CEB, RESETB, OCE,
    input [2:0] BLKSELA, BLKSELB,
    input [13:0] ADA, ADB,
    input [35:0] DI,
    output reg [35:0] DO
);
  parameter READ_MODE = 0, BIT_WIDTH_0 = 36, BIT_WIDTH_1 = 36;
  parameter BLK_SEL_0 = 0, BLK_SEL_1 = 0, RESET_MODE = "SYNC";
  {contents}
  localparam BYTES = BIT_WIDTH_0 / 9;

  reg [8:0] bytes [0:2047];
  reg [18431:0] contents;
  integer at, a, b;
  initial begin
    DO = 0;
    contents = CONTENTS;
    for (at = 0; at < 2048; at = at + 1) bytes[at] = contents[9 * at +: 9];
  end

  wire [10:0] first_a = ADA[13:3] & -BYTES, first_b = ADB[13:3] & -BYTES;
  wire [8:0] junk = CEA && first_a == first_b ? 9'h15a : 0;
  always @(posedge CLKA)
    if (CEA)
      for (a = 0; a < BYTES; a = a + 1)
        if (BYTES == 1 || ADA[a]) bytes[first_a + a] <= DI[9 * a +: 9];
  always @(posedge CLKB)
    if (CEB) for (b = 0; b < BYTES; b = b + 1) DO[9 * b +: 9] <= bytes[first_b + b] ^ junk;
endmodule
"""


class GowinRam(PrimitiveRam):
    NAME, BYTE_BITS, WIDEST = "SDPX9B", 9, 4

    @staticmethod
    def model(module: str) -> str:
        return _MODEL.format(module=module, contents=declare_contents(_ROWS, _ROW_BITS))

    def _primitive(self, own: list[Byte], output_name: str) -> tuple[Instance, Value]:
        each, output = self._bytes_each, Signal(_DATA_BITS, name=output_name)
        within_word = 3 + exact_log2(each)  # an address counts bits, eight to a byte
        strobes = Const((1 << each) - 1 if each > 1 else 0, within_word)
        enable, address, data = self._writing(own)
        image = sum(
            value << (word * each + place) * self.BYTE_BITS
            for word, place, value in self._contents(own)
        )
        write_clock, read_clock = self._clocks()
        primitive = Instance(
            self.NAME,
            p_READ_MODE=Const(0),
            p_RESET_MODE="SYNC",
            **{f"p_BIT_WIDTH_{side}": each * self.BYTE_BITS for side in "01"},
            **{f"p_BLK_SEL_{side}": Const(0, 3) for side in "01"},
            **{f"i_BLKSEL{side}": Const(0, 3) for side in "AB"},
            **{f"i_RESET{side}": Const(0) for side in "AB"},
            i_CLKA=write_clock,
            i_CEA=enable,
            i_ADA=padded(Cat(strobes, address), _ADDRESS_BITS),
            i_DI=padded(data, _DATA_BITS),
            i_CLKB=read_clock,
            i_CEB=self._reading,
            i_OCE=Const(1),
            i_ADB=padded(self._address.shift_left(within_word), _ADDRESS_BITS),
            o_DO=output,
            **rows_of(image, _ROWS, _ROW_BITS),
        )
        return primitive, output
