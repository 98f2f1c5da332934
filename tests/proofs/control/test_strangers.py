"""Jobs on the stream port are strangers to each other.

The cone of one engine's secrets, as in `test_secret_flow.py`, reaches no control anywhere, and
nothing of another engine unless that holds the shared inverter. `test_stream_handshakes.py` proves
that one holds it at a time. Twin cores with different secrets, as in `test_wipe.py`, show that the
inverter, the hash and the port pass nothing from one job to the next.
"""

import struct

import pytest
from builds import POOL
from core_builds import PLANTED_POOL
from leaks import circuit_of, switches
from open_core import SAME
from twins import Twins

from octacurve.protocol.packets import AnswerPacket, request_packet
from octacurve.rtl.stream.parser import Part
from octacurve.sim import reference as ref
from octacurve.spec.packets import Job
from octacurve.spec.regmap import Outcome

FIRST, SECOND = (f"core.cluster0.runner{n}." for n in range(2))
SEED, PEER = bytes(range(32)), bytes(range(9, 41))
WIPE_CYCLES = 1000


def control(circuit):
    return {
        "handshakes": circuit.nets("s_axis_tready", "m_axis_tvalid", "m_axis_tlast"),
        "sequencers": circuit.matching(r".*\.sequencer\.(timer|address|waiting|finished)"),
        "loans": circuit.matching(r".*\.inverter\.(turn|elapsed|idle)"),
        "runners": circuit.matching(r".*\.(fsm_state|overdue|spoilt)"),
    }


def ties_of(circuit, plant):
    skips = circuit.matching(r".*\.sequencer\.skips")
    return switches(circuit, plant) | dict.fromkeys(skips, 0)


def leaks(plant=None):
    circuit = circuit_of(PLANTED_POOL)
    public = circuit.matching(r".*\.selector\.(failed|starved|passed)")
    ties = ties_of(circuit, plant) | circuit.tie(f"{SECOND}worker.engine.holds", 0)
    cone = circuit.cone(circuit.nets(f"{FIRST}worker.incoming"), ties, public)
    assert circuit.nets("m_axis_tdata") <= cone
    groups = control(circuit) | {
        "the other": circuit.matching(f"{SECOND}.*") & set(circuit.flip_flops())
    }
    shared = circuit.matching(r"core\.cluster0\.inverter\.result")
    return {name for name, nets in groups.items() if (nets - shared) & cone}


@pytest.mark.parametrize(
    ("plant", "found"),
    [
        (None, None),
        ("inverse_goes_to_all", "the other"),
        ("result_delays_its_answer", "handshakes"),
    ],
)
def test_an_engines_secrets_reach_only_its_answer(plant, found):
    assert found in leaks(plant) if plant else leaks() == set()


def test_an_operand_steers_nothing_in_the_port():
    circuit = circuit_of(PLANTED_POOL)
    stored = circuit.matching(r".*\.worker\.incoming")

    def reached(part):
        ties = ties_of(circuit, None) | circuit.tie("core.intake.parser.part", part.value)
        cone = circuit.cone(circuit.nets("s_axis_tdata"), ties, stored)
        return {name for name, nets in control(circuit).items() if nets & cone}

    assert reached(Part.OPERAND) == set()
    assert "handshakes" in reached(Part.COMMAND)


class StreamTwins(Twins):
    def __init__(self, stack, plant=None):
        super().__init__(stack, PLANTED_POOL, SAME, plant)

    def settle(self):
        self.order("pause", WIPE_CYCLES)
        assert len({core.cycle for core in self.cores}) == 1

    def send(self, tag, job, *public, secret=None, cut=0):
        """Each twin gets its own secret, unless one is given."""
        for core in self.cores:
            packet = request_packet(POOL, tag, job, secret or self.rng.randbytes(32), *public)
            words = struct.unpack(f"<{len(packet) // 4}I", packet)[: -cut or None]
            for number, word in enumerate(words, 1):
                core.order("beat", word, 0b1111, int(number == len(words)))

    def receive(self):
        packets = (
            struct.pack("<10I", *(core.order("take") for _ in range(10))) for core in self.cores
        )
        return list(map(AnswerPacket.of, packets))


def remains(twins):
    found = set()
    for job, *public, cut in (
        (Job.SEED_PUBLIC, 0),
        (Job.EXCHANGE, PEER, 0),
        (Job.EXCHANGE_PUBLIC, 0),
        (Job.EXCHANGE, PEER, 3),
        (Job.SEED_PUBLIC, 1),
    ):
        twins.send(1, job, *public, cut=cut)
        assert twins.differences()
        twins.receive()
        twins.settle()
        found |= twins.differences()
    return found


@pytest.mark.parametrize(
    ("plant", "remnant"), [(None, ""), ("job_is_not_wiped", "registers"), ("seed_stays", "hasher")]
)
def test_nothing_remains_of_a_job(stack, plant, remnant):
    found = remains(StreamTwins(stack, plant))
    assert any(remnant in name for name in found) if plant else found == set()


def test_nothing_remains_after_a_reset_at_any_moment(stack):
    twins = StreamTwins(stack)
    twins.send(1, Job.SEED_PUBLIC)
    twins.send(2, Job.SEED_PUBLIC)
    for pause in (0, 7, 60, 150, 200, *[1700] * 10):
        twins.order("pause", pause)
        assert twins.remains(lambda twins: twins.order("reset")) == set()


def test_an_engine_is_the_same_whatever_its_neighbours_secret(stack):
    twins = StreamTwins(stack)
    twins.send(1, Job.EXCHANGE_PUBLIC)
    twins.send(2, Job.EXCHANGE_PUBLIC, secret=SEED)
    for _ in range(60):
        twins.order("pause", 271)
        assert not [name for name in twins.differences() if name.startswith(SECOND)]
    assert len(set(twins.receive())) == 2
    assert set(twins.receive()) == {(2, Outcome.OK, ref.x25519(SEED, bytes([9]) + bytes(31)))}


@pytest.mark.parametrize(
    ("victim", "bit", "pause"),
    [
        ("engine.sequencer.counter", 0, 3000),
        ("life.awaiting", 0, 11_500),  # while it has the inverter
        pytest.param("engine.sequencer.counter", 7, 3000, marks=pytest.mark.full),
    ],
)
def test_a_fault_fails_only_its_own_job(stack, victim, bit, pause):
    twins, public = StreamTwins(stack), ref.ed25519_public(SEED)
    twins.send(1, Job.EXCHANGE_PUBLIC)
    twins.send(2, Job.SEED_PUBLIC, secret=SEED)
    twins.order("pause", pause)
    twins.order("flip", f"{FIRST}worker.{victim}", bit)
    answers = set(twins.receive())
    twins.send(3, Job.SEED_PUBLIC, secret=SEED)
    answers |= {*twins.receive(), *twins.receive()}
    assert answers == {(1, Outcome.FAULT, bytes(32)), *((n, Outcome.OK, public) for n in (2, 3))}
    twins.settle()
    assert twins.differences() == set()


def test_a_job_that_hangs_is_answered_and_wiped(stack):
    twins = StreamTwins(stack, "hangs")
    twins.send(1, Job.EXCHANGE_PUBLIC)
    assert set(twins.receive()) == {(1, Outcome.FAULT, bytes(32))}
    twins.order("flip", "plant_hangs", 0)
    twins.settle()
    assert twins.differences() == set()
    twins.send(2, Job.SEED_PUBLIC, secret=SEED)
    assert set(twins.receive()) == {(2, Outcome.OK, ref.ed25519_public(SEED))}
