"""Whatever software does, it reads the same from two cores with different keys.

The one exception is the result of a slot's command, which must be what the reference says.

This is a simulation: every command runs in a seeded order, with missing operands, writes while
busy, saved hashes, and aborts at random cycles. The words and their cycles are compared.
"""

from collections import Counter
from hashlib import sha512

import pytest
from core_builds import PLANTED_HASH, SIGNER_BUILDS
from register_user import RegisterUser
from slot_twins import EXCHANGES, SIGNS, SPARE, LeakError, SlotTwins
from twins import abort, fair_point

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.sim import reference
from octacurve.spec import regmap
from octacurve.spec.commands import TWINS, Command
from octacurve.spec.regmap import Outcome

pytestmark = pytest.mark.full

PLAIN = {twin: plain for plain, twin in TWINS.items()}
SIGNING = (Command.SIGN_BEGIN, Command.SIGN_END)
HASHING = (Command.HASH, Command.HASH_RESUME)
LOADING = (Command.LOAD_EXCHANGE_KEY, Command.LOAD_SIGNING_KEY)
EXCHANGING = (Command.KEY_EXCHANGE, Command.KEY_EXCHANGE_PUBLIC)
GIVING = (*EXCHANGING, Command.KEY_PUBLIC, *SIGNING)
MEDDLED = (*regmap.OPERANDS, regmap.HASH_STATE, regmap.HASH_BLOCKS, regmap.KEY_OPTIONS)


class Attack:
    """`ended` counts how each command ended. The first two slots keep their keys."""

    def __init__(self, twins):
        self._twins, self._user, self._rng = twins, twins.user, twins.rng
        registers = twins.build.registers
        self._readable = [r for r in registers if r.access != "write" and r != regmap.RESULT]
        self._signed = (b"", b"", False, None)
        self._point = fair_point(twins.build.curve).to_bytes(32, "little")
        self.ended = Counter()
        twins.write(regmap.EV_ENABLE, 1)

    def play(self, rounds):
        """Each round has every command, in a new order."""
        commands = self._twins.build.commands
        for _ in range(rounds):
            for command in self._rng.sample(commands, len(commands)):
                self._try(command)

    def _try(self, command):
        """Abort the command at some moments, and then let it end."""
        twins, rng, plain = self._twins, self._rng, PLAIN.get(command, command)
        length = compile_commands(twins.build).cycles(command)
        if plain is Command.SIGN_END:
            self._start(Command.SIGN_BEGIN)
            twins.settle()
        slot = self._start(command)
        for latest in (60, 700, 700, min(length + 700, 20_000)):
            with twins.branch():
                twins.order("pause", rng.randrange(latest))
                self._meddle()
                abort(twins)
                self._meddle()
                twins.settle()
                self._look()
                self._dredge()
        self._meddle()
        twins.settle()
        self._look(plain, slot)
        self.ended[command, twins.outcome()] += 1
        with twins.branch():
            self._dredge()

    def _start(self, command):
        user, rng, plain = self._user, self._rng, PLAIN.get(command, command)
        slot = EXCHANGES if "KEY_EXCHANGE" in plain.name else SIGNS
        if plain in (*LOADING, Command.ERASE_KEY):
            slot = SPARE
        elif rng.random() < 0.1:
            slot = rng.choice([SIGNS, EXCHANGES, SPARE + 1, regmap.KEY_SLOTS])
        if rng.random() < (0.2 if plain is Command.SIGN_END else 1):
            prehash = rng.random() < 0.3
            context = rng.randbytes(rng.choice([0, rng.randrange(100)]))
            hedge = rng.choice([None, rng.randbytes(32)])
            self._signed = rng.randbytes(rng.randrange(200)), context, prehash, hedge
        message, context, prehash, hedge = self._signed

        user.select(slot, context_size=len(context), prehash=prehash, hedged=hedge is not None)
        self._twins.write_key()
        if hedge and plain in SIGNING:
            user.write(regmap.KEY, hedge)
        for operand in regmap.OPERANDS:  # what is left out might be a remnant
            if rng.random() < (0.95 if operand in command.needs else 0.5):
                user.write(operand, rng.randbytes(32))
        if plain is Command.HASH_RESUME and rng.random() < 0.7:
            user.write(regmap.HASH_STATE, rng.randbytes(64))
        user.write(regmap.POINT, self._point)
        user.write(regmap.COMMAND, command)
        if plain in (*SIGNING, Command.SIGN_CONFIRM):
            for piece in (
                *filter(None, [context]),
                sha512(message).digest() if prehash else message,
            ):
                user.feed(piece)
                user.end()
        elif plain in HASHING:
            pauses = rng.random() < 0.5
            user.feed(rng.randbytes(128 * rng.randrange(2)) if pauses else message)
            user.end(pause=pauses)
        return slot

    def _dredge(self):
        """Ask the engine and the hash for whatever they have kept."""
        for command in (Command.CONFIRM, Command.HASH_RESUME, Command.REDUCE, Command.MULTIPLY_ADD):
            for operand in command.needs if command is not Command.HASH_RESUME else ():
                self._user.write(operand, bytes(32))
            self._twins.write(regmap.COMMAND, command)
            self._user.end()
            self._twins.settle()
            self._look()

    def _meddle(self):
        rng = self._rng
        for _ in range(rng.randrange(6)):
            register = rng.choice(MEDDLED)
            offset = register.offset + 4 * rng.randrange(register.words)
            self._twins.write_word(offset, rng.getrandbits(rng.choice([2, 32])))
            self._user.read(rng.choice(self._readable))
            self._twins.read_word(rng.randrange(regmap.RESULT.offset + 32, regmap.MAP_BYTES, 4))
        results = [RegisterUser(core).read(regmap.RESULT) for core in self._twins.cores]
        if self._user.field(regmap.STATUS, "busy") and any(map(any, results)):
            raise LeakError("a result shows early")

    def _look(self, command=None, slot=None):
        for register in self._readable:
            self._user.read(register)
        if command not in GIVING or self._twins.outcome() != Outcome.OK:
            self._user.read(regmap.RESULT)
            return
        for core, key in zip(self._twins.cores, self._twins.keys[slot], strict=True):
            if RegisterUser(core).read(regmap.RESULT) != self._rightful(command, key):
                raise LeakError(f"{command.name} gives something else than its result")

    def _rightful(self, command, key):
        if command in EXCHANGING:
            u = self._point if command is Command.KEY_EXCHANGE else reference.to_bytes(9)
            return reference.MONTGOMERY["25519"].exchange(key, u)
        if command is Command.KEY_PUBLIC:
            return reference.ED25519.public(key)
        signature = reference.ED25519.sign(key, *self._signed)
        return signature[:32] if command is Command.SIGN_BEGIN else signature[32:]


@pytest.mark.parametrize("build", SIGNER_BUILDS, ids=str)
def test_software_sees_nothing_of_a_key_but_its_results(stack, build):
    attack = Attack(SlotTwins(stack, build))
    attack.play(rounds=3)
    succeeded = {PLAIN.get(c, c) for c, outcome in attack.ended if outcome == Outcome.OK}
    assert succeeded >= {*GIVING, *HASHING}


@pytest.mark.parametrize("plant", ["secret_chain_is_copied", "nonce_shows_as_blocks"])
def test_a_planted_leak_is_found(stack, plant):
    with pytest.raises(LeakError):
        Attack(SlotTwins(stack, PLANTED_HASH, plant=plant)).play(rounds=1)
