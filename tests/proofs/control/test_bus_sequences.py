"""Long seeded sequences of arbitrary bus operations, against a model of the registers."""

import random
import struct
from functools import cache

import pytest
import register_model as manual
from core_builds import PLANTED, PLANTED_MOTE
from open_core import SAME, SETUPS, WHOLE_WORD, OpenCore
from program_paths import decode, explore
from register_model import Layout, MismatchError, RegisterModel

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.sim import reference as ref
from octacurve.spec.commands import Command
from octacurve.spec.regmap import Subset

OFFSETS = range(0, 2048, 4)


@cache
def engine_cycles(build, code):
    microcode = compile_commands(build)
    if code == Command.VERIFY:
        return explore(microcode, decode(microcode), code)[:2]
    return (microcode.cycles(code),) * 2


def layout_of(build):
    return Layout(build.curve.name, only_exchanges=build.subset is Subset.EXCHANGE)


class Master:
    """Does everything both to the core and to the model."""

    def __init__(self, core, build, periods, seed):
        bus, engine = periods
        self._slack = slack = 20 + 12 * engine // bus  # for the handshakes, in both clocks

        erasure = build.mailbox_words  # cycles of the bus

        def duration(code):
            cycles = engine_cycles(build, Command(code or Command.WIPE))
            least, most = (n * engine // bus + erasure * (1 if code else 2) for n in cycles)
            return range(least - slack, most + slack)

        self._core, self._rng = core, random.Random(seed)
        self._layout = layout_of(build)
        self._model = RegisterModel(self._layout, build.profile.digits, duration)
        self._model.reset()
        self.outcomes, self.races = set(), 0

    def read(self, offset):
        word = self._core.read(offset // 4)
        self._model.expect_read(offset, word)
        self._catch_up()
        if offset == manual.STATUS and word & manual.DONE:
            self.outcomes.add(word >> 8)
        return word

    def write(self, offset, word, strobes=WHOLE_WORD):
        self._core.write(offset // 4, word, strobes)
        self._model.advance(self._core.cycle - 1)  # a command may end while the write is under way
        self.races += len({bool(state.job) for state in self._model.states}) == 2
        self._model.write(offset, word, strobes)
        self._catch_up()

    def pause(self, cycles):
        self._core.order("pause", cycles)
        self._catch_up()

    def _catch_up(self):
        self._model.advance(self._core.cycle)
        self._model.expect_interrupt(self._core.irq)

    def do_anything(self, count, *, disturb=True):
        """Without `disturb`, nothing starts or stops a command."""
        rng, layout = self._rng, self._layout
        for _ in range(count):
            offset = rng.choice(rng.choice([OFFSETS, OFFSETS[:8], layout.result, layout.operands]))
            if rng.random() < 0.1:  # an alias, if the decoder ignored this bit
                offset ^= 4 << rng.randrange(9)
            small = rng.randrange(16)
            word = rng.choice([small, small | 1 << rng.randrange(32), rng.getrandbits(32)])
            match rng.choices(["read", "write", "part", "pause", "reset"], [50, 40, 3, 6, 0.2])[0]:
                case "read":
                    self.read(offset)
                case "write" if disturb or offset not in (manual.COMMAND, manual.ABORT):
                    self.write(offset, word)
                case "part":
                    self.write(offset, word, rng.randrange(WHOLE_WORD))
                case "pause":
                    self.pause(rng.randrange(4))
                case "reset" if disturb:
                    self._core.order("reset")
                    self._model.reset()
                    self._catch_up()

    def near_the_end(self):
        starts = [state.job.ends.start for state in self._model.states if state.job]
        self.pause(
            max(min(starts, default=0) - self._core.cycle, 0) + self._rng.randrange(self._slack)
        )

    def finish(self):
        self.near_the_end()
        self.do_anything(self._slack, disturb=False)
        while self.read(manual.STATUS) & manual.BUSY:
            self.pause(500)

    def churn(self, rounds):
        """Wipes are short, so anything can be made to meet the end of one."""
        for _ in range(rounds):
            self.write(manual.ABORT, 1)
            if self._rng.getrandbits(1):
                self.finish()
                self.write(manual.COMMAND, manual.WIPE)
            self.near_the_end()
            self.do_anything(self._rng.randrange(100))

    def run(self, code, operands):
        """Operands that are not given keep whatever was written as the last wipe ended."""
        self.write(manual.ABORT, 1)
        self.finish()
        self.write(manual.COMMAND, manual.WIPE)
        self.do_anything(200, disturb=False)
        self.near_the_end()
        while self.read(manual.STATUS) & manual.BUSY:
            self.write(self._rng.choice(self._layout.scalar), self._rng.getrandbits(32))
        padded = b"".join(operand.ljust(self._layout.size, b"\0") for operand in operands)
        words = [word for (word,) in struct.iter_unpack("<I", padded)]
        for offset, word in self._rng.sample(
            list(zip(self._layout.operands, words, strict=False)), len(words)
        ):
            self.write(offset, word)
        self.write(manual.COMMAND, code)
        for offset in self._layout.scalar:  # before the engine has read them
            self.write(offset, self._rng.getrandbits(32))
        self.do_anything(200, disturb=False)
        self.finish()
        for offset in self._layout.result:
            self.read(offset)


def cases(layout, rng):
    """Every command, and every outcome that needs no fault. Random operands fill their words."""
    size, montgomery = layout.size, ref.MONTGOMERY[layout.curve]
    key, u, unused, mask, *fresh = (rng.randbytes(size) for _ in range(6))
    clamped = montgomery.clamp(montgomery.to_bytes(ref.to_int(key) % 2**montgomery.bits))
    masked = ((clamped + ref.to_int(mask)) % 256**size).to_bytes(size, "little")
    scalars = (key, b""), (masked, mask)
    yield manual.EXCHANGE, [key, b""]
    yield manual.PROTECTED_EXCHANGE, [key, u]
    yield manual.PROTECTED_EXCHANGE, [key, u, *[b""] * 4]
    yield manual.EXCHANGE, [key, u, unused, mask, *fresh]
    for scalar, its_mask in scalars:
        yield manual.PROTECTED_EXCHANGE, [scalar, u, unused, its_mask, *fresh]
    if not layout.signs:
        return
    eddsa = ref.EDWARDS[layout.curve]
    seed = rng.randbytes(eddsa.size)
    public, signature = eddsa.public(seed), eddsa.sign(seed, b"")
    r, s = signature[: eddsa.size], signature[eddsa.size :]
    yield manual.BASE_MULTIPLY, [b""]
    yield manual.VERIFY, [eddsa.to_bytes(eddsa.hash_to_scalar(r + public, b"")), public, r, s]
    yield manual.VERIFY, [key, public, r, s]
    yield manual.POINT_MULTIPLY, [key, b"\x02"]
    yield manual.POINT_MULTIPLY, [key, public]
    codes = manual.PROTECTED_BASE_MULTIPLY, manual.PROTECTED_POINT_MULTIPLY
    for code, (scalar, its_mask) in zip(codes, scalars, strict=True):
        yield code, [scalar, public, unused, its_mask, *fresh]


def short_sequence(plant=None, build=PLANTED, code=manual.BASE_MULTIPLY):
    with OpenCore(build, SAME, plant) as core:
        master = Master(core, build.core, SAME, seed=1)
        master.churn(60)
        master.run(code, [b""])
        return master


def test_a_short_sequence_matches_the_manual():
    master = short_sequence()
    assert master.outcomes - {manual.MISSING_OPERAND} == {manual.OK, manual.ABORTED}
    assert master.races > 100


@pytest.mark.parametrize(("build", "periods"), SETUPS)
def test_a_long_sequence_matches_the_manual(build, periods):
    seed, layout = f"{build} {periods}", layout_of(build.core)
    with OpenCore(build, periods) as core:
        master = Master(core, build.core, periods, seed)
        for code, operands in cases(layout, random.Random(seed)):
            master.churn(40)
            master.run(code, operands)
    impossible = {manual.FAULT}
    if not layout.signs:
        impossible |= {manual.BAD_POINT, manual.BAD_SIGNATURE}
    assert master.outcomes == {*range(7), manual.MISSING_OPERAND} - impossible


@pytest.mark.parametrize(
    "plant",
    [
        "busy_takes_operands",
        "flags_outlive_an_abort",
        "high_bits_make_a_command",
        "operand_acknowledges",
    ],
)
def test_a_planted_departure_is_found(plant):
    with pytest.raises(MismatchError):
        short_sequence(plant)


@pytest.mark.full
@pytest.mark.parametrize("plant", ["spare_words_are_mapped", "every_command_is_known"])
def test_a_planted_departure_of_a_mote_core_is_found(plant):
    short_sequence(None, PLANTED_MOTE, manual.EXCHANGE)
    with pytest.raises(MismatchError):
        short_sequence(plant, PLANTED_MOTE, manual.EXCHANGE)
