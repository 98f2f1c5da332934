// The port around workers that may do anything at all. One request at a time is marked in its tag.
module pool (
    input clk, aresetn, s_axis_tvalid, s_axis_tlast, m_axis_tready,
    input [31:0] s_axis_tdata, input [3:0] s_axis_tkeep
);
  wire s_axis_tready, m_axis_tvalid, m_axis_tlast;
  wire [31:0] m_axis_tdata;
  wire [3:0] m_axis_tkeep;
  dut dut (.*);
  (* hierconn *) wire \dut.core.cluster0.runner0.load__free , \dut.core.cluster0.runner1.load__free ;

  wire enters = s_axis_tvalid && s_axis_tready, leaves = m_axis_tvalid && m_axis_tready;
  reg was_reset = 0, in_packet, marked_is_in, was_stalled, last_before;
  reg [31:0] data_before;
  reg [3:0] beat, quiet;
  reg [1:0] open;  // requests that have ended, and whose answers have not
  wire marks = enters && !in_packet && s_axis_tdata[0];
  wire unmarks = leaves && beat == 0 && m_axis_tdata[0];

  always @(posedge clk) begin
    was_reset <= was_reset || !aresetn;
    was_stalled <= aresetn && m_axis_tvalid && !m_axis_tready;
    {last_before, data_before} <= {m_axis_tlast, m_axis_tdata};
    if (enters) in_packet <= !s_axis_tlast;
    if (leaves) beat <= m_axis_tlast ? 0 : beat + 1;
    open <= open + (enters && s_axis_tlast) - (leaves && m_axis_tlast);
    marked_is_in <= marks || marked_is_in && !unmarks;
    quiet <= enters ? 0 : quiet + (quiet != 15);
    if (!aresetn) {in_packet, beat, open, marked_is_in, quiet} <= 0;
  end

  initial assume (!aresetn);
  always @* if (was_reset && aresetn) begin
    assume (!(marks && marked_is_in));
    assume (in_packet || s_axis_tkeep[0]);

    holds_its_word: assert (!was_stalled ||
                            m_axis_tvalid && {m_axis_tlast, m_axis_tdata} == {last_before, data_before});
    one_length: assert (!m_axis_tvalid || m_axis_tlast == (beat == 9) && &m_axis_tkeep);
    no_answer_unasked: assert (!m_axis_tvalid || open != 0);
    one_job_an_engine: assert (open <= 2);
    tag_comes_back_once: assert (!unmarks || marked_is_in);
    no_other_tag: assert (open != 0 || in_packet || !marked_is_in);
    none_is_dropped: assert (open == 0 || quiet != 15 ||
        !(\dut.core.cluster0.runner0.load__free && \dut.core.cluster0.runner1.load__free ));
  end
endmodule
