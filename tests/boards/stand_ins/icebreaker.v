// The board round the SoC: its flash, as the W25Q128JV's data sheet has it. It begins asleep.
module board (input clk, reset_n, serial_rx, output serial_tx);
  wire flash_clk, flash_cs_n, flash_mosi, flash_wp, flash_hold;
  reg flash_miso = 1;
  soc soc (.*);

  localparam WAKING_CYCLES = 36;  // 3 us at 12 MHz
  reg [7:0] flash [0:(1 << 18) - 1];
  initial $readmemh("flash.hex", flash);
  reg [31:0] header;
  integer bits = 0, awake_for = -1;
  always @(posedge flash_clk or posedge flash_cs_n)
    if (flash_cs_n) bits <= 0;
    else if (flash_hold) begin
      if (bits < 32) header <= {header[30:0], flash_mosi};
      bits <= bits + 1;
    end
  reg was_waking = 0;
  always @(posedge clk) begin
    if (!flash_cs_n) was_waking <= bits == 8 && header[7:0] == 8'hab;
    if (flash_cs_n && (was_waking || awake_for >= 0)) awake_for <= awake_for + 1;
  end
  always @(negedge flash_clk)
    if (bits >= 32 && header[31:24] == 8'h03 && awake_for >= WAKING_CYCLES)
      flash_miso <= flash[header[17:0] + (bits - 32) / 8][7 - bits % 8];
endmodule
