"""The `core` target with the hash option: keys are in a slot, and the host computes nothing."""

import secrets

from octacurve.protocol.messages import whole
from octacurve.protocol.requests import (
    HEDGE_BYTES,
    KEY_BYTES,
    Answer,
    Exchange,
    ExchangePublic,
    Request,
    Sign,
    Verify,
    build_for,
)
from octacurve.spec.commands import Command
from octacurve.spec.curves import CURVE25519, Curve
from octacurve.spec.regmap import HASH_STATE, KEY, POINT, SCALAR, SIGNATURE_R, SIGNATURE_S

from ..reference import ED25519
from .hash_registers import HashRegisters
from .target import CoreTarget

_SLOT = 0


class HashOptionTarget(CoreTarget):
    """What the targets on a core with the hash option share."""

    def run(self, request: Request) -> Answer:
        build_for(request.curve, self._build)  # refuses another curve
        return super().run(request)

    def _sign_in(self, slot: int, request: Sign, public: bytes, body: bytes) -> bytes:
        context, hedged = request.context, request.hedged
        variant = {"context_size": len(context), "prehash": request.prehash, "hedged": hedged}
        self._registers.select(slot, **variant)
        first = [context] if context else []
        hedge = {KEY: secrets.token_bytes(HEDGE_BYTES)} if hedged else {}
        r = self._run_once(CURVE25519, Command.SIGN_BEGIN, hedge, *first, body).result
        s = self._run_once(CURVE25519, Command.SIGN_END, {}, *first, body).result
        signature = {SIGNATURE_R: r, SIGNATURE_S: s}
        self._confirm(CURVE25519, Command.SIGN_CONFIRM, signature, *first, r + public + body)
        return r + s

    def _signers_public_key(self) -> bytes:
        public = self._compute(CURVE25519, Command.KEY_PUBLIC, {}).result
        self._confirm(CURVE25519, Command.KEY_CONFIRM, {SIGNATURE_R: public})
        return public

    @property
    def _registers(self) -> HashRegisters:
        return HashRegisters(self._model(CURVE25519))


class HashCoreTarget(HashOptionTarget):
    """The cost is still the core's busy cycles, in which it also takes its messages."""

    def _exchange(self, request: Exchange) -> bytes:
        self._load(Command.LOAD_EXCHANGE_KEY, request.scalar)
        self._cycles = 0  # loading the key is not counted
        return self._compute(CURVE25519, Command.KEY_EXCHANGE, {POINT: request.u}).result

    def _exchange_public(self, request: ExchangePublic) -> bytes:
        self._load(Command.LOAD_EXCHANGE_KEY, request.scalar)
        return self._compute(CURVE25519, Command.KEY_EXCHANGE_PUBLIC, {}).result

    def _derive_public(self, curve: Curve, seed: bytes) -> bytes:
        self._load(Command.LOAD_SIGNING_KEY, seed)
        return self._signers_public_key()

    def _sign_once(self, request: Sign, public: bytes) -> bytes:
        return self._sign_in(_SLOT, request, public, self._body(request))

    def _challenge(self, claim: Verify, head: bytes) -> bytes:
        domain = ED25519.domain(claim.context, claim.prehash)
        digest = self._digest(domain + head + self._body(claim))
        halves = {SCALAR: digest[:KEY_BYTES], POINT: digest[KEY_BYTES:]}
        return self._run_once(CURVE25519, Command.REDUCE, halves).result

    def _body(self, request: Sign | Verify) -> bytes:
        message = whole(request.message)
        return self._digest(message) if request.prehash else message

    def _digest(self, message: bytes) -> bytes:
        self._run_once(CURVE25519, Command.HASH, {}, message)
        return self._registers.read(HASH_STATE)

    def _load(self, command: Command, key: bytes) -> None:
        self._registers.select(_SLOT)
        self._run_once(CURVE25519, Command.ERASE_KEY, {})
        self._cycles = 0  # that was the last request's key
        self._run_once(CURVE25519, command, {KEY: key})
