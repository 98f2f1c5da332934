// `clk` stands for both of the PLL's outputs. Its flip-flops and buffers are Yosys's models.
module board (input clk, reset_n, serial_rx, output serial_tx);
  soc soc (.clk100(clk), .cpu_reset_n(reset_n), .*);
endmodule

module PLLE2_ADV (input CLKIN1, CLKFBIN, PWRDWN, RST, output CLKFBOUT, CLKOUT0, CLKOUT1, LOCKED);
  parameter CLKFBOUT_MULT = 0, CLKIN1_PERIOD = 0.0, DIVCLK_DIVIDE = 0, REF_JITTER1 = 0.0;
  parameter CLKOUT0_DIVIDE = 0, CLKOUT0_PHASE = 0, CLKOUT1_DIVIDE = 0, CLKOUT1_PHASE = 0;
  parameter STARTUP_WAIT = "FALSE";
  assign {CLKOUT0, CLKOUT1, LOCKED} = {CLKIN1, CLKIN1, !RST};
endmodule
