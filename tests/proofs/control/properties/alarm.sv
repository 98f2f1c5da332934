// A command's life alone. The engine's signals are free, so it may have any clock, or none.
module alarm (
    input clk, rst, running, finished, engine_was_reset, input [2:0] verdict,
    input wants_to_start, command__abort, command__is_odd, lacks_operand, input [`CODE_BITS-1:0] command__code
);
  wire run, command__busy, command__done, command__stops, command__completes;
  wire command__start = wants_to_start && !command__busy;
  wire [3:0] command__outcome;
  wire [`CODE_BITS:0] entry;
  wire [`MAILBOX_BITS:0] erasing;
  dut dut (.*);
  (* hierconn *) wire \dut.fault ;

  reg was_reset = 0, fault_reported;
  always @(posedge clk) begin
    was_reset <= was_reset || rst;
    fault_reported <= run && finished && verdict == `FAULT;
  end

  initial assume (rst);
  always @* begin
    reset_comes_first: assert (was_reset || rst);
    if (was_reset) begin
      no_false_alarm: assert (!\dut.fault || fault_reported);
      done_is_not_busy: assert (!(command__done && command__busy));
    end
  end
endmodule
