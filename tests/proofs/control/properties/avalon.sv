`include "port_rules.svh"

module avalon (
    input clk, rst, avs_read, avs_write,
    input [8:0] avs_address, input [3:0] avs_byteenable, input [31:0] avs_writedata, port__read_data
);
  wire avs_waitrequest, avs_readdatavalid, port__write, port__partial_write;
  wire [8:0] port__address;
  wire [31:0] avs_readdata, port__write_data;
  dut dut (.*);

  wire read_taken = avs_read && !avs_waitrequest;
  port_rules rules (
      .writing(avs_write), .write_taken(avs_write && !avs_waitrequest), .withdrawn(1'b0),
      .write_address(avs_address), .word(avs_writedata), .strobes(avs_byteenable),
      .sampling(read_taken), .read_address(avs_address), .*
  );

  reg was_reset, waited, is_due;
  always @(posedge clk) begin
    was_reset <= rst;
    waited <= !rst && avs_waitrequest;
    is_due <= !rst && read_taken;
  end

  always @* assume (!(avs_read && avs_write));
  always @(posedge clk) if (!rst) begin
    waits_in_reset: assert (!was_reset || avs_waitrequest);
    waits_one_cycle: assert (!(waited && avs_waitrequest));
    one_word_a_read: assert (avs_readdatavalid == is_due);
    if (is_due) returns_the_word: assert (avs_readdata == $past(port__read_data));
    else if (!was_reset) keeps_no_word: assert (avs_readdata == 0);
  end
endmodule
