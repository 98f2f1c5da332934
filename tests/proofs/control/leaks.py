"""Where the secrets' cone meets what must stay public."""

from functools import cache

from amaranth.utils import exact_log2
from secret_flow import Circuit

from octacurve.spec import regmap
from octacurve.spec.regmap import Outcome

DECODER, WORKER = "core.decoder.", "core.worker."
LIFE, SEQUENCER = f"{WORKER}life.", f"{WORKER}engine.sequencer."
PUBLIC_BY_DESIGN = [
    f"core.worker.engine.selector.{flag}" for flag in ("failed", "starved", "passed")
]
SECRETS = (regmap.SCALAR, regmap.SCALAR_MASK, regmap.RANDOM_SCALE, regmap.RANDOM_BLIND)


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
    tallies = circuit.nets(*(name for name in circuit.wires if name.endswith("_is_whole")))
    groups = {
        "sequencer": state(SEQUENCER) - circuit.nets(f"{SEQUENCER}digit_is_zero"),
        "registers": state(DECODER) | state(LIFE) | state(f"{WORKER}incoming_") | tallies,
        "busy and done": circuit.nets(f"{LIFE}command__busy", f"{LIFE}command__done"),
        "interrupt": circuit.nets("irq"),
        "acknowledgement": circuit.nets("wb_ack_o"),
        "RAM writes": {net for ram in rams for net in ram["WR_ADDR"] + ram["WR_EN"]},
    }
    assert all(groups.values())
    return groups


def stored_secret_cone(circuit, ties, public=PUBLIC_BY_DESIGN):
    """All that the mailbox is given counts as secret, the point too."""
    return circuit.cone(circuit.nets(f"{WORKER}incoming"), ties, circuit.nets(*public))


def control_leaks(circuit, plant=None, **options):
    """`test_termination.py` proves that `skips` is low in all commands but verification."""
    ties = switches(circuit, plant) | circuit.tie(f"{SEQUENCER}skips", 0)
    cone = stored_secret_cone(circuit, ties, **options)
    return {name for name, nets in control(circuit).items() if nets & cone}


def read_leaks(build, plant=None):
    """Only a few gates stand between the result's RAM and the bus, so those are tried in turn."""
    circuit = circuit_of(build)
    first, words, span = regmap.RESULT.address, build.core.operand_words, build.core.operand_stride
    ties = switches(circuit, plant) | circuit.tie(f"{SEQUENCER}skips", 0)
    secrets = stored_secret_cone(circuit, ties)
    read_data, result = circuit.nets("core.port__read_data"), circuit.nets(f"{DECODER}result")
    assert result <= secrets
    leaks = set()
    if read_data & stored_secret_cone(circuit, ties, [*PUBLIC_BY_DESIGN, f"{DECODER}result"]):
        leaks.add("round the result")

    cases = {
        "not done": [circuit.tie(f"{LIFE}command__done", 0)],
        "not OK": [
            circuit.tie(f"{LIFE}command__outcome", code) for code in range(16) if code != Outcome.OK
        ],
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


def write_leaks(circuit, address, plant=None, state=(), words=1):
    """Return the control that a word on the bus reaches, while it is addressed from `address` on.

    A few flip-flops copy the bus's data in every cycle. In the next, whatever the bus does then,
    it must get no further. `state` has ties for that cycle, and `words` addresses are covered.
    """
    flip_flops, ties = circuit.flip_flops(), switches(circuit, plant)
    lines = [*circuit.tie("wb_adr_i", address).items()]
    addressed = ties | dict(lines[exact_log2(words) :])
    known = circuit.constants(addressed)
    cone = circuit.cone(circuit.nets("wb_dat_i"), addressed, one_cycle=True)
    copies = {q for q, d in flip_flops.items() if d in cone} - circuit.nets(f"{WORKER}incoming")
    assert copies
    decided = {q: known[d] for q, d in flip_flops.items() if d in known}
    onward = circuit.cone(copies, ties | decided | dict(state), one_cycle=True)
    outputs = circuit.nets("irq", "wb_ack_o", "core.port__read_data")
    return onward & set(flip_flops.values()) | (cone | onward) & outputs
