// Three passes of the divstep unit, from any contents of its registers in the middle of a run.
// The first pass decides the second, whose words are the step's inputs; the third has its outputs.
module divstep_claims (input clk, input [63:0] a);
    localparam W = 64, WORDS = `WORDS, BITS = W * WORDS, D = `DELTA_BITS;
    localparam signed [BITS+2:0] P = `P;

    divsteps unit (.clk, .rst(1'b0), .start(1'b0), .mode(2'b0), .tag(1'b0), .a, .b(64'b0));
    (* hierconn *) wire [W-1:0] \unit.f , \unit.g , \unit.d , \unit.e ;
    (* hierconn *) wire [WORDS-1:0] \unit.phase ;
    (* hierconn *) wire [D-1:0] \unit.delta ;
    (* hierconn *) wire \unit.is_positive , \unit.running , \unit.fresh , \unit.loading , \unit.last_is_next ;

    // The first WORDS cycles fill the control's own pipeline.
    reg [7:0] cycle = 0;
    always @(posedge clk) cycle <= cycle + 1;
    always @* begin
        assume (\unit.running && !\unit.fresh && !\unit.loading && !\unit.last_is_next );
        assume (\unit.phase == 1 << cycle % WORDS);
    end

    reg [2*BITS-1:0] fs, gs, ds, es;
    reg signed [D-1:0] delta, next_delta;  // less 1/2
    reg positive, next_positive;
    always @(posedge clk) begin
        fs <= {\unit.f , fs[2*BITS-1:W]};
        gs <= {\unit.g , gs[2*BITS-1:W]};
        ds <= {\unit.d , ds[2*BITS-1:W]};
        es <= {\unit.e , es[2*BITS-1:W]};
        if (cycle == WORDS) {delta, positive} <= {\unit.delta , \unit.is_positive };
        if (cycle == 2 * WORDS) {next_delta, next_positive} <= {\unit.delta , \unit.is_positive };
    end

    // f and d are kept inverted while delta is positive.
    wire signed [BITS-1:0] kept_f = fs[BITS-1:0], kept_d = ds[BITS-1:0];
    wire signed [BITS-1:0] f = kept_f ^ {BITS{positive}}, d = kept_d ^ {BITS{positive}};
    wire signed [BITS-1:0] g = gs[BITS-1:0], e = es[BITS-1:0];
    wire signed [BITS-1:0] next_f = fs[BITS+:BITS] ^ {BITS{next_positive}};
    wire signed [BITS-1:0] next_d = ds[BITS+:BITS] ^ {BITS{next_positive}};
    wire signed [BITS-1:0] next_g = gs[BITS+:BITS], next_e = es[BITS+:BITS];
    wire odd = g[0], swaps = odd && positive;

    // -x is spelt ~x + 1, in one carry chain, which is far quicker for Z3.
    wire signed [BITS-1:0] f_addend = odd ? kept_f : 0, d_addend = odd ? kept_d : 0;
    wire signed [BITS+3:0] g_chain = $signed({g, swaps}) + $signed({f_addend, swaps});
    wire signed [BITS+3:0] e_chain = $signed({e, swaps}) + $signed({d_addend, swaps});
    wire signed [BITS+2:0] g_sum = g_chain[BITS+3:1], e_sum = e_chain[BITS+3:1];
    wire signed [BITS+2:0] e_even = e_sum + (!e_sum[0] ? 0 : kept_d < 0 ? P : -P);

    always @* if (cycle == 4 * WORDS && positive == (delta >= 0)) begin
        moves_delta: assert (next_delta == (swaps ? -delta : delta + 2'sd1));
        knows_its_sign: assert (next_positive == (next_delta >= 0));
        moves_f: assert (next_f == (swaps ? g : f));
        moves_d: assert (next_d == (swaps ? e : d));
        halves_g: assert (next_g == g_sum[BITS:1]);
        halves_e: assert (next_e == e_even[BITS:1]);
    end
endmodule
