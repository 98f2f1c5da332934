"""The `core` target: the curve arithmetic on the RTL; hashing and scalars mod L on the host."""

import secrets
from typing import IO, assert_never

from octacurve.errors import RequestError, ToolError
from octacurve.protocol.messages import hash_to_scalar, hedged_nonce
from octacurve.protocol.requests import (
    BAD_ADDEND,
    BAD_POINT,
    BAD_PUBLIC,
    HEDGE_BYTES,
    NEEDS_PROTECTION,
    NO_SLOTS,
    ZERO_RESULT,
    Add,
    Answer,
    Control,
    Exchange,
    ExchangePublic,
    Multiply,
    MultiplyBase,
    Public,
    Request,
    Sign,
    Store,
    ToExchange,
    Verify,
    build_for,
)
from octacurve.spec.build import Build
from octacurve.spec.commands import TWINS, Command, Result
from octacurve.spec.curves import Curve
from octacurve.spec.regmap import (
    POINT,
    RANDOM_BLIND,
    RANDOM_SCALE,
    SCALAR,
    SCALAR_MASK,
    SIGNATURE_R,
    SIGNATURE_S,
    VERDICT_VALID,
    Code,
    Outcome,
    Register,
)

from ..reference import ED25519, EDWARDS, MONTGOMERY, to_int
from .model import Completion, CoreModel

_Operands = dict[Register, bytes]
_REFUSALS: dict[Code, str] = {
    Outcome.ZERO_RESULT: ZERO_RESULT,
    Outcome.BAD_POINT: BAD_POINT,
    Outcome.NEEDS_PROTECTION: NEEDS_PROTECTION,
}
_CONFIRMATIONS = {
    Command.EXCHANGE: Command.EXCHANGE_CONFIRM,
    Command.KEY_EXCHANGE: Command.KEY_EXCHANGE_CONFIRM,
}


