"""No path in the netlist leads from a secret to the control, or past the gate on the result."""

from functools import cache

import pytest
from amaranth.back import verilog
from core_builds import BUILDS, PLANTED, PLANTED_MOTE
from secret_flow import Circuit

from octacurve.rtl import regmap
from octacurve.rtl.bus.apb import Apb
from octacurve.rtl.bus.axi4lite import Axi4Lite
from octacurve.rtl.bus.wishbone import Wishbone
from octacurve.rtl.regmap import Outcome

REGISTERS, SEQUENCER = "core.registers.", "core.engine.sequencer."
PUBLIC_BY_DESIGN = [f"core.engine.selector.{flag}" for flag in ("failed", "starved", "passed")]
SECRETS = (regmap.SCALAR, regmap.RANDOM_SCALE, regmap.RANDOM_BLIND)


@cache
def circuit_of(build):
    return Circuit(build.verilog())


def switches(circuit, plant):
    """Ties that switch `plant` on, and every other off."""
    names = [name for name in circuit.wires if name.startswith("plant_")]
    return {circuit.wires[name][0]: int(name == f"plant_{plant}") for name in names}


def control(circuit):
    """The nets that must stay public, by what they are."""
    stored = circuit.flip_flops().keys()

    def state(prefix):
        return circuit.nets(*(name for name in circuit.wires if name.startswith(prefix))) & stored

    rams = [cell.inputs for cell in circuit.cells.values() if cell.kind == "$mem_v2"]
    groups = {
        "sequencer": state(SEQUENCER) - circuit.nets(f"{SEQUENCER}digit_is_zero"),
        "registers": state(REGISTERS) - circuit.nets(f"{REGISTERS}operand"),
        "busy and done": circuit.nets(f"{REGISTERS}busy", f"{REGISTERS}done"),
        "interrupt": circuit.nets("irq"),
        "acknowledgement": circuit.nets("wb_ack_o"),
        "RAM writes": {net for ram in rams for net in ram["WR_ADDR"] + ram["WR_EN"]},
    }
    assert all(groups.values())
    return groups


def stored_secret_cone(circuit, ties, public=PUBLIC_BY_DESIGN):
    """All that the mailbox is given counts as secret, the point too."""
    return circuit.cone(circuit.nets(f"{REGISTERS}operand"), ties, circuit.nets(*public))


def control_leaks(circuit, plant=None, **options):
    """`test_termination.py` proves that `skips` is low in all commands but verification."""
    ties = switches(circuit, plant) | circuit.tie(f"{SEQUENCER}skips", 0)
    cone = stored_secret_cone(circuit, ties, **options)
    return {name for name, nets in control(circuit).items() if nets & cone}


def read_leaks(build, plant=None):
    """Only a few gates stand between the result's RAM and the bus, so those are tried in turn."""
    circuit, register_map = circuit_of(build), build.profile.register_map
    first, words, span = regmap.RESULT.address, register_map.operand_words, register_map.slot_words
    ties = switches(circuit, plant) | circuit.tie(f"{SEQUENCER}skips", 0)
    secrets = stored_secret_cone(circuit, ties)
    read_data, result = circuit.nets("core.port__read_data"), circuit.nets(f"{REGISTERS}result")
    assert result <= secrets
    leaks = set()
    if read_data & stored_secret_cone(circuit, ties, [*PUBLIC_BY_DESIGN, f"{REGISTERS}result"]):
        leaks.add("round the result")

    # Amaranth numbers the register, since the engine's outcome has the same name.
    stored = circuit.flip_flops().keys()
    (outcome,) = (
        n
        for n in circuit.wires
        if n.startswith(f"{REGISTERS}outcome$") and set(circuit.wires[n]) <= stored
    )
    cases = {
        "not done": [circuit.tie(f"{REGISTERS}done", 0)],
        "not OK": [circuit.tie(outcome, code) for code in range(8) if code != Outcome.OK],
        # One bit of the address that differs from the result's is enough.
        "another address": [
            {net: 1 - value}
            for bit, (net, value) in enumerate(circuit.tie("wb_adr_i", first).items())
            if 1 << bit >= span
        ],
        "past its end": [circuit.tie("wb_adr_i", first + word) for word in range(words, span)],
    }
    for name, alternatives in cases.items():
        if any(read_data & circuit.cone(result, ties | each) for each in alternatives):
            leaks.add(name)
    return leaks


def write_leaks(circuit, address, plant=None):
    """Return the control that a word on the bus reaches, while it is addressed to `address`.

    A few flip-flops copy the bus's data in every cycle. In the next, whatever the bus does then,
    it must get no further.
    """
    flip_flops, ties = circuit.flip_flops(), switches(circuit, plant)
    addressed = ties | circuit.tie("wb_adr_i", address)
    known = circuit.constants(addressed)
    cone = circuit.cone(circuit.nets("wb_dat_i"), addressed, one_cycle=True)
    copies = {q for q, d in flip_flops.items() if d in cone} - circuit.nets(f"{REGISTERS}operand")
    assert copies
    decided = {q: known[d] for q, d in flip_flops.items() if d in known}
    onward = circuit.cone(copies, ties | decided, one_cycle=True)
    outputs = circuit.nets("irq", "wb_ack_o", "core.port__read_data")
    return onward & set(flip_flops.values()) | (cone | onward) & outputs


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_no_secret_reaches_the_control(build):
    assert control_leaks(circuit_of(build)) == set()


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_only_a_finished_result_reaches_the_read_data(build):
    assert read_leaks(build) == set()


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_a_secret_on_the_bus_goes_only_to_the_mailbox(build):
    length = build.profile.register_map.operand_words
    words = [secret.address + word for secret in SECRETS for word in range(length)]
    assert [word for word in words if write_leaks(circuit_of(build), word)] == []


@pytest.mark.parametrize(
    ("kind", "bus_data"),
    [
        (Wishbone, ["wb_dat_i", "wb_dat_o"]),
        (Axi4Lite, ["s_axi_wdata", "s_axi_rdata"]),
        (Apb, ["s_apb_pwdata", "s_apb_prdata"]),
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
