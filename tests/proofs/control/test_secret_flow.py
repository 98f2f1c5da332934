"""No path in the netlist leads from a secret to the control, or past the gate on the result.

The secrets are `scalar`, its mask and the random operands. Their cone is taken in Yosys's plain
translation of the Verilog, with the Wishbone port. In a command with a secret key:

- No secret reaches the sequencer, the lifecycle, the interrupt, or a RAM's write address or enable,
  but through the selector's flags `failed`, `starved` and `passed`. Those make the outcome, which
  is public. Each is shown to reach the status, so the list has no spare entry.
- Secrets reach the read data only from the result's RAM, when done with the outcome `OK`.
- A secret that is being written goes only to the mailbox.

The netlist has one path from data to the sequencer: `digit_is_zero`, gated by `skips`. The cone is
taken with `skips` low, which `test_termination.py` proves for every command but verification.
Secrets do reach the RAMs' read addresses.
"""

import pytest
from amaranth.back import verilog
from core_builds import BUILDS, PLANTED, PLANTED_MOTE, CheckedBuild
from leaks import PUBLIC_BY_DESIGN, SECRETS, circuit_of, control_leaks, read_leaks, write_leaks
from secret_flow import Circuit

from octacurve.rtl.bus.ahb_lite import AhbLite
from octacurve.rtl.bus.apb import Apb
from octacurve.rtl.bus.avalon import Avalon
from octacurve.rtl.bus.axi4lite import Axi4Lite
from octacurve.rtl.bus.wishbone import Wishbone
from octacurve.spec import regmap
from octacurve.spec.build import Build


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_no_secret_reaches_the_control(build):
    assert control_leaks(circuit_of(build)) == set()


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_only_a_finished_result_reaches_the_read_data(build):
    assert read_leaks(build) == set()


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_a_secret_on_the_bus_goes_only_to_the_mailbox(build):
    length = build.core.operand_words
    words = [secret.address + word for secret in SECRETS for word in range(length)]
    assert [word for word in words if write_leaks(circuit_of(build), word)] == []


@pytest.mark.parametrize(
    ("kind", "bus_data"),
    [
        (Wishbone, ["wb_dat_i", "wb_dat_o"]),
        (Axi4Lite, ["s_axi_wdata", "s_axi_rdata"]),
        (Apb, ["s_apb_pwdata", "s_apb_prdata"]),
        (AhbLite, ["s_ahb_hwdata", "s_ahb_hrdata"]),
        (Avalon, ["avs_writedata", "avs_readdata"]),
    ],
)
@pytest.mark.full
def test_an_adaptor_only_passes_data_on(tmp_path, kind, bus_data):
    adaptor, file = kind(), tmp_path / "adaptor.v"
    file.write_text(verilog.convert(adaptor, emit_src=False))
    circuit = Circuit(file)
    ports = ["__".join(path) for path, *_ in adaptor.signature.flatten(adaptor)]
    for source, sink in ((bus_data[0], "port__write_data"), ("port__read_data", bus_data[1])):
        cone = circuit.cone(circuit.nets(source), {})
        assert {port for port in ports if circuit.nets(port) & cone} == {source, sink}


@pytest.mark.full
def test_a_late_result_reaches_the_bus_only_if_the_register_port_has_let_it():
    """For the port it is the constant 1, behind the gate that is checked above."""
    circuit = circuit_of(CheckedBuild(Build.named("tiny", family="ice40")))
    word, read_data = circuit.nets("core.late__word"), circuit.nets("wb_dat_o")
    withheld = {circuit.wires["bus.read_data"][0]: 0}
    assert read_data <= circuit.cone(word, {})
    assert not read_data & circuit.cone(word, withheld)
    assert not read_data & circuit.cone(word, circuit.tie("core.late__was_addressed", 0))


@pytest.mark.parametrize("flag", PUBLIC_BY_DESIGN)
def test_each_public_flag_does_reach_the_status(flag):
    others = set(PUBLIC_BY_DESIGN) - {flag}
    assert "registers" in control_leaks(circuit_of(PLANTED), public=others)


@pytest.mark.parametrize(
    ("plant", "reached"),
    [
        ("zero_digits_end_loops", "sequencer"),
        ("key_bit_hurries", "busy and done"),
        ("key_bit_picks_a_write", "RAM writes"),
        ("key_bit_interrupts", "interrupt"),
    ],
)
def test_a_planted_leak_to_the_control_is_found(plant, reached):
    assert reached in control_leaks(circuit_of(PLANTED), plant)


@pytest.mark.parametrize(
    ("plant", "case"), [("result_shows_early", "not done"), ("failed_result_shows", "not OK")]
)
def test_a_planted_leak_to_the_read_data_is_found(plant, case):
    assert read_leaks(PLANTED, plant) == {case}


@pytest.mark.full
def test_a_readable_word_past_the_result_is_found():
    assert read_leaks(PLANTED_MOTE, "spare_words_are_mapped") == {"past its end"}


def test_a_planted_leak_from_the_bus_is_found():
    assert write_leaks(circuit_of(PLANTED), regmap.SCALAR.address, "operand_acknowledges")
