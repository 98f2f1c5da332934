// The sequencer does what `program_paths.py` takes a table to mean, whatever the table holds.
module sequencer (input clk, rst, digit_is_zero, entry_is_odd, input [`ENTRY_BITS-1:0] entry);
  wire issue, finished;
  wire [`WORD_BITS-1:0] instruction;
  wire [`COUNTER_BITS-1:0] counter;
  dut dut (.clk, .rst, .entry, .entry_is_odd, .digit_is_zero, .issue, .instruction, .counter, .finished);
  (* hierconn *) wire \dut.skips ;
  (* hierconn *) wire [`TIMER_BITS-1:0] \dut.timer ;
  (* hierconn *) wire [`ADDRESS_BITS-1:0] \dut.address , \dut.stack0 , \dut.stack1 ;
  (* hierconn *) wire [`WORD_BITS-1:0] \dut.port__data ;

  function [`TIMER_BITS-1:0] wait_of(input [`WORD_BITS-1:0] word);
`ifdef WAITS
    wait_of = `WAITS >> `TIMER_BITS * word[`WORD_BITS-1:`WAIT_AT];
`else
    wait_of = word[`WORD_BITS-1:`WAIT_AT];
`endif
  endfunction

  function lasts(input [`WORD_BITS-1:0] word);
    lasts = wait_of(word) >= `FETCH_CYCLES - 1;
`ifdef PREFETCHES
    lasts = lasts || !(&word[3:0]);  // only a word that steers need wait
`endif
  endfunction

  // The ROM is cut away. It may give any word that lasts long enough, but at the one address that
  // the solver chooses to watch, it always gives the same.
  (* anyconst *) reg [`ADDRESS_BITS-1:0] watched;
  (* anyconst *) reg [`WORD_BITS-1:0] watched_word;
  reg reads_watched;
  (* hierconn *) wire \dut.port__en ;
  reg holds;
  reg [`WORD_BITS-1:0] held;
  always @(posedge clk) begin
    if (\dut.port__en ) reads_watched <= \dut.address == watched;
    {holds, held} <= {!\dut.port__en , \dut.port__data };
  end
  always @* begin
    assume (lasts(\dut.port__data ));
    if (reads_watched) assume (\dut.port__data == watched_word);
    if (holds) assume (\dut.port__data == held);
  end

  wire [7:0] opcode = {instruction[`USES_AT+:4], instruction[3:0]};
  wire [`ADDRESS_BITS-1:0] target = instruction >> `TARGET_AT;
  wire [`COUNTER_BITS-1:0] number = instruction >> `NUMBER_AT;
  wire leaps = opcode == `JUMP || opcode == `CALL;

  reg was_reset = 0, begun, ended;
  reg [`ADDRESS_BITS-1:0] place;
  reg [`ADDRESS_BITS*`STACK_DEPTH-1:0] stack;
  reg [`COUNTER_BITS-1:0] count;
  reg [2:0] depth;
  reg [`TIMER_BITS:0] until_issue;
  wire jumps = leaps || opcode == `LOOP && count != 0 || opcode == `SKIP && digit_is_zero;
  wire [`ADDRESS_BITS-1:0] next = place + 1'b1;
  always @(posedge clk) begin
    was_reset <= was_reset || rst;
    begun <= 1;
    if (!ended) until_issue <= until_issue - 1'b1;
    if (!begun) place <= entry;
    if (issue) begin
      until_issue <= wait_of(instruction);
      place <= jumps ? target : next;
      if (leaps && instruction[`COUNTED_AT]) count <= number;
      case (opcode)
        `LOOP: count <= count - 1'b1;
        `CALL: {stack, depth} <= {stack, next, depth + 1'b1};
        `RETURN: {stack, place, depth} <= {stack, depth - 1'b1};
        `END: ended <= 1;
      endcase
    end
    if (rst) begin
      {begun, ended, count, depth} <= 0;
      until_issue <= `FETCH_CYCLES + 1;
    end
  end

  initial assume (rst);
  always @* if (was_reset) begin
    // The walk through the table checks that the stack neither overflows nor runs empty.
    if (issue && opcode == `CALL) assume (depth < `STACK_DEPTH);
    if (issue && opcode == `RETURN) assume (depth > 0);

    keeps_time: assert (issue == (until_issue == 0 && !ended));
    issues_the_word: assert (!(issue && place == watched) || instruction == watched_word);
`ifndef PREFETCHES
    follows_the_table: assert (!begun || \dut.address == place);
`endif
    counts: assert (counter == count);
    finishes_at_the_end: assert (finished == ended);
    only_skip_asks: assert (\dut.skips == (issue && opcode == `SKIP));

    // These two make the others inductive.
    timer_agrees: assert (issue || ended || \dut.timer + 1 == until_issue);
    stack_agrees: assert (
        depth <= 2 && (depth < 1 || \dut.stack0 == stack[0+:`ADDRESS_BITS])
        && (depth < 2 || \dut.stack1 == stack[`ADDRESS_BITS+:`ADDRESS_BITS]));
  end

`ifdef PREFETCHES
  // The ROM holds the two words to come, but for the `lag` after a jump.
  (* hierconn *) wire [`WORD_BITS-1:0] \dut.fetched ;
  (* hierconn *) wire \dut.refills ;
  reg [1:0] lag;
  always @(posedge clk) lag <= !begun || issue && (jumps || opcode == `RETURN) ? 2 : lag - (lag != 0);
  wire [`ADDRESS_BITS-1:0] coming = place + issue, in_rom = coming + (lag == 0);
  wire [`ADDRESS_BITS-1:0] addressed = coming + 2'd2 - lag;
  always @* if (was_reset && begun && !ended) begin
    follows_the_table: assert (\dut.address == addressed);
    refills_in_time: assert (lag < 3 && (lag == 0 || until_issue > lag) && \dut.refills == (lag == 2));
    if (lag < 2) rom_is_ahead: assert (reads_watched == (in_rom == watched));
    if (lag == 0) fetches_the_word: assert (
        lasts(\dut.fetched ) && (coming != watched || \dut.fetched == watched_word));
  end
`endif
endmodule
