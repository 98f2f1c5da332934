"""The requests that are timed, with the right answers: OpenSSL's, for the curves that it has."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from random import Random
from typing import Any, NamedTuple

from cryptography.hazmat.primitives.asymmetric import ed448, ed25519, x448, x25519

from octacurve.errors import ToolError
from octacurve.protocol.requests import (
    Answer,
    Exchange,
    ExchangePublic,
    Public,
    Request,
    Sign,
    Target,
    Verify,
)
from octacurve.sim.reference import MONTGOMERY
from octacurve.spec.curves import CURVE448, CURVE25519, Curve

OPERATIONS = {
    "exchange": "Key exchange",
    "public": "Public key",
    "sign": "Signing",
    "verify": "Verification",
}
MESSAGE_BYTES = 32
VERIFICATIONS = 16  # only their time depends on the input

_OPENSSL: dict[Curve, tuple[Any, Any, Any]] = {
    CURVE25519: (x25519.X25519PrivateKey, x25519.X25519PublicKey, ed25519.Ed25519PrivateKey),
    CURVE448: (x448.X448PrivateKey, x448.X448PublicKey, ed448.Ed448PrivateKey),
}


class Case(NamedTuple):
    operation: str
    request: Request
    expected: bytes | bool

    def run(self, target: Target) -> Answer:
        answer = target.run(self.request)
        if answer.result != self.expected:
            raise ToolError(f"the answer for {self.operation} is wrong")
        return answer


def cases(
    curve: Curve = CURVE25519,
    verifications: int = VERIFICATIONS,
    message_bytes: int = MESSAGE_BYTES,
) -> Iterator[Case]:
    """The exchange comes first, and the verifications last."""
    random = Random(int(curve.name.removeprefix("mote")))
    scalar, u = random.randbytes(curve.exchange_bytes), random.randbytes(curve.exchange_bytes)
    exchange = Exchange(scalar, u, curve=curve)
    if curve not in _OPENSSL:
        yield Case("exchange", exchange, MONTGOMERY[curve.name].exchange(scalar, u))
        return
    secret, peer, signing_key = _OPENSSL[curve]
    shared = secret.from_private_bytes(scalar).exchange(peer.from_public_bytes(u))
    yield Case("exchange", exchange, shared)
    own = secret.from_private_bytes(scalar).public_key().public_bytes_raw()
    yield Case("exchange_public", ExchangePublic(scalar, curve=curve), own)
    for index in range(verifications):
        seed, message = random.randbytes(curve.operand_bytes), random.randbytes(message_bytes)
        signer = signing_key.from_private_bytes(seed)
        public, signature = signer.public_key().public_bytes_raw(), signer.sign(message)
        if index == 0:
            yield Case("public", Public(seed, curve=curve), public)
            yield Case("sign", Sign(seed, message, curve=curve), signature)
        yield Case("verify", Verify(public, message, signature, curve=curve), True)


def most_cycles(target: Target, timed: Iterable[Case]) -> dict[str, int]:
    """Run the cases, close the target, and return each operation's longest time."""
    most: dict[str, int] = {}
    with closing(target):
        for case in timed:
            most[case.operation] = max(most.get(case.operation, 0), case.run(target).cycles)
    return most
