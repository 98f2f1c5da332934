module board (input clk, reset_n, serial_rx, output serial_tx);
  soc soc (.*);
endmodule
