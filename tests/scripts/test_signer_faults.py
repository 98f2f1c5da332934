"""Flips aimed at the signer's checks: of the second pass, of its scripts and of its store."""

from collections import defaultdict
from functools import partial
from itertools import product

import pytest
from builds import HASH_BUILDS
from register_user import RegisterUser

from octacurve.rtl.signer.slots import SlotStatus
from octacurve.rtl.signer.store import PAGE_WORDS, Place
from octacurve.sim import reference
from octacurve.spec import regmap
from octacurve.spec.commands import Command
from octacurve.spec.regmap import WORD_BITS, Outcome
from scripts.faults.campaign import CONTROL, DATA, strata
from scripts.probe.master import SIGNER
from scripts.probe.model import HOLDING, Probe

pytestmark = pytest.mark.full

KEY, FIRST_MESSAGE = bytes(range(32)), b"pay1"
HARMLESS = {None, 0, reference.to_int(reference.ED25519.sign(KEY, FIRST_MESSAGE)[32:])}
IDLE = "core.worker.life.idle"
LONGEST_END = 4_000  # cycles of a second pass, with the engine's run


@pytest.fixture
def probe():
    return Probe(HASH_BUILDS["fast-hash"])


def flip_flops(probe, within, kinds=(CONTROL, DATA)):
    found = strata(probe.signals, within)
    return [(probe.signals[index].name, bit) for kind in kinds for index, bit in found[kind]]


def begin_second_pass(probe, message):
    """Software leaves a challenge of its own, so that an engine that starts early gives no zero."""
    user = RegisterUser(probe)
    user.load(0, KEY)
    user.run(Command.KEY_PUBLIC)
    assert user.run(Command.SIGN_BEGIN, FIRST_MESSAGE)[0] == Outcome.OK
    probe.start(Command.SIGN_END, {regmap.SCALAR: 1})
    user.feed(message)
    user.end()


def ending_after(probe, disturb):
    """The outcome and the result, or None twice for a hang. The core is then as it was before."""
    probe.save()
    disturb()
    for _ in range(0, LONGEST_END, 100):
        probe.run(100)
        if probe.peek(IDLE):
            break
    result = reference.to_int(RegisterUser(probe).read(regmap.RESULT))
    ending = (probe.status("outcome"), result) if probe.status("done") else (None, None)
    probe.restore()
    return ending


def cycles_between_steps(probe):
    """Run while the script holds the engine, and stop in the first cycles of each step."""
    address, last, age = probe.find("conductor.address"), None, 0
    while probe.peek(HOLDING):
        age = age + 1 if probe.peek(address) == last else 0
        last = probe.peek(address)
        if age < 4:
            yield
        probe.run(1)


def test_no_flip_in_the_control_gets_s_for_another_message(probe):
    """A flip in the queue's pointer can replay the first message, which gets its own S."""
    begin_second_pass(probe, b"gift")
    bits = flip_flops(probe, SIGNER, [CONTROL])
    endings = [
        ending_after(probe, partial(probe.flip, *bit))
        for _ in cycles_between_steps(probe)
        for bit in bits
    ]
    assert len(endings) > 10_000
    assert {(Outcome.MESSAGE_CHANGED, 0), (Outcome.FAULT, 0)} <= set(endings)
    assert {result for _, result in endings} <= HARMLESS


def test_two_flips_do_get_another_s(probe):
    """So the test above can fail. The second flip mends the parity of the first."""

    def jump(bit):
        probe.flip(probe.find("conductor.address"), bit)
        probe.flip(probe.find("conductor.odd"), 0)

    begin_second_pass(probe, b"gift")
    assert any(
        ending_after(probe, partial(jump, bit))[1] not in HARMLESS
        for _ in cycles_between_steps(probe)
        for bit in range(6)
    )


def test_a_flip_in_a_step_or_its_address_stops_the_command(probe):
    """A jump to a step that refuses the slot is reported as that refusal."""
    begin_second_pass(probe, FIRST_MESSAGE)
    address, step, live = (probe.find(f"conductor.{n}") for n in ("address", "step", "live"))
    endings = {
        ending_after(probe, partial(probe.flip, name, bit))
        for _ in cycles_between_steps(probe)
        for name in ((address, step) if probe.peek(live) else (address,))
        for bit in (0, 5)
    }
    assert endings - {(Outcome.BAD_SLOT, 0)} == {(Outcome.FAULT, 0)}


