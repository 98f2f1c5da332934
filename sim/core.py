"""The `core` target: the curve arithmetic on the RTL; hashing and scalars mod L on the host."""

import secrets
from typing import IO, assert_never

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
from .reference import L, expand_seed, hash_to_scalar, to_bytes, to_int
from .target import (
    BAD_POINT,
    KEY_BYTES,
    X25519,
    ZERO_RESULT,
    Answer,
    Ed25519Mul,
    Ed25519Public,
    Ed25519Sign,
    Ed25519Verify,
    Request,
)

_REFUSALS = {Outcome.ZERO_RESULT: ZERO_RESULT, Outcome.BAD_POINT: BAD_POINT}


class CoreTarget:
    """A `Target` whose cost is the number of cycles for which the core is busy.

    A `waveform` is an open file, which holds a VCD of the simulation after `close`. With
    `protect`, it does as the C library does: it checks a signature, and computes all else twice.
    """

    max_message_bytes = 16 * 2**20

    def __init__(
        self, profile: Profile, waveform: IO[bytes] | None = None, *, protect: bool = False
    ) -> None:
        self._profile = profile
        self._protect = protect
        self._waveform = waveform
        self._model: CoreModel | None = None

    def run(self, request: Request) -> Answer:
        match request:
            case X25519(scalar, u):
                done = self._compute(Command.EXCHANGE, {SCALAR: scalar, POINT: u})
            case Ed25519Mul(scalar, point):
                done = self._compute(Command.POINT_MULTIPLY, {SCALAR: scalar, POINT: point})
            case Ed25519Public(seed):
                done = self._multiply_base(expand_seed(seed)[0])
            case Ed25519Sign():
                return self._sign(request)
            case Ed25519Verify():
                return self._verify(request)
            case _:
                assert_never(request)
        return Answer(done.result, done.cycles)

    def close(self) -> None:
        model, self._model = self._model, None
        if model:
            model.close()

    def _sign(self, request: Ed25519Sign) -> Answer:
        signed = request.message, request.context, request.prehash
        secret, prefix = expand_seed(request.seed)
        public = self._multiply_base(secret).result  # loading the key is not counted
        nonce = hash_to_scalar(prefix, *signed)
        r = self._run_once(Command.BASE_MULTIPLY, {SCALAR: to_bytes(nonce)})
        challenge = hash_to_scalar(r.result + public, *signed)
        s = to_bytes((nonce + challenge * secret) % L)
        if not self._protect:
            return Answer(r.result + s, r.cycles)
        check = self._run_once(Command.VERIFY, _equation(challenge, public, r.result, s))
        if not _accepts(check):
            raise ToolError("the core made a signature that is not valid")
        return Answer(r.result + s, r.cycles + check.cycles)

    def _verify(self, request: Ed25519Verify) -> Answer:
        public, r, s = request.public, request.signature[:32], request.signature[32:]
        challenge = hash_to_scalar(r + public, request.message, request.context, request.prehash)
        done = self._compute(Command.VERIFY, _equation(challenge, public, r, s))
        return Answer(_accepts(done), done.cycles)

    def _multiply_base(self, scalar: int) -> Completion:
        return self._compute(Command.BASE_MULTIPLY, {SCALAR: to_bytes(scalar)})

    def _compute(self, command: Command, operands: dict[Register, bytes]) -> Completion:
        """Return a result or a verdict, or raise the core's refusal of the operands."""
        done = self._run_once(command, operands)
        if self._protect:
            again = self._run_once(command, operands)
            if (again.outcome, again.result) != (done.outcome, done.result):
                raise ToolError(f"two runs of {command.name} on the core disagree")
            done = done._replace(cycles=done.cycles + again.cycles)
        if done.outcome in _REFUSALS:
            raise RequestError(_REFUSALS[done.outcome])
        return done

    def _run_once(self, command: Command, operands: dict[Register, bytes]) -> Completion:
        if self._protect and command in PROTECTED:
            random = {name: secrets.token_bytes(KEY_BYTES) for name in (RANDOM_SCALE, RANDOM_BLIND)}
            command, operands = PROTECTED[command], operands | random
        self._model = self._model or CoreModel(self._profile, self._waveform)
        done = self._model.execute(command, operands)
        if done.outcome not in (Outcome.OK, Outcome.BAD_SIGNATURE, *_REFUSALS):
            raise ToolError(f"the core ended {command.name} with the outcome {done.outcome.name}")
        return done


def _equation(challenge: int, public: bytes, r: bytes, s: bytes) -> dict[Register, bytes]:
    return {SCALAR: to_bytes(challenge), POINT: public, SIGNATURE_R: r, SIGNATURE_S: s}


def _accepts(done: Completion) -> bool:
    return done.outcome == Outcome.OK and to_int(done.result) == VERDICT_VALID