class CoreTarget:
    """A `Target` whose cost is the number of cycles for which the core is busy.

    Each curve gets `profile`'s core for that curve, at its first request. A `waveform` is an open
    file, which holds a VCD of the first such core after `close`. It does as the C library does:
    the core confirms a signature or its public key; or with `protect`, it checks a signature,
    confirms an exchange, and computes all else twice.
    """

    max_message_bytes = 16 * 2**20

    def __init__(
        self, build: Build, waveform: IO[bytes] | None = None, *, protect: bool = False
    ) -> None:
        self._build = build
        self._protect = protect
        self._waveform = waveform
        self._models: dict[Curve, CoreModel] = {}
        self._cycles = 0  # the cost of the request so far

    def run(self, request: Request) -> Answer:
        self._cycles = 0
        match request:
            case Exchange():
                result = self._exchange(request)[: request.key_bytes]
            case ExchangePublic():
                result = self._exchange_public(request)[: request.key_bytes]
            case Multiply(scalar, point):
                operands = {SCALAR: scalar, POINT: point}
                result = self._compute(request.curve, Command.POINT_MULTIPLY, operands).result
            case MultiplyBase(scalar):
                result = self._compute(
                    request.curve, Command.BASE_MULTIPLY, {SCALAR: scalar}
                ).result
            case Add(point, addend):
                result = _sum(point, addend)
            case ToExchange(public):
                result = self._to_exchange(request.curve, public)
            case Store() | Control():
                raise RequestError(NO_SLOTS)
            case Public(seed):
                result = self._derive_public(request.curve, seed)
            case Sign():
                result = self._sign(request)
            case Verify():
                done = self._compute(request.curve, Command.VERIFY, self._equation(request))
                return Answer(_accepts(done), self._cycles)
            case _:
                assert_never(request)
        return Answer(result, self._cycles)

    def close(self) -> None:
        while self._models:
            self._models.popitem()[1].close()

    def _exchange(self, request: Exchange) -> bytes:
        operands = {SCALAR: request.scalar, POINT: request.u}
        return self._compute(request.curve, Command.EXCHANGE, operands).result

    def _exchange_public(self, request: ExchangePublic) -> bytes:
        operands = {SCALAR: request.scalar}
        return self._compute(request.curve, Command.EXCHANGE_PUBLIC, operands).result

    def _to_exchange(self, curve: Curve, public: bytes) -> bytes:
        """The core checks the point's order, and the host divides."""
        operands = {SCALAR: ED25519.to_bytes(ED25519.order), POINT: public}
        try:
            product = self._compute(curve, Command.POINT_MULTIPLY, operands).result
        except RequestError:
            raise RequestError(BAD_PUBLIC) from None
        if to_int(product) != 1 or to_int(public) == 1:
            raise RequestError(BAD_PUBLIC)
        y, p = to_int(public) % 2**ED25519.sign_bit, ED25519.p
        return ED25519.to_bytes((1 + y) * pow(1 - y, -1, p) % p)

    def _derive_public(self, curve: Curve, seed: bytes) -> bytes:
        eddsa = EDWARDS[curve.name]
        operands = {SCALAR: eddsa.to_bytes(eddsa.expand_seed(seed)[0])}
        public = self._compute(curve, Command.BASE_MULTIPLY, operands).result
        self._confirm(curve, Command.CONFIRM, operands | {SIGNATURE_R: public})
        return public[: eddsa.size]

    def _sign(self, request: Sign) -> bytes:
        curve = request.curve
        public = self._derive_public(curve, request.seed)
        self._cycles = 0  # loading the key is not counted
        signature = self._sign_once(request, public)
        if self._protect:
            variant = request.context, request.prehash
            claim = Verify(public, request.message, signature, *variant, curve=curve)
            if not _accepts(self._run_once(curve, Command.VERIFY, self._equation(claim))):
                raise ToolError("the core made a signature that is not valid")
        return signature

    def _sign_once(self, request: Sign, public: bytes) -> bytes:
        curve, eddsa = request.curve, EDWARDS[request.curve.name]
        signed = request.message, request.context, request.prehash
        secret, prefix = eddsa.expand_seed(request.seed)
        if request.hedged:
            nonce = hedged_nonce(curve, prefix, *signed, hedge=secrets.token_bytes(HEDGE_BYTES))
        else:
            nonce = hash_to_scalar(curve, prefix, *signed)
        operands = {SCALAR: eddsa.to_bytes(nonce)}
        done = self._run_once(curve, Command.BASE_MULTIPLY, operands)
        self._confirm(curve, Command.CONFIRM, operands | {SIGNATURE_R: done.result})
        r = done.result[: eddsa.size]
        challenge = hash_to_scalar(curve, r + public, *signed)
        return r + eddsa.to_bytes((nonce + challenge * secret) % eddsa.order)

    def _confirm(
        self, curve: Curve, command: Command, operands: _Operands, *messages: bytes
    ) -> None:
        if self._protect != command.is_protected:
            return
        if not _accepts(self._run_once(curve, command, operands, *messages)):
            raise ToolError(f"the core is faulty: its result failed {command.name}")

    def _equation(self, claim: Verify) -> _Operands:
        r, s = claim.signature[: claim.key_bytes], claim.signature[claim.key_bytes :]
        challenge = self._challenge(claim, r + claim.public)
        return {SCALAR: challenge, POINT: claim.public, SIGNATURE_R: r, SIGNATURE_S: s}

    def _challenge(self, claim: Verify, head: bytes) -> bytes:
        eddsa, variant = EDWARDS[claim.curve.name], (claim.context, claim.prehash)
        return eddsa.to_bytes(hash_to_scalar(claim.curve, head, claim.message, *variant))

    def _compute(self, curve: Curve, command: Command, operands: _Operands) -> Completion:
        """Return a result or a verdict, or raise the core's refusal of the operands."""
        random = _randomness(curve) if self._protect and command in _CONFIRMATIONS else {}
        done = self._run_once(curve, command, operands | random)
        if random and done.outcome is Outcome.OK:
            claim = operands | random | {SIGNATURE_R: done.result}
            self._confirm(curve, _CONFIRMATIONS[command], claim)
        elif self._protect:
            again = self._run_once(curve, command, operands)
            if (again.outcome, again.result) != (done.outcome, done.result):
                raise ToolError(f"two runs of {command.name} on the core disagree")
        if done.outcome in _REFUSALS:
            raise RequestError(_REFUSALS[done.outcome])
        return done

    def _run_once(
        self, curve: Curve, command: Command, operands: _Operands, *messages: bytes
    ) -> Completion:
        if self._protect and command in TWINS:
            command, operands = TWINS[command], _randomness(curve) | operands
        if command.is_protected and SCALAR in operands:
            mask = secrets.token_bytes(curve.operand_bytes)
            operands = operands | in_shares(curve, command, operands[SCALAR], mask)
        done = self._model(curve).execute(command, operands, *messages)
        if done.outcome not in (Outcome.OK, Outcome.BAD_SIGNATURE, *_REFUSALS):
            raise ToolError(f"the core ended {command.name} with the outcome {done.outcome.name}")
        self._cycles += done.cycles
        return done

    def _model(self, curve: Curve) -> CoreModel:
        if curve not in self._models:
            waveform = None if self._models else self._waveform
            self._models[curve] = CoreModel(build_for(curve, self._build), waveform)
        return self._models[curve]


def _randomness(curve: Curve) -> _Operands:
    return {name: secrets.token_bytes(curve.operand_bytes) for name in (RANDOM_SCALE, RANDOM_BLIND)}


def in_shares(curve: Curve, command: Command, scalar: bytes, mask: bytes) -> _Operands:
    """With a mask the core takes the scalar as it is, so it is clamped or cut here."""
    size, value = curve.operand_bytes, to_int(scalar) % 2**curve.field.bits
    if command.result is Result.U_COORDINATE or command is Command.EXCHANGE_CONFIRM:
        value = MONTGOMERY[curve.name].clamp(scalar)
    masked = (value + to_int(mask)) % 256**size
    return {SCALAR: masked.to_bytes(size, "little"), SCALAR_MASK: mask}


def _sum(point: bytes, addend: bytes) -> bytes:
    """The core has no command for this, so the host does as a CPU would."""
    first, second = ED25519.decode(point), ED25519.decode(addend)
    if first is None or second is None:
        raise RequestError(BAD_ADDEND)
    return ED25519.encode(ED25519.add(first, second))


def _accepts(done: Completion) -> bool:
    return done.outcome == Outcome.OK and to_int(done.result) == VERDICT_VALID