def test_a_flip_in_any_mark_is_a_fault_that_empties_the_slots_and_keeps_their_locks(probe):
    user, locked = RegisterUser(probe), regmap.KEY_STATUS.field("locked")
    user.load(0, KEY)
    user.write(regmap.KEY_LOCK, 0b0001_0011)
    probe.run(4)
    copies = map(probe.find, ("slots.status", "slots.inverse"))
    bits = [*product(copies, range(SlotStatus.size)), (probe.find("window.options"), 1)]
    probe.save()
    for name, bit in bits:
        probe.flip(name, bit)
        probe.run(8)
        assert probe.finish() == (Outcome.FAULT, 0), (name, bit)
        marks = probe.read_word(regmap.KEY_STATUS.offset)
        assert (marks & ~locked.mask, locked.extract(marks) & 0b11) == (0, 0b11)
        probe.restore()


@pytest.mark.parametrize(
    ("register", "word"),
    [(regmap.KEY_LOCK, 0b0001_0011), (regmap.KEY, 0xFF), (regmap.KEY_OPTIONS, 2)],
    ids=["lock", "key", "options"],
)
def test_no_flip_during_a_write_changes_a_mark_unseen(probe, register, word):
    def marks():
        probe.run(8)
        return probe.finish()[0], probe.read_word(regmap.KEY_STATUS.offset)

    for slot in (0, 1):
        RegisterUser(probe).load(slot, KEY)
    probe.save()
    probe.write_word(register.offset, word)
    right, faults = marks()[1], 0
    bits = flip_flops(probe, r"^bus|signer\.(window|slots|\w+$)")
    for (name, bit), edge in product(bits, range(3)):
        probe.restore()
        probe.flip_in_write(name, bit, edge, register.offset, word)
        outcome, found = marks()
        assert found == right or outcome == Outcome.FAULT, (name, bit, edge)
        faults += outcome == Outcome.FAULT
    assert faults


@pytest.mark.parametrize(
    ("command", "slot"),
    [(Command.ERASE_KEY, 0), (Command.LOAD_SIGNING_KEY, 2)],
    ids=["pin", "lock"],
)
def test_no_flip_gets_a_command_past_a_pin_or_a_lock(probe, command, slot):
    user = RegisterUser(probe)
    for full in (0, 1):  # so that an erasure differs from a fault's purge
        user.load(full, KEY)
    user.write(regmap.KEY_LOCK, 0b0001_0101)
    user.select(slot)
    before = probe.read_word(regmap.KEY_STATUS.offset)
    probe.start(command, {regmap.KEY: 1})
    bits = flip_flops(probe, r"signer\.(conductor|\w+$)")
    causes = defaultdict(list)
    for cycle in range(12):
        probe.save()
        for name, bit in bits:
            probe.flip(name, bit)
            probe.run(100)
            causes[probe.read_word(regmap.KEY_STATUS.offset)].append((name, bit, cycle))
            probe.restore()
        probe.run(1)
    del causes[before], causes[before & regmap.KEY_STATUS.field("locked").mask]
    assert not causes


def flip_at_rest(probe):
    probe.flip(probe.find("store.words"), (Place.KEY + 3) * (WORD_BITS + 1) + 7)


def write_unasked(probe):
    probe.flip(probe.find("store.valid"), 0)


def misdirect_a_scrub(probe):
    address = probe.find("store.address")
    probe.start(Command.WIPE, {})
    while probe.peek(address) != PAGE_WORDS:
        probe.run(1)
    probe.flip(address, PAGE_WORDS.bit_length() - 1)


@pytest.mark.parametrize("damage", [flip_at_rest, write_unasked, misdirect_a_scrub])
def test_only_its_parity_keeps_a_damaged_key_from_use(probe, damage):
    def exchange():
        probe.start(Command.KEY_EXCHANGE, {regmap.POINT: 9})
        return probe.finish()

    RegisterUser(probe).load(0, KEY, Command.LOAD_EXCHANGE_KEY)
    right = exchange()
    damage(probe)
    probe.finish()
    probe.save()
    assert exchange() == (Outcome.FAULT, 0)
    assert probe.read_word(regmap.KEY_STATUS.offset) == 0

    probe.restore()
    store = probe.find("store.words")
    for index in range(regmap.KEY.words):
        word = probe.peek(store, index)
        probe.poke(store, word ^ word.bit_count() % 2 << WORD_BITS, index)
    outcome, result = exchange()
    assert outcome == Outcome.OK
    assert result != right[1]
