"""The `core` target: the curve arithmetic on the RTL; hashing and scalars mod L on the host."""

import secrets
from dataclasses import replace
from typing import IO, assert_never

from octacurve.rtl.curves import Curve
from octacurve.rtl.profiles import Profile
from octacurve.rtl.regmap import (
    POINT,
    PROTECTED,
    RANDOM_BLIND,
    RANDOM_SCALE,
    SCALAR,
    SIGNATURE_R,
    SIGNATURE_S,
    VERDICT_VALID,
    Command,
    Outcome,
    Register,
)

from .core_model import Completion, CoreModel
from .errors import RequestError, ToolError
from .reference import EDWARDS, to_int
from .target import (
    BAD_POINT,
    VERIFIES,
    ZERO_RESULT,
    Answer,
    Ed25519Mul,
    Exchange,
    Public,
    Request,
    Sign,
    Verify,
)

_Operands = dict[Register, bytes]
_REFUSALS = {Outcome.ZERO_RESULT: ZERO_RESULT, Outcome.BAD_POINT: BAD_POINT}


class CoreTarget:
    """A `Target` whose cost is the number of cycles for which the core is busy.

    Each curve gets `profile`'s core for that curve, at its first request. A `waveform` is an open
    file, which holds a VCD of the first such core after `close`. With `protect`, it does as the
    C library does: it checks a signature, and computes all else twice.
    """

    max_message_bytes = 16 * 2**20

    def __init__(
        self, profile: Profile, waveform: IO[bytes] | None = None, *, protect: bool = False
    ) -> None:
        self._profile = profile
        self._protect = protect
        self._waveform = waveform
        self._models: dict[Curve, CoreModel] = {}

    def run(self, request: Request) -> Answer:
        curve = request.curve
        match request:
            case Exchange(scalar, u):
                done = self._compute(curve, Command.EXCHANGE, {SCALAR: scalar, POINT: u})
            case Ed25519Mul(scalar, point):
                done = self._compute(curve, Command.POINT_MULTIPLY, {SCALAR: scalar, POINT: point})
            case Public(seed):
                done = self._derive_public(curve, seed)
            case Sign():
                return self._sign(request)
            case Verify():
                done = self._compute(curve, Command.VERIFY, _equation(request))
                return Answer(_accepts(done), done.cycles)
            case _:
                assert_never(request)
        return Answer(done.result[: request.key_bytes()], done.cycles)

    def close(self) -> None:
        while self._models:
            self._models.popitem()[1].close()

    def _sign(self, request: Sign) -> Answer:
        curve, eddsa = request.curve, EDWARDS[request.curve.name]
        signed = request.message, request.context, request.prehash
        secret, prefix = eddsa.expand_seed(request.seed)
        # Loading the key is not counted.
        public = self._derive_public(curve, request.seed).result[: eddsa.size]
        nonce = eddsa.hash_to_scalar(prefix, *signed)
        done = self._run_once(curve, Command.BASE_MULTIPLY, {SCALAR: eddsa.to_bytes(nonce)})
        r = done.result[: eddsa.size]
        challenge = eddsa.hash_to_scalar(r + public, *signed)
        signature = r + eddsa.to_bytes((nonce + challenge * secret) % eddsa.order)
        if not self._protect:
            return Answer(signature, done.cycles)
        claim = VERIFIES[curve.name](public, request.message, signature, *signed[1:])
        check = self._run_once(curve, Command.VERIFY, _equation(claim))
        if not _accepts(check):
            raise ToolError("the core made a signature that is not valid")
        return Answer(signature, done.cycles + check.cycles)

    def _derive_public(self, curve: Curve, seed: bytes) -> Completion:
        eddsa = EDWARDS[curve.name]
        secret, _ = eddsa.expand_seed(seed)
        return self._compute(curve, Command.BASE_MULTIPLY, {SCALAR: eddsa.to_bytes(secret)})

    def _compute(self, curve: Curve, command: Command, operands: _Operands) -> Completion:
        """Return a result or a verdict, or raise the core's refusal of the operands."""
        done = self._run_once(curve, command, operands)
        if self._protect:
            again = self._run_once(curve, command, operands)
            if (again.outcome, again.result) != (done.outcome, done.result):
                raise ToolError(f"two runs of {command.name} on the core disagree")
            done = done._replace(cycles=done.cycles + again.cycles)
        if done.outcome in _REFUSALS:
            raise RequestError(_REFUSALS[done.outcome])
        return done

    def _run_once(self, curve: Curve, command: Command, operands: _Operands) -> Completion:
        if self._protect and command in PROTECTED:
            size = curve.operand_bytes
            random = {name: secrets.token_bytes(size) for name in (RANDOM_SCALE, RANDOM_BLIND)}
            command, operands = PROTECTED[command], operands | random
        if curve not in self._models:
            waveform = None if self._models else self._waveform
            self._models[curve] = CoreModel(replace(self._profile, curve=curve), waveform)
        done = self._models[curve].execute(command, operands)
        if done.outcome not in (Outcome.OK, Outcome.BAD_SIGNATURE, *_REFUSALS):
            raise ToolError(f"the core ended {command.name} with the outcome {done.outcome.name}")
        return done


def _equation(claim: Verify) -> _Operands:
    eddsa = EDWARDS[claim.curve.name]
    r, s = claim.signature[: eddsa.size], claim.signature[eddsa.size :]
    challenge = eddsa.hash_to_scalar(r + claim.public, claim.message, claim.context, claim.prehash)
    return {SCALAR: eddsa.to_bytes(challenge), POINT: claim.public, SIGNATURE_R: r, SIGNATURE_S: s}


def _accepts(done: Completion) -> bool:
    return done.outcome == Outcome.OK and to_int(done.result) == VERDICT_VALID
