// The shared inverter, whose two engines may ask at any time.
module loans (input clk, rst, loans__0__asks, loans__1__asks, input [63:0] loans__0__a, loans__1__a);
  wire loans__0__begins, loans__0__lasts, loans__0__announce;
  wire loans__1__begins, loans__1__lasts, loans__1__announce;
  wire [63:0] loans__0__result, loans__1__result;
  dut dut (.*);

  reg was_reset = 0;
  always @(posedge clk) was_reset <= was_reset || rst;

  initial assume (rst);
  always @* if (was_reset && !rst) begin
    one_at_a_time: assert (!(loans__0__lasts && loans__1__lasts));
  end
endmodule
