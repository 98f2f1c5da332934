"""The side port, and what empties a slot, on the Verilog of the whole core.

The port must load, lock, refuse and wait as `docs/hardware.md` says, through an erasure half-way
and a race with software. A reset and a fault empty the slots; a reset of the engine alone does not.
"""

import random

import pytest
from core_builds import PLANTED_HASH, SIGNER_BUILDS
from open_core import FAST_ENGINE, SAME, SLOW_ENGINE, OpenCore
from register_user import RegisterUser

from octacurve.rtl.signer.store import PAGE_WORDS, STORE_WORDS
from octacurve.sim import reference
from octacurve.spec import regmap
from octacurve.spec.commands import Command
from octacurve.spec.regmap import KEY_SLOTS, Outcome

pytestmark = pytest.mark.full

RNG = random.Random(8)
KEY, OTHER_KEY, PEER = (RNG.randbytes(32) for _ in range(3))
NO_KEY = bytes(32)


class Bench(RegisterUser):
    def offer(self, *arguments, **options):
        """Return whether the port refuses the key."""
        self.core.offer(*arguments, **options)
        return self.drain()

    def drain(self):
        for _ in range(1000):
            if not self.core.order("offered"):
                return bool(self.core.order("refused"))
            self.core.order("pause", 8)
        raise AssertionError("the port waits for ever")

    def marks(self, slot):
        names = (field.name for field in regmap.KEY_STATUS.fields)
        return {name for name in names if self.field(regmap.KEY_STATUS, name) >> slot & 1}

    def stored(self, slot):
        """Straight from the RAM, which is quicker than a public key."""
        self.core.order("pause", 2)
        (text,) = (text for name, text in self.core.state().items() if name.endswith(".words"))
        store = bytes.fromhex(text)
        step = len(store) // STORE_WORDS
        words = range(slot * PAGE_WORDS, slot * PAGE_WORDS + regmap.KEY.words)
        return b"".join(store[word * step :][:4] for word in words)

    def erase(self, slot):
        self.select(slot)
        assert self.run(Command.ERASE_KEY)[0] == Outcome.OK


def keys_from_the_port_work(bench):
    assert not bench.offer(3, KEY)
    assert not bench.offer(1, OTHER_KEY, signs=False, gap=5)
    assert (bench.marks(3), bench.marks(1)) == ({"signs", "from_port"}, {"exchanges", "from_port"})
    bench.select(3)
    assert bench.run(Command.KEY_PUBLIC) == (Outcome.OK, reference.ED25519.public(KEY))
    bench.select(1)
    shared = reference.MONTGOMERY["25519"].exchange(OTHER_KEY, PEER)
    assert bench.run(Command.KEY_EXCHANGE, point=PEER) == (Outcome.OK, shared)


def the_first_word_names_the_slot_and_the_last_the_scheme(bench):
    bench.offer(2, KEY[:4], signs=False, lock=True)
    assert bench.marks(2) == {"from_port", "locked"}
    bench.offer(0, KEY[4:28], signs=False)
    bench.offer(1, KEY[28:], signs=True)
    assert [bench.stored(slot) for slot in range(KEY_SLOTS)] == [NO_KEY, NO_KEY, KEY, NO_KEY]
    assert bench.marks(2) == {"signs", "from_port", "locked"}


def a_guard_from_any_word_lasts_as_long_as_the_key(bench):
    bench.offer(1, KEY[:12])
    bench.offer(1, KEY[12:16], guard=True)
    bench.offer(1, KEY[16:])
    assert bench.marks(1) == {"signs", "from_port", "guarded"}
    bench.select(1)
    assert bench.run(Command.KEY_PUBLIC)[0] == Outcome.NEEDS_PROTECTION
    public = bench.run(Command.PROTECTED_KEY_PUBLIC, random_scale=PEER, random_blind=OTHER_KEY)
    assert public == (Outcome.OK, reference.ED25519.public(KEY))
    bench.erase(1)
    bench.offer(1, KEY)
    assert bench.offer(1, KEY, guard=True)
    assert bench.marks(1) == {"signs", "from_port"}


def a_full_or_locked_slot_refuses(bench):
    bench.load(0, KEY)
    bench.offer(1, KEY, lock=True)
    bench.erase(1)
    bench.write(regmap.KEY_LOCK, 1 << 2)
    for slot, key, marks in ((0, KEY, {"signs"}), (1, NO_KEY, {"locked"}), (2, NO_KEY, {"locked"})):
        assert bench.offer(slot, OTHER_KEY, signs=False, lock=True)
        assert (bench.stored(slot), bench.marks(slot)) == (key, marks)
    assert bench.load(1, KEY) == Outcome.BAD_SLOT
    assert not bench.offer(3, OTHER_KEY)


def the_port_waits_for_a_hash_and_a_wipe(bench):
    bench.write(regmap.COMMAND, Command.HASH)
    bench.core.offer(0, KEY)
    bench.core.order("pause", 1000)
    bench.write(regmap.ABORT, 1)
    bench.core.order("pause", 200)
    assert bench.core.order("offered") == regmap.KEY.words
    assert not bench.drain()
    assert bench.stored(0) == KEY


def half_a_key_outlasts_a_wipe_and_serves_nobody(bench):
    bench.offer(0, KEY[:16])
    assert bench.load(0, OTHER_KEY) == Outcome.BAD_SLOT
    assert bench.run(Command.KEY_PUBLIC)[0] == Outcome.BAD_SLOT
    assert bench.run(Command.KEY_EXCHANGE, point=PEER)[0] == Outcome.BAD_SLOT
    assert not bench.offer(0, KEY[16:])
    assert bench.stored(0) == KEY


