"""In the netlist of a core with key slots, no key steers anything or goes round the two gates.

The secrets now include the key store, the secret stream's chain, `key` and the side port's data.
Every flip-flop of the signer counts as control, unless it is listed as data. The gates are the
result, when done, and the public chain's copy, when idle.

Two signals are declassified, besides the engine's flags. The comparison of the nonces tells only
whether software changed something, and the script compares all 16 words before it asks. The parity
check is always negative without a fault.

The cone can't tell apart what shares wires at different times. So three things are argued, and
tested by `test_hostile_software.py`, but not proved:

- The streams share the compressor, and a secret block leaves nothing there for a public one.
- `hash_blocks` shares its data lines with the chains. The cone is taken with its write strobe low,
  since that rises only in an idle core, when no script runs.
- Verification, which does branch on data, meets no key: the mailbox is erased after each command,
  and only a confirmation, which does not branch, reads a register before writing it.
"""

from itertools import product

import pytest
from core_builds import PLANTED_HASH, SIGNER_BUILDS
from leaks import PUBLIC_BY_DESIGN, SECRETS, SEQUENCER, circuit_of, control, switches, write_leaks

from octacurve.rtl.sha512.absorber import SECRET
from octacurve.spec import regmap

pytestmark = pytest.mark.full
every_build = pytest.mark.parametrize("build", SIGNER_BUILDS, ids=str)

SIGNER = r"core\.signer\."
SOURCES = rf"key_data|core\.worker\.incoming|{SIGNER}(store\.data|hasher\.(chain|block))"
# Every other flip-flop of the signer counts as control. `_0_` is a RAM's own output register.
DATAPATH = SIGNER + (
    r"(store\.(_0_|(late_)?data|stored|parity|parities)|mover\.(word|result)"
    r"|hasher\.(_0_|block|chain|due_word|absorber\.(plain|held|byte)"
    r"|compressor\.([a-ht]|(of_)?w\d+|[aet]_(bits|carries)|next_h|for_d|high_half|keyed(_f)?"
    r"|old|young)))"
)
DECLASSIFIED = {
    "the nonce comparison": SIGNER + "(same|differs)",
    "the parity check": SIGNER + r"store\.corrupt",
    "the engine's verdicts": "|".join(PUBLIC_BY_DESIGN),
}
RESULT, PUBLIC_CHAIN = r"core\.decoder\.result", SIGNER + r"hasher\.public_chain"


def tied(circuit, name, value):
    return dict.fromkeys(circuit.matching(SIGNER + name), value)


def key_cone(circuit, plant, public):
    """`hash_blocks` shares its data lines with the chains, but is written only in an idle core."""
    ties = switches(circuit, plant) | circuit.tie(f"{SEQUENCER}skips", 0)
    ties |= tied(circuit, r"window\.writes_blocks", 0)
    return circuit.cone(circuit.matching(SOURCES), ties, circuit.matching("|".join(public)))


def control_leaks(circuit, plant=None, declassified=DECLASSIFIED):
    state = circuit.matching(SIGNER + ".*") & circuit.flip_flops().keys()
    groups = control(circuit) | {
        "signer": state - circuit.matching(DATAPATH),
        "the signer's read addresses": circuit.matching(SIGNER + r"(store|hasher)\.read_address"),
        "side port": circuit.nets("key_ready", "key_refused"),
    }
    cone = key_cone(circuit, plant, declassified.values())
    assert circuit.matching(RESULT) <= cone
    return {name for name, nets in groups.items() if nets & cone}


def read_leaks(circuit, plant=None):
    ties, leaks = switches(circuit, plant), set()
    read_data = circuit.nets("core.port__read_data")
    if read_data & key_cone(circuit, plant, [*DECLASSIFIED.values(), RESULT, PUBLIC_CHAIN]):
        leaks.add("round the gates")

    closed = {
        "result before the end": (RESULT, circuit.tie("core.worker.life.command__done", 0)),
        "chain while busy": (PUBLIC_CHAIN, circuit.tie("core.worker.life.idle", 0)),
    }
    for name, (source, gate) in closed.items():
        if read_data & circuit.cone(circuit.matching(source), ties | gate, one_cycle=True):
            leaks.add(name)

    # The public chain's readable copy has two writers besides the bus and the scrub, a cycle late.
    (copy,) = (cell for name, cell in circuit.cells.items() if name.endswith("hasher.public"))
    sums = r"hasher\.compressor\.sum_valid"
    stream = r"hasher\.stream"
    moves = tied(circuit, r"mover\.lands", 1) | tied(circuit, r"conductor\.step\.sinks\.chain", 1)
    for writer in (
        tied(circuit, sums, 1) | tied(circuit, stream, SECRET),
        tied(circuit, sums, 0) | moves | tied(circuit, r"conductor\.step\.stream", SECRET),
    ):
        known = circuit.constants(ties | writer | tied(circuit, r"hasher\.scrubbing", 0))
        due = {q: known[d] for q, d in circuit.flip_flops().items() if d in known}
        known = circuit.constants(ties | due | tied(circuit, r"hasher\.restore", 0))
        if any(known.get(net) != 0 for net in copy.inputs["WR_EN"]):
            leaks.add("secret chain in the copy")
    return leaks


def bus_leaks(circuit, register, plant=None):
    """The word passes the RAMs' data lines, so each choice among their writers is tried."""
    writers = (r"hasher\.scrubbing", r"hasher\.compressor\.sum_valid", r"mover\.lands")
    writers = [circuit.matching(SIGNER + n) for n in (*writers, r"conductor\.step\.sinks\.chain")]
    flip_flops, leaks = circuit.flip_flops(), set()
    for levels in product((0, 1), repeat=len(writers)):
        state = {net: level for nets, level in zip(writers, levels, strict=True) for net in nets}
        leaks |= write_leaks(circuit, register.address, plant, state, register.words)
    if register == regmap.KEY:
        leaks -= {flip_flops[net] for net in circuit.matching(SIGNER + r"store\.data")}
    return leaks


@every_build
def test_no_key_reaches_the_control(build):
    assert control_leaks(circuit_of(build)) == set()


@every_build
def test_keys_reach_the_read_data_only_through_the_result_and_the_public_chain(build):
    assert read_leaks(circuit_of(build)) == set()


@every_build
def test_a_secret_on_the_bus_goes_only_to_the_store_or_the_mailbox(build):
    secrets = (regmap.KEY, *SECRETS)
    assert [each.name for each in secrets if bus_leaks(circuit_of(build), each)] == []


@pytest.mark.parametrize("name", DECLASSIFIED)
def test_each_declassification_does_reach_the_status(name):
    circuit = circuit_of(PLANTED_HASH)
    assert len(circuit.matching(DECLASSIFIED[name])) <= 3
    others = {other: wires for other, wires in DECLASSIFIED.items() if other != name}
    assert "registers" in control_leaks(circuit, declassified=others)


@pytest.mark.parametrize(
    ("check", "plant", "found"),
    [
        (control_leaks, "key_bit_delays_a_move", "signer"),
        (control_leaks, "key_bit_is_refused", "side port"),
        (read_leaks, "nonce_shows_as_blocks", "round the gates"),
        (read_leaks, "state_shows_early", "chain while busy"),
        (read_leaks, "secret_chain_is_copied", "secret chain in the copy"),
    ],
)
def test_a_planted_leak_is_found(check, plant, found):
    assert found in check(circuit_of(PLANTED_HASH), plant)


def test_a_planted_leak_from_the_bus_is_found():
    assert bus_leaks(circuit_of(PLANTED_HASH), regmap.KEY, "key_sets_the_options")
