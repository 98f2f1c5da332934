// The GW1NS-4C's top module, with the harness of `CoreModel` in place of its processor. The harness
// speaks Wishbone. Its word at 511 picks the port that the other words go to, and a page there.
module board (
    input clk, rst, wb_cyc_i, wb_stb_i, wb_we_i,
    input [8:0] wb_adr_i, input [3:0] wb_sel_i, input [31:0] wb_dat_i,
    output [31:0] wb_dat_o, output wb_ack_o, output irq
);
  soc soc (.clk, .reset_n(!rst), .serial_rx(1'b1), .serial_tx());
  assign {wb_dat_o, wb_ack_o, irq} = {soc.cpu.answer, soc.cpu.is_over, soc.cpu.IOEXPINPUTI[0]};
endmodule

module GSR (input GSRI);
endmodule

module EMCU (
    `EMCU_PORTS
);
  localparam CORE = 0, FLASH = 1, RAM = 2;
  reg [1:0] port = CORE;
  reg [3:0] page = 0, strobes = 0;
  reg began = 0;
  wire is_choice = board.wb_adr_i == 511, begins = board.wb_stb_i && !began;
  wire is_ready = port == CORE ? TARGEXP0HREADYOUT : port == RAM || TARGFLASH0HREADYOUT;
  wire is_over = began && is_ready;
  wire [31:0] answer = port == CORE ? TARGEXP0HRDATA : port == RAM ? SRAM0RDATA : TARGFLASH0HRDATA;
  always @(posedge FCLK) begin
    began <= begins || began && !is_ready;
    if (is_over && is_choice && board.wb_we_i) {strobes, page, port} <= board.wb_dat_i;
  end

  assign MTXHRESETN = soc.global_reset.GSRI;
  assign {TARGEXP0HSEL, TARGEXP0HTRANS} = {port == CORE, begins && !is_choice, 1'b0};
  assign {TARGEXP0HWRITE, TARGEXP0HSIZE, TARGEXP0HWDATA} = {board.wb_we_i, 3'd2, board.wb_dat_i};
  assign TARGEXP0HADDR = 32'ha0000000 + 4 * board.wb_adr_i;
  assign {TARGFLASH0HSEL, TARGFLASH0HTRANS} = {port == FLASH, begins && !is_choice, 1'b0};
  assign TARGFLASH0HADDR = begins ? {page, board.wb_adr_i, 2'b00} : 0;
  assign SRAM0CS = port == RAM && begins && !is_choice;
  assign {SRAM0ADDR, SRAM0WDATA} = {page, board.wb_adr_i, board.wb_dat_i};
  assign SRAM0WREN = board.wb_we_i ? strobes : 0;
endmodule

// As UG295 has it: a rising SE senses the word at a steady address. Here each word is its address.
module FLASH256K (
    input [6:0] XADR, input [5:0] YADR, input XE, YE, SE, ERASE, PROG, NVSTR,
    input [31:0] DIN, output reg [31:0] DOUT
);
  reg [12:0] before_sensing;
  always @(posedge board.clk) begin
    before_sensing <= {XADR, YADR};
    if (SE && XE && YE && !(ERASE || PROG || NVSTR))
      DOUT <= before_sensing == {XADR, YADR} ? before_sensing : -1;
  end
endmodule
