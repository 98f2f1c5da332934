// The core around an engine that may take any time over a command, and give any outcome.
// `clk` and `core_clk` say which clocks rise in each step of the proof: either, both or neither.
module conduct (
    input clk, rst, core_clk, core_rst, ends, input [2:0] verdict,
    input port__write, port__partial_write, input [8:0] port__address,
`ifdef STEP_BITS
    input key__valid, key__signs, key__lock, key__guard, input [1:0] key__slot, input [31:0] key__data,
    input [4:0] whims,
`endif
    input [31:0] port__write_data
);
  wire started, finished;
  wire [`CODE_BITS-1:0] taken;  // the entry that the engine began at
  dut dut (
`ifdef OWN_CLOCK
      .core_clk, .core_rst,
`endif
`ifdef STEP_BITS
      .key__valid, .key__signs, .key__lock, .key__guard, .key__slot, .key__data, .whims,
`endif
      .clk, .rst, .ends, .verdict, .started, .finished, .taken,
      .port__write, .port__partial_write, .port__address, .port__write_data
  );
  (* hierconn *) wire \dut.worker.life.run , \dut.worker.life.command__busy , \dut.worker.life.fault ;
  (* hierconn *) wire \dut.decoder.aborts , \dut.worker.life.engine_was_reset ;
  (* hierconn *) wire \dut.decoder.commands , \dut.decoder.is_known , \dut.worker.life.refuses ;
  (* hierconn *) wire [`CODE_BITS-1:0] \dut.decoder.data ;
  (* hierconn *) wire [`MAILBOX_BITS:0] \dut.worker.life.erasing ;
  wire run = \dut.worker.life.run , busy = \dut.worker.life.command__busy , fault = \dut.worker.life.fault ;
  wire [`MAILBOX_BITS:0] erasing = \dut.worker.life.erasing ;
  wire starts = \dut.decoder.commands && \dut.decoder.is_known && !busy;
  wire interrupted = rst || \dut.decoder.aborts || \dut.worker.life.engine_was_reset && busy;

  reg was_reset = 0;
  always @($global_clock) was_reset <= 1;
  always @* if (!was_reset) assume (rst && clk);
  always @* if (finished && taken == `WIPE_ENTRY) assume (verdict != `FAULT && verdict != `NO_RANDOMNESS);

`ifdef OWN_CLOCK
  // The bus's clock rises at most four times for each rise of the engine's.
  reg [2:0] lead = 0;
  always @($global_clock) lead <= core_clk ? 0 : lead + clk;
  always @* assume (lead + clk <= 4);
`else
  always @* assume (clk);
`endif

  wire signer_refuses, signer_works;
  wire refused = signer_refuses || \dut.worker.life.refuses ;
`ifdef STEP_BITS
  `include "signer_progress.svh"
`else
  assign {signer_refuses, signer_works} = 0;
`endif

  // In a busy core the engine or the signer works, or the eraser counts down, or they all wait.
  // Each wait is short. The eraser starts again only after a run of the engine, a fault that it
  // reports or a refusal, and the engine runs twice at most: the second time to wipe.
  reg [`WAIT_CYCLES:0] waited;  // a one for each cycle
  reg [1:0] runs;
  reg ran, undisturbed;
  reg [`MAILBOX_BITS:0] erasing_was;
  always @($global_clock) if (clk) begin
    {ran, erasing_was} <= {run, erasing};
    undisturbed <= !interrupted && !run && !(fault && ran) && !refused;
    waited <= erasing[`MAILBOX_BITS] || signer_works || run && started && !finished ? 0 : {waited, 1'b1};
    runs <= runs + (run && !ran);
    if (interrupted || !busy) {waited, runs} <= 0;
  end

  // The engine owes a run of `wanted`, from a reset to its end.
  reg [`CODE_BITS-1:0] wanted;
  reg owes_reset, owes_end;
  wire stops = interrupted || fault || refused;
  always @($global_clock)
    if (clk && (stops || starts)) begin
      wanted <= stops ? `WIPE_ENTRY : \dut.decoder.data ;
      {owes_reset, owes_end} <= 2'b11;
    end else if (owes_reset) owes_reset <= started;
    else if (finished && taken == wanted) owes_end <= 0;

  always @* if (was_reset) begin
    eraser_counts_down: assert (!undisturbed || !erasing[`MAILBOX_BITS] || erasing < erasing_was);
    waits_are_short: assert (!waited[`WAIT_CYCLES]);
    two_runs_at_most: assert (runs <= 2);
    idle_only_after_the_run: assert (busy || !owes_end);
  end
endmodule
