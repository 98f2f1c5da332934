"""A block RAM made of the iCE40's SB_RAM40_4K.

Its 256 rows of 16 bits each hold 2^mode words, whose bits are interleaved. An address's bits from
the eighth up pick one of them.
"""

from amaranth.hdl import Cat, Const, Instance, Signal, Value
from amaranth.utils import exact_log2

from .primitive_ram import Byte, PrimitiveRam, declare_contents, padded, rows_of

_ROWS, _ROW_BITS, _ADDRESS_BITS = 256, 16, 11
_PARAMETERS = [f"INIT_{n:X}" for n in range(16)]
_PARAMETER_BITS = 256
_FIRST_PIN = (0, 0, 1, 3)  # of the data, by mode

_MODEL = """\
// It has no mask. A read of the word being written is undefined on the chip, so here it gives junk.
module {module} (
    input WCLK, WCLKE, WE, RCLK, RCLKE, RE,
    input [10:0] WADDR, RADDR,
    input [15:0] MASK, WDATA,
    output reg [15:0] RDATA
);
  parameter READ_MODE = 0, WRITE_MODE = 0;
  {contents}
  localparam STRIDE = 1 << READ_MODE, FIRST_PIN = (STRIDE - 1) / 2;

  reg [15:0] rows [0:255];
  reg [4095:0] contents;
  integer at, w, r;
  initial begin
    RDATA = 0;
    contents = CONTENTS;
    for (at = 0; at < 256; at = at + 1) rows[at] = contents[16 * at +: 16];
  end

  wire writes = WCLKE && WE, junk = writes && WADDR == RADDR;
  always @(posedge WCLK)
    if (writes)
      for (w = 0; w < 16; w = w + STRIDE) rows[WADDR[7:0]][w + WADDR[10:8]] <= WDATA[w + FIRST_PIN];
  always @(posedge RCLK)
    if (RCLKE && RE)
      for (r = 0; r < 16; r = r + STRIDE)
        RDATA[r + FIRST_PIN] <= rows[RADDR[7:0]][r + RADDR[10:8]] ^ junk;
endmodule
"""


class Ice40Ram(PrimitiveRam):
    NAME, BYTE_BITS, WIDEST = "SB_RAM40_4K", 2, 8

    @staticmethod
    def model(module: str) -> str:
        return _MODEL.format(module=module, contents=declare_contents(_PARAMETERS, _PARAMETER_BITS))

    def _primitive(self, own: list[Byte], output_name: str) -> tuple[Instance, Value]:
        stride = self.WIDEST // self._bytes_each
        mode, output = exact_log2(stride), Signal(_ROW_BITS, name=output_name)
        pins = range(_FIRST_PIN[mode], _ROW_BITS, stride)
        enable, address, data = self._writing(own)
        by_pin = dict(zip(pins, data, strict=False))
        image = 0
        for word, place, value in self._contents(own):
            column, row = divmod(word, _ROWS)
            for bit in range(self.BYTE_BITS):
                at = row * _ROW_BITS + (place * self.BYTE_BITS + bit) * stride + column
                image |= (value >> bit & 1) << at
        write_clock, read_clock = self._clocks()
        primitive = Instance(
            self.NAME,
            p_READ_MODE=mode,
            p_WRITE_MODE=mode,
            i_WCLK=write_clock,
            i_WCLKE=enable,
            i_WE=Const(1),
            i_WADDR=padded(address, _ADDRESS_BITS),
            i_WDATA=Cat(by_pin.get(pin, 0) for pin in range(_ROW_BITS)),
            i_MASK=Const(0, _ROW_BITS),
            i_RCLK=read_clock,
            i_RCLKE=self._reading,
            i_RE=Const(1),
            i_RADDR=padded(self._address, _ADDRESS_BITS),
            o_RDATA=output,
            **rows_of(image, _PARAMETERS, _PARAMETER_BITS),
        )
        return primitive, Cat(output[pin] for pin in pins)
