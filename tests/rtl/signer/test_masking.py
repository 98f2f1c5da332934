"""A masked core gives the answers of any other, from keys that it holds in shares."""

from contextlib import closing
from random import Random

import pytest
from amaranth.sim import Simulator

from octacurve.errors import RequestError, UserError
from octacurve.protocol.requests import Exchange, Sign, Store
from octacurve.rtl.signer.trivium import Trivium
from octacurve.sim import reference as ref
from octacurve.sim.core.hash_target import HashCoreTarget
from octacurve.sim.core.slot_target import SlotTarget
from octacurve.spec import regmap
from octacurve.spec.build import STREAM_BUS, Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import Outcome
from scripts.probe.model import Probe

MASKED = Build(with_hash=True, masked=True)


@pytest.mark.parametrize("protect", [False, True])
def test_its_answers_are_the_standards(protect):
    """The nonce's hash ends in its first block, fills it, or takes several."""
    rng = Random(protect)
    with closing(HashCoreTarget(MASKED, protect=protect)) as core:
        key, u = rng.randbytes(32), rng.randbytes(32)
        assert core.run(Exchange(key, u)).result == ref.x25519(key, u)
        for size, context in ((79, b""), (80, b""), (300, b"context")):
            message = rng.randbytes(size)
            signature = core.run(Sign(key, message, context)).result
            assert signature == ref.ED25519.sign(key, message, context)


def test_a_guarded_key_makes_hedged_signatures_only_with_protection():
    seed, message = bytes(range(32)), b"message"
    with closing(SlotTarget(MASKED, protect=True)) as core:
        public = core.run(Store(seed, signs=True, guarded=True, slot=2)).result
        request = Sign(public, message, hedged=True, slot=2)
        signatures = {core.run(request).result for _ in range(2)}
        assert [ref.ED25519.verify(public, message, each) for each in signatures] == [True, True]
        core._protect = False
        with pytest.raises(RequestError, match="protect"):
            core.run(request)


@pytest.mark.full
def test_each_use_changes_both_shares_and_no_abort_spoils_them():
    rng, probe = Random(0), Probe(MASKED)
    key, stores = rng.getrandbits(256), [probe.find(f"store.{n}") for n in ("words", "masks")]

    def shares():
        return [sum(probe.peek(s, n) % 2**32 << 32 * n for n in range(8)) for s in stores]

    probe.write_word(regmap.KEY_OPTIONS.offset, 0)
    probe.start(Command.LOAD_EXCHANGE_KEY, {regmap.KEY: key})
    assert probe.finish()[0] is Outcome.OK
    seen = set()
    for cycles in range(0, 500, 3):
        random = {each: rng.getrandbits(256) for each in (regmap.RANDOM_SCALE, regmap.RANDOM_BLIND)}
        probe.start(Command.PROTECTED_KEY_EXCHANGE, random | {regmap.POINT: 9})
        probe.run(cycles)
        probe.write_word(regmap.ABORT.offset, 1)
        assert probe.finish()[0] is Outcome.ABORTED
        one, other = shares()
        assert one ^ other == key
        seen |= {one, other}
    assert len(seen) > 150


@pytest.mark.full
def test_no_flip_during_a_refresh_changes_a_key_unseen():
    rng, probe = Random(0), Probe(MASKED)
    key, stores = rng.getrandbits(256), [probe.find(f"store.{n}") for n in ("words", "masks")]
    probe.write_word(regmap.KEY_OPTIONS.offset, 0)
    probe.start(Command.LOAD_EXCHANGE_KEY, {regmap.KEY: key})
    probe.finish()
    probe.save()
    for name, bit in (("hasher.masked.chain1", 100), ("mover.word", 40)):
        emptied = 0
        for cycles in range(400):
            probe.restore()
            probe.start(Command.KEY_EXCHANGE, {regmap.POINT: 9})
            probe.run(cycles)
            probe.flip(probe.find(name), bit)
            probe.run(600)
            if probe.read_word(regmap.KEY_STATUS.offset):
                words = (probe.peek(stores[0], n) ^ probe.peek(stores[1], n) for n in range(8))
                assert sum(word % 2**32 << 32 * n for n, word in enumerate(words)) == key
            else:
                emptied += 1
        assert emptied


def trivium(state):
    """As its specification has it, with s(1) at index 1."""
    s = [None, *state]
    while True:
        t1, t2, t3 = s[66] ^ s[93], s[162] ^ s[177], s[243] ^ s[288]
        yield t1 ^ t2 ^ t3
        t1 ^= s[91] & s[92] ^ s[171]
        t2 ^= s[175] & s[176] ^ s[264]
        t3 ^= s[286] & s[287] ^ s[69]
        s = [None, t3, *s[1:93], t1, *s[94:177], t2, *s[178:288]]


def test_the_masks_are_triviums_stream():
    source, stream = Trivium(), trivium([0] * 285 + [1] * 3)

    async def bench(context):
        context.set(source.runs, 1)
        for _ in range(60):
            await context.tick()
            assert context.get(source.random) == sum(next(stream) << n for n in range(32))

    simulator = Simulator(source)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()


@pytest.mark.parametrize(
    "options",
    [{}, {"with_hash": True, "bus": STREAM_BUS}, {"with_hash": True, "commands": "verify"}],
)
def test_masking_without_slots_is_refused(options):
    with pytest.raises(UserError, match="keys in slots"):
        Build.named(masked=True, **options)
