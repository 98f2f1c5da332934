// What every adaptor owes the register port. The bus's properties say what the master asks for.
module port_rules #(parameter HAS_STROBES = 1) (
    input clk, rst,
    // A write is on the bus from its first cycle to the one in which it is `write_taken`, or
    // until it is `withdrawn`.
    input writing, write_taken, withdrawn,
    input [8:0] write_address, input [31:0] word, input [3:0] strobes,
    // The cycle whose `port__read_data` a read must return.
    input sampling, input [8:0] read_address,
    input [8:0] port__address, input port__write, port__partial_write,
    input [31:0] port__write_data
);
  wire delivers = port__write || port__partial_write;
  reg delivered, resting;
  always @(posedge clk) begin
    delivered <= !rst && !write_taken && !withdrawn && (delivered || delivers);
    resting <= !rst && delivers;
  end

  initial assume (rst);
  always @* if (!rst) begin
    at_most_once: assert (!delivers || writing && !delivered);
    at_least_once: assert (!write_taken || (delivered || delivers) == (strobes != 0));
    unchanged: assert (!delivers || port__address == write_address && port__write_data == word);
    whole_words: assert (!delivers || port__write == &strobes && port__partial_write != &strobes);
    reads_its_address: assert (!sampling || port__address == read_address && !delivers);
    rests: assert (!resting || !delivers && !sampling);
    delivery_is_brief: assert (!delivered || resting);
  end

  reg wrote;
  always @(posedge clk) wrote <= !rst && (wrote || port__write);
  always @* if (!rst) begin
    second_write: cover (wrote && port__write);
    partial_write: cover (wrote && port__partial_write);
    empty_write: cover (write_taken && strobes == 0 || !HAS_STROBES);
    read_after_write: cover (wrote && sampling);
  end
endmodule
