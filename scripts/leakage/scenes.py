"""How a command gets its secret in each trace: in shares on the bus, or in a slot."""

import hashlib
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from octacurve.rtl.signer.store import PAGE_WORDS, STORE_WORDS, Place
from octacurve.sim import reference
from octacurve.sim.core.target import in_shares
from octacurve.spec import regmap
from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import OPERAND_WORDS, POINT, SCALAR, WORD_BITS, Register

from .batch import Batch

SECRET_BYTES = 64
_KEY_BYTES = OPERAND_WORDS * WORD_BITS // 8
_SIGNS = Command.SIGN_BEGIN, Command.SIGN_END
Draw = Callable[[int], bytes]
_StoredWords = dict[tuple[str, int], int]  # by RAM and address


class Trial(NamedTuple):
    secret: bytes
    draw: Draw  # its random bytes


class Scene:
    """All traces have one point, and the empty message. The cores are left ready to save."""

    def __init__(self, cores: Batch, build: Build, command: Command, *, hedged: bool) -> None:
        self._cores, self._build, self._command, self._hedged = cores, build, command, hedged
        curve, rng = build.curve.name, Random(command.name)
        if edwards := reference.EDWARDS.get(curve):  # an encoded point also serves as u
            point = edwards.multiply(rng.getrandbits(128), edwards.base)
            self._point = reference.to_int(edwards.encode(point))
        else:
            self._point = rng.getrandbits(build.curve.field.bits)
        if command.uses_slot:
            self._stores = [
                cores.find(f"store.{name}") for name in ("words", "masks")[: build.shares]
            ]
            self._fill_slot(rng)

    def start(self, trials: list[Trial]) -> None:
        """Each core gets one trial."""
        stored = [*map(self._stored_words, trials)]
        for store, address in stored[0]:
            self._cores.poke(store, [each[store, address] for each in stored], address)
        writes = [*map(self._writes, trials)]
        for offset in writes[0]:
            self._cores.write_word(offset, [each[offset] for each in writes])
        if self._command.plain in _SIGNS:
            self._cores.write_word(regmap.MESSAGE_END.offset, 0)

    def _stored_words(self, trial: Trial) -> _StoredWords:
        """A slot's key, with the mask that its last use would have left."""
        (secret, draw), key = trial, trial.secret[:_KEY_BYTES]
        if self._command.plain in _SIGNS:
            scalar = reference.ED25519.to_bytes(reference.ED25519.clamp(key))
            nonce = hashlib.sha512(prefix := secret[_KEY_BYTES:]).digest()
            return self._store(Place.SCALAR, scalar + prefix, draw) | self._store(
                Place.NONCE, nonce, draw
            )
        return self._store(Place.KEY, key, draw) if self._command.uses_slot else {}

    def _writes(self, trial: Trial) -> dict[int, int]:
        """The operands go in the driver's order."""
        (secret, draw), command, curve = trial, self._command, self._build.curve
        size = curve.operand_bytes
        given: dict[Register, bytes] = {
            SCALAR: secret[:size],
            POINT: self._point.to_bytes(size, "little"),
        }
        given |= {regmap.RANDOM_SCALE: draw(size), regmap.RANDOM_BLIND: draw(size)}
        given |= in_shares(curve, command, given[SCALAR], draw(size))
        operands = {
            each: reference.to_int(given[each]) for each in given if each in command.operands
        }
        if self._hedged:
            operands[regmap.KEY] = reference.to_int(draw(_KEY_BYTES))
        return self._cores.writes(command, operands)

    def _fill_slot(self, rng: Random) -> None:
        cores, signs = self._cores, self._command.plain in (Command.KEY_PUBLIC, *_SIGNS)
        cores.write_word(regmap.KEY_OPTIONS.offset, 0)
        load = Command.LOAD_SIGNING_KEY if signs else Command.LOAD_EXCHANGE_KEY
        cores.start(load, {regmap.KEY: rng.getrandbits(8 * _KEY_BYTES)})
        cores.finish()
        for command in (Command.KEY_PUBLIC, Command.WIPE) if signs else ():
            cores.start(command, {})
            cores.finish()
        hedged = regmap.KEY_OPTIONS.field("hedged").mask * self._hedged
        cores.write_word(regmap.KEY_OPTIONS.offset, hedged)

    def _store(self, place: Place, string: bytes, draw: Draw) -> _StoredWords:
        first = place if place < PAGE_WORDS else STORE_WORDS // 2 + place % PAGE_WORDS  # slot 0's
        words = {}
        mask = reference.to_int(draw(len(string))) * self._build.masked
        for store, share in zip(
            self._stores, (reference.to_int(string) ^ mask, mask), strict=False
        ):
            for index in range(len(string) * 8 // WORD_BITS):
                word = (share >> index * WORD_BITS) % (1 << WORD_BITS)
                words[store, first + index] = word.bit_count() % 2 << WORD_BITS | word
        return words