def an_erase_half_way_refuses_the_rest(bench):
    """Otherwise software could learn the rest by trial, a word at a time."""
    for cut in range(4, len(KEY), 4):
        for replacement in (NO_KEY, OTHER_KEY):
            with bench.core.branch():
                bench.offer(1, KEY[:cut])
                bench.erase(1)
                if any(replacement):
                    assert bench.load(1, replacement) == Outcome.OK
                assert bench.offer(1, KEY[cut:])
                assert bench.stored(1) == replacement
                assert bench.marks(1) == ({"signs"} if any(replacement) else set())


def a_race_with_software_has_one_winner(bench):
    """The port starts in each cycle of software's load, for the same slot and for another."""
    winners = set()
    for delay in range(40):
        for slot in (0, 1):
            with bench.core.branch():
                bench.core.offer(slot, KEY[:4], gap=delay)
                bench.core.offer(slot, KEY[4:], gap=delay % 3)
                loaded = bench.load(0, OTHER_KEY) == Outcome.OK
                refused = bench.drain()
                assert refused == (loaded and slot == 0)
                assert bench.stored(0) == (OTHER_KEY if loaded else KEY)
                assert slot == 0 or (loaded and bench.stored(1) == KEY)
                winners.add((slot, loaded))
    assert winners == {(0, False), (0, True), (1, True)}


def a_key_that_waits_through_reset_comes_first(bench):
    for delay in range(240, 300, 3):  # the scrub ends among these
        with bench.core.branch():
            bench.core.order("reset")
            bench.core.offer(0, KEY, lock=True)
            bench.core.order("pause", delay)
            bench.load(0, OTHER_KEY)
            assert bench.load(0, OTHER_KEY) == Outcome.BAD_SLOT
            assert (bench.stored(0), bench.marks(0)) == (KEY, {"signs", "from_port", "locked"})


def reset_and_a_fault_empty_the_slots(bench):
    bench.load(0, KEY)
    bench.offer(1, KEY, signs=False, lock=True)
    bench.offer(2, KEY[:16])
    for order, locks in (
        (["reset"], set()),
        (["flip", "core.worker.life.signer__awaiting", 0], {"locked"}),
    ):
        with bench.core.branch():
            bench.core.order(*order)
            bench.core.order("pause", 2)
            bench.finish()
            assert [bench.marks(slot) for slot in range(3)] == [set(), locks, set()]
            assert {bench.stored(slot) for slot in range(3)} == {NO_KEY}


def a_reset_of_the_engine_keeps_the_keys(bench):
    """In each cycle of a command's last 150, which cover the erasure, and just after."""
    core, outcomes = bench.core, set()
    bench.load(0, KEY)
    for command in (Command.REDUCE, Command.WIPE):
        for operand in (regmap.SCALAR, regmap.POINT):
            bench.write(operand, KEY)
        bench.write(regmap.COMMAND, command)
        start = core.cycle
        with core.branch():
            core.settle()
            length = core.cycle - start
        core.order("pause", max(length - 150, 0))
        for _ in range(160):
            with core.branch():
                core.order("core_reset")
                core.order("pause", 8)
                outcomes.add(bench.finish()[0])
                assert bench.marks(0) == {"signs"}
            core.order("pause", 1)
        core.settle()
    assert outcomes == {Outcome.ABORTED, Outcome.OK}
    assert bench.stored(0) == KEY


SCENES = [
    keys_from_the_port_work,
    the_first_word_names_the_slot_and_the_last_the_scheme,
    a_guard_from_any_word_lasts_as_long_as_the_key,
    a_full_or_locked_slot_refuses,
    the_port_waits_for_a_hash_and_a_wipe,
    half_a_key_outlasts_a_wipe_and_serves_nobody,
    an_erase_half_way_refuses_the_rest,
    a_race_with_software_has_one_winner,
    a_key_that_waits_through_reset_comes_first,
    reset_and_a_fault_empty_the_slots,
]


def play(scene, build, periods=SAME, plant=None):
    with OpenCore(build, periods, plant) as core:
        core.settle()
        scene(Bench(core))


@pytest.mark.parametrize("build", SIGNER_BUILDS, ids=str)
@pytest.mark.parametrize("scene", SCENES)
def test_the_slots_behave_as_the_manual_says(scene, build):
    play(scene, build)


@pytest.mark.parametrize("periods", [SAME, SLOW_ENGINE, FAST_ENGINE], ids=str)
def test_the_keys_outlast_a_reset_of_the_engine(periods):
    play(a_reset_of_the_engine_keeps_the_keys, PLANTED_HASH, periods)


@pytest.mark.parametrize(
    ("plant", "scene"),
    [
        ("port_ignores_locks", a_full_or_locked_slot_refuses),
        ("claim_outlives_an_erase", an_erase_half_way_refuses_the_rest),
        ("software_ignores_claims", half_a_key_outlasts_a_wipe_and_serves_nobody),
        ("port_never_waits", a_race_with_software_has_one_winner),
        ("fault_keeps_the_keys", reset_and_a_fault_empty_the_slots),
        ("engine_reset_is_a_fault", a_reset_of_the_engine_keeps_the_keys),
    ],
)
def test_a_planted_fault_is_found(plant, scene):
    with pytest.raises(AssertionError):
        play(scene, PLANTED_HASH, plant=plant)
