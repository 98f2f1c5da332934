// The signer's part of `conduct`. Its data is cut loose, so a word of the queue or a comparison may
// be anything. Only the store's parity, the seed's two hashes and the marks' two copies are
// assumed right.
(* hierconn *) wire [8:0] \dut.signer.conductor.scrub ;
(* hierconn *) wire [3:0] \dut.worker.life.signer__refusal ;
(* hierconn *) wire [2:0] \dut.worker.life.verdict ;
(* hierconn *) wire \dut.worker.life.finished ;
(* hierconn *) wire \dut.signer.misderived , \dut.signer.damaged ;
(* hierconn *) wire \dut.signer.corrupt , \dut.signer.is_open , \dut.signer.queue.ready ;
(* hierconn *) wire \dut.signer.conductor.checking , \dut.signer.conductor.live ;
(* hierconn *) wire [`STEP_BITS-1:0] \dut.signer.mover.step ;
(* hierconn *) wire \dut.signer.mover.takes , \dut.signer.hasher.works ;
(* hierconn *) wire [6:0] \dut.signer.conductor.address ;
(* hierconn *) wire [3:0] \dut.signer.mover.read_index ;
wire [6:0] address = \dut.signer.conductor.address ;
wire [3:0] index = \dut.signer.mover.read_index ;
wire [8:0] scrub = \dut.signer.conductor.scrub ;
wire scrubbing = scrub[8], takes = \dut.signer.mover.takes ;
wire begins_step = \dut.signer.conductor.checking , live = \dut.signer.conductor.live ;
wire of_message = \dut.signer.mover.step [`MESSAGE_AT];
wire awaits_software = live && of_message && \dut.signer.is_open && !\dut.signer.queue.ready ;

always @* assume (!\dut.signer.corrupt && !\dut.signer.misderived && !\dut.signer.damaged );
assign signer_refuses = |\dut.worker.life.signer__refusal ;
assign signer_works = scrubbing || begins_step || takes || \dut.signer.hasher.works || awaits_software;

// Each kind of work is finite. A script only goes forward, and so does a step through its words,
// unless software writes them.
reg [6:0] address_was;
reg [3:0] index_was;
reg [8:0] scrub_was;
reg may_jump, has_stepped, has_taken, has_taken_last, was_live, may_scrub, fault_reported;
wire advances = address != address_was;
always @($global_clock) if (clk) begin
  {address_was, index_was, scrub_was} <= {address, index, scrub};
  {has_taken, was_live} <= {takes, live && !rst && !scrubbing};
  may_jump <= rst || !busy || scrubbing;
  has_stepped <= !may_jump && (begins_step || has_stepped && !advances);
  has_taken_last <= !rst && live && (has_taken_last || takes && !of_message && &index);
  may_scrub <= interrupted || fault || refused || live && !(scrubbing && scrub_was[8]);
  fault_reported <= run && \dut.worker.life.finished && \dut.worker.life.verdict == `FAULT;
end

always @* if (was_reset) begin
  scripts_go_forward: assert (may_jump || !advances || {1'b0, address} == address_was + 1);
  no_step_repeats: assert (may_jump || !(begins_step && has_stepped));
  words_go_forward: assert (!was_live || (has_taken ? index > index_was || &index_was : index == index_was));
  no_word_repeats: assert (!takes || live && !has_taken_last);
  scrub_counts_down: assert (may_scrub || !scrubbing || scrub < scrub_was);
  no_false_alarm: assert (!fault || fault_reported);
end
