`include "port_rules.svh"

module ahblite (
    input clk, rst, s_ahb_hsel, s_ahb_hwrite, s_ahb_hready,
    input [10:0] s_ahb_haddr, input [1:0] s_ahb_htrans, input [2:0] s_ahb_hsize,
    input [31:0] s_ahb_hwdata, port__read_data
);
  wire s_ahb_hreadyout, s_ahb_hresp, port__write, port__partial_write;
  wire [8:0] port__address;
  wire [31:0] s_ahb_hrdata, port__write_data;
  dut dut (.*);

  // The transfer that is in its data phase, if it is the core's
  reg ours, writes, whole, waited;
  reg [8:0] address;
  always @(posedge clk) begin
    if (s_ahb_hready) begin
      ours <= s_ahb_hsel && s_ahb_htrans[1];
      {writes, whole, address} <= {s_ahb_hwrite, s_ahb_hsize == 2, s_ahb_haddr[10:2]};
    end
    waited <= !s_ahb_hready;
    if (rst) ours <= 0;
  end

  port_rules #(.HAS_STROBES(0)) rules (
      .writing(ours && writes), .write_taken(ours && writes && s_ahb_hready), .withdrawn(1'b0),
      .write_address(address), .word(s_ahb_hwdata), .strobes(whole ? 4'b1111 : 4'b0001),
      .sampling(ours && !writes && !waited), .read_address(address), .*
  );

  always @(posedge clk) if (!rst) begin
    // In another subordinate's data phase, HREADY may be anything.
    if (ours) assume (s_ahb_hready == s_ahb_hreadyout);

    one_wait_state: assert (s_ahb_hreadyout == (!ours || waited));
    fails_only_partial_writes: assert (s_ahb_hresp == (ours && writes && !whole));
    if (ours && !writes && waited)
      returns_the_word: assert (s_ahb_hrdata == $past(port__read_data));
    else if (!$past(rst)) keeps_no_word: assert (s_ahb_hrdata == 0);
  end
endmodule
