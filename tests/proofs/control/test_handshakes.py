"""Each adaptor keeps its bus's rules, and brings every transfer to the register port once.

By induction, with SymbiYosys and Z3: each transfer is answered once, in bounded time; a write
reaches the port unchanged, with a cycle's rest after it; and a read returns the word at its
address. The master is assumed to keep its bus's rules, and on Wishbone to hold its request until
the acknowledgement.
"""

import pytest
from amaranth.back import verilog
from planting import Fault, planted
from symbiyosys import COVER, INDUCTION, failures

from octacurve.rtl.bus.ahb_lite import AhbLite
from octacurve.rtl.bus.apb import Apb
from octacurve.rtl.bus.avalon import Avalon
from octacurve.rtl.bus.axi4lite import Axi4Lite
from octacurve.rtl.bus.wishbone import Wishbone

ADAPTORS = [Wishbone, Axi4Lite, Apb, AhbLite, Avalon]


def check(folder, kind, method):
    design = verilog.convert(kind(), name="dut", emit_src=False)
    return failures(folder, design, kind.__name__.lower(), method)


@pytest.mark.parametrize("kind", ADAPTORS)
def test_the_handshake_holds_for_ever(tmp_path, kind):
    assert check(tmp_path, kind, INDUCTION) == set()


@pytest.mark.full
@pytest.mark.parametrize("kind", ADAPTORS)
def test_the_assumptions_let_every_kind_of_transfer_through(tmp_path, kind):
    assert check(tmp_path, kind, COVER) == set()


def fault(kind, name, old, new, caught_by, marks=pytest.mark.full):
    return pytest.param(
        kind, Fault(kind.elaborate, old, new, name=name), caught_by, id=name, marks=marks
    )


@pytest.mark.parametrize(
    ("kind", "plant", "caught_by"),
    [
        fault(
            Wishbone,
            "writes_twice",
            "begins & self.wb_we_i",
            "self.wb_stb_i & self.wb_cyc_i & self.wb_we_i",
            "at_most_once",
            marks=(),
        ),
        fault(Wishbone, "ignores_cyc", "self.wb_cyc_i & ", "", "at_most_once"),
        fault(
            Wishbone,
            "acks_only_writes",
            "began & request",
            "began & request & self.wb_we_i",
            "one_acknowledgement",
        ),
        fault(
            Wishbone, "ack_outlasts_the_cycle", "began & request", "began", "one_acknowledgement"
        ),
        fault(
            Axi4Lite,
            "hides_a_refusal",
            "refused, SLVERR",
            "refused, OKAY",
            "fails_only_partial_writes",
        ),
        fault(
            Apb,
            "hides_its_refusal",
            "self.port.partial_write",
            "setup & 0",
            "fails_only_partial_writes",
        ),
        fault(
            Axi4Lite,
            "reads_in_the_rest",
            "idle & read_waits & ~write_waits",
            "read_waits & (writing | idle & ~write_waits)",
            "rests",
        ),
        fault(Axi4Lite, "drops_a_response", " & ~self.s_axi_bready", " & 0", "one_write_response"),
        fault(Axi4Lite, "starves_reads", "& ~write_waits", "& ~self.s_axi_awvalid", "no_starving"),
        fault(Axi4Lite, "keeps_a_word", "clear=taken", "clear=0", "keeps_no_word"),
        fault(
            Apb,
            "has_no_rest",
            "setup & self.s_apb_pwrite",
            "(setup ^ self.s_apb_psel & self.s_apb_pstrb.all()) & self.s_apb_pwrite",
            "rests",
        ),
        fault(Apb, "ignores_strobes", "self.s_apb_pstrb", "self.s_apb_pstrb | 1", "whole_words"),
        fault(AhbLite, "ignores_hready", " & self.s_ahb_hready &", " &", "at_most_once"),
        fault(AhbLite, "brief_error", "refuses | refused", "refuses", "fails_only_partial_writes"),
        fault(Avalon, "never_waits", "waitrequest.eq(writes)", "waitrequest.eq(0)", "rests"),
        fault(
            Avalon, "answers_twice", "valid.eq(reads)", "valid.eq(self.avs_read)", "one_word_a_read"
        ),
    ],
)
def test_a_planted_fault_is_refuted(tmp_path, kind, plant, caught_by):
    with planted(plant):
        assert caught_by in check(tmp_path, kind, INDUCTION)
