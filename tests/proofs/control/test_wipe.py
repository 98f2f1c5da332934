"""After a wipe, two cores that held different secrets agree in every flip-flop and RAM word."""

import random
from contextlib import ExitStack, contextmanager

import pytest
from core_builds import PLANTED
from open_core import SAME, SETUPS, OpenCore
from state_table import secret_commands

from octacurve.rtl import regmap
from octacurve.rtl.commands import compile_commands
from octacurve.rtl.regmap import PROTECTED, Command, Outcome
from octacurve.sim import reference

SECRETS = (regmap.SCALAR, regmap.RANDOM_SCALE, regmap.RANDOM_BLIND)


def fair_point(curve):
    """An encoded Edwards point also serves as u."""
    if edwards := reference.EDWARDS.get(curve.name):
        return reference.to_int(edwards.encode(edwards.base))
    return curve.base_u


class Twins:
    """Two cores that get the same orders in the same cycles, but never the same secret."""

    def __init__(self, stack, build, periods=SAME, plant=None):
        self.cores = [stack.enter_context(OpenCore(build, periods, plant)) for _ in range(2)]
        self.profile, self._periods = build.profile, periods
        self.rng = random.Random(f"{build} {periods}")
        self.settle()

    def order(self, *words):
        for core in self.cores:
            core.order(*words)

    def write(self, register, word):
        for core in self.cores:
            core.write(register.address, word)

    def load(self):
        words = self.profile.register_map.operand_words
        for core in self.cores:
            values = {secret: self.rng.getrandbits(32 * words) for secret in SECRETS}
            values[regmap.POINT] = fair_point(self.profile.curve)
            for register, value in values.items():
                for word in range(words):
                    core.write(register.address + word, value >> 32 * word & 0xFFFF_FFFF)

    def start(self, command):
        """Return the bus's cycles until the engine ends."""
        self.load()
        self.write(regmap.COMMAND, command)
        bus, engine = self._periods
        return compile_commands(self.profile).cycles(command) * engine // bus

    def settle(self):
        for core in self.cores:
            core.settle()
        assert len({core.cycle for core in self.cores}) == 1

    def outcome(self):
        (status,) = {core.read(regmap.STATUS.address) for core in self.cores}
        return regmap.STATUS.field("outcome").extract(status)

    def differences(self):
        first, second = (core.state() for core in self.cores)
        return {name for name in first if first[name] != second[name]}

    @contextmanager
    def branch(self):
        with self.cores[0].branch(), self.cores[1].branch():
            yield

    def remains(self, *stops):
        """What differs after each of `stops`, tried in turn from the present state."""
        assert self.differences()
        found = set()
        for stop in stops:
            with self.branch():
                stop(self)
                self.settle()
                found |= self.differences()
        return found


def wipe(twins):
    twins.write(regmap.COMMAND, Command.WIPE)


def abort(twins):
    twins.write(regmap.ABORT, 1)


def reset(twins):
    twins.order("reset")


def engine_reset(twins):
    twins.order("core_reset")
    twins.order("pause", 8)  # for the news to cross


def two_in_a_row(twins):
    twins.rng.choice([abort, reset])(twins)
    twins.order("pause", twins.rng.randrange(1 << twins.rng.randrange(11)))
    twins.rng.choice([abort, reset])(twins)


def illegal_state(twins):
    """An idle core that awaits an outcome."""
    twins.order("flip", "core.registers.awaiting", 0)
    twins.order("pause", 2)
    twins.settle()
    assert twins.outcome() == Outcome.FAULT


def remains_of(twins, command, moments, own_clock=False):
    """Stop `command` at random moments, in a run of cycles, as it ends, and when it has ended."""
    length = twins.start(command)
    middle = twins.rng.randrange(length - moments)
    times = {
        *twins.rng.sample(range(length), moments),
        *twins.rng.sample(range(length // 100), moments // 4),
        *range(middle, middle + moments),
        *twins.rng.sample(range(length - 60, length + 60), moments // 4),
    }
    stops = [abort, reset, two_in_a_row, *[engine_reset] * own_clock]
    found, now = set(), 0
    for time in sorted(times):
        twins.order("pause", time - now)
        found |= twins.remains(twins.rng.choice(stops))
        now = time
    twins.settle()
    assert twins.outcome() == Outcome.OK
    for core in twins.cores:  # so that the adaptor has held a word of it
        core.read(regmap.RESULT.address)
    return found | twins.remains(wipe, abort, reset, illegal_state)


def remains_of_a_fault(twins):
    """A flipped loop counter changes the signature of the instructions."""
    shortest = min(secret_commands(twins.profile), key=compile_commands(twins.profile).cycles)
    twins.order("pause", twins.start(PROTECTED[shortest]) // 4)
    twins.order("flip", "core.engine.sequencer.counter", 0)
    assert twins.differences()
    twins.settle()
    assert twins.outcome() == Outcome.FAULT
    return twins.differences()


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


def test_nothing_remains_of_a_command(stack):
    assert remains_of(Twins(stack, PLANTED), Command.PROTECTED_BASE_MULTIPLY, moments=16) == set()


@pytest.mark.parametrize(("build", "periods"), SETUPS)
def test_nothing_remains_of_any_command(stack, build, periods):
    twins = Twins(stack, build, periods)
    for command in secret_commands(build.profile):
        assert remains_of(twins, command, 24, build.own_clock) == set(), command.name


@pytest.mark.parametrize(("build", "periods"), [(PLANTED, SAME), *SETUPS], ids=str)
def test_nothing_remains_of_a_detected_fault(stack, build, periods):
    assert remains_of_a_fault(Twins(stack, build, periods)) == set()


@pytest.mark.parametrize(("build", "periods"), [(PLANTED, SAME), *SETUPS], ids=str)
def test_nothing_remains_of_operands_that_no_command_took(stack, build, periods):
    twins = Twins(stack, build, periods)
    twins.load()
    assert twins.remains(wipe, abort, reset) == set()


@pytest.mark.parametrize(
    ("plant", "remnant"),
    [
        ("mailbox_word_stays", "core.operands"),
        ("table_takes_no_zeros", "_segment"),
        ("key_bits_stay", "kept"),
    ],
)
def test_a_planted_remnant_is_found(stack, plant, remnant):
    twins = Twins(stack, PLANTED, plant=plant)
    twins.start(Command.BASE_MULTIPLY)
    twins.order("pause", 5000)
    assert any(remnant in name for name in twins.remains(abort))


def test_a_fault_that_wipes_nothing_is_found(stack):
    assert remains_of_a_fault(Twins(stack, PLANTED, plant="fault_skips_the_wipe"))
