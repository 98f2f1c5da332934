"""How a command gets its secret in each trace: in shares on the bus, or in a slot."""

import hashlib
from collections.abc import Callable
from random import Random

from octacurve.rtl.signer.store import PAGE_WORDS, STORE_WORDS, Place
from octacurve.sim import reference
from octacurve.sim.core.target import in_shares
from octacurve.spec import regmap
from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import OPERAND_WORDS, POINT, SCALAR, WORD_BITS, Register

from ..probe.model import Probe

SECRET_BYTES = 64
_KEY_BYTES = OPERAND_WORDS * WORD_BITS // 8
_SIGNS = Command.SIGN_BEGIN, Command.SIGN_END
Draw = Callable[[int], bytes]


class Scene:
    """All traces have one point, and the empty message. The probe is left ready to save."""

    def __init__(self, probe: Probe, build: Build, command: Command, *, hedged: bool) -> None:
        self._probe, self._build, self._command, self._hedged = probe, build, command, hedged
        curve, rng = build.curve.name, Random(command.name)
        if edwards := reference.EDWARDS.get(curve):  # an encoded point also serves as u
            point = edwards.multiply(rng.getrandbits(128), edwards.base)
            self._point = reference.to_int(edwards.encode(point))
        else:
            self._point = rng.getrandbits(build.curve.field.bits)
        if command.uses_slot:
            self._stores = [
                probe.find(f"store.{name}") for name in ("words", "masks")[: build.shares]
            ]
            self._fill_slot(rng)

    def prepare(self, secret: bytes, draw: Draw) -> None:
        """Put a slot's key in place, with the mask that its last use would have left."""
        if self._command.plain in _SIGNS:
            scalar = reference.ED25519.to_bytes(reference.ED25519.clamp(secret[:_KEY_BYTES]))
            self._store(Place.SCALAR, scalar + secret[_KEY_BYTES:], draw)
            self._store(Place.NONCE, hashlib.sha512(secret[_KEY_BYTES:]).digest(), draw)
        elif self._command.uses_slot:
            self._store(Place.KEY, secret[:_KEY_BYTES], draw)

    def start(self, secret: bytes, draw: Draw) -> None:
        """The operands go in the driver's order."""
        command, curve = self._command, self._build.curve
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
        self._probe.start(command, operands)
        if command.plain in _SIGNS:
            self._probe.write_word(regmap.MESSAGE_END.offset, 0)

    def _fill_slot(self, rng: Random) -> None:
        probe, signs = self._probe, POINT not in self._command.operands
        probe.write_word(regmap.KEY_OPTIONS.offset, 0)
        load = Command.LOAD_SIGNING_KEY if signs else Command.LOAD_EXCHANGE_KEY
        probe.start(load, {regmap.KEY: rng.getrandbits(8 * _KEY_BYTES)})
        probe.finish()
        for command in (Command.KEY_PUBLIC, Command.WIPE) if signs else ():
            probe.start(command, {})
            probe.finish()
        hedged = regmap.KEY_OPTIONS.field("hedged").mask * self._hedged
        probe.write_word(regmap.KEY_OPTIONS.offset, hedged)

    def _store(self, place: Place, string: bytes, draw: Draw) -> None:
        first = place if place < PAGE_WORDS else STORE_WORDS // 2 + place % PAGE_WORDS  # slot 0's
        mask = reference.to_int(draw(len(string))) * self._build.masked
        for store, share in zip(
            self._stores, (reference.to_int(string) ^ mask, mask), strict=False
        ):
            for index in range(len(string) * 8 // WORD_BITS):
                word = (share >> index * WORD_BITS) % (1 << WORD_BITS)
                self._probe.poke(store, word.bit_count() % 2 << WORD_BITS | word, first + index)
