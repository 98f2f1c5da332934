// The register block alone. Every input is free, so the engine may have any clock, or none.
module alarm (
    input clk, rst, running, finished, engine_was_reset, input [2:0] outcome, input [31:0] result,
    input port__write, port__partial_write, input [8:0] port__address,
    input [31:0] port__write_data
);
  wire irq, run, operand_valid;
  wire [2:0] entry;
  wire [`MAILBOX_BITS-1:0] operand_address;
  wire [31:0] operand, port__read_data;
  dut dut (.*);
  (* hierconn *) wire \dut.fault , \dut.busy , \dut.done ;

  reg was_reset = 0, fault_reported;
  always @(posedge clk) begin
    was_reset <= was_reset || rst;
    fault_reported <= run && finished && outcome == `FAULT;
  end

  initial assume (rst);
  always @* begin
    reset_comes_first: assert (was_reset || rst);
    if (was_reset) begin
      no_false_alarm: assert (!\dut.fault || fault_reported);
      done_is_not_busy: assert (!(\dut.done && \dut.busy ));
    end
  end
endmodule
