"""The host's check of what a device makes with a signing key."""

from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from octacurve.errors import ToolError
from octacurve.protocol.messages import hash_to_scalar
from octacurve.protocol.requests import Answer, Public, Request, Sign, Store, Target
from octacurve.sim.reference import EDWARDS
from octacurve.spec.curves import CURVE25519


class CheckedTarget:
    """A `Target` that withholds a wrong signature, which beside a right one gives the key away.

    The check owes nothing to the device: the public key is OpenSSL's, and the rest is public.
    """

    def __init__(self, target: Target) -> None:
        self._target = target

    @property
    def max_message_bytes(self) -> int:
        return self._target.max_message_bytes

    def run(self, request: Request) -> Answer:
        answer = self._target.run(request)
        is_of_seed = isinstance(request, Public) and request.slot is None
        if isinstance(request, Store) and answer.result != _stored_public_key(request):
            raise ToolError("the device is faulty: the slot's public key is not the private key's")
        if isinstance(request, Public) and is_of_seed and answer.result != _public_key(request):
            raise ToolError("the device is faulty: it made a public key that is not the seed's")
        if isinstance(request, Sign) and not _is_valid(request, answer.result):
            raise ToolError("the device is faulty: its signature is not valid, and is withheld")
        return answer

    def close(self) -> None:
        self._target.close()


def _is_valid(request: Sign, signature: bytes | bool) -> bool:
    assert isinstance(signature, bytes)
    curve, public = request.curve, _public_key(request)
    head = signature[: len(public)] + public
    challenge = hash_to_scalar(curve, head, request.message, request.context, request.prehash)
    return EDWARDS[curve.name].verify_equation(public, signature, challenge)


def _public_key(request: Public | Sign) -> bytes:
    if request.slot is not None:
        return request.seed  # which then stands for it
    kind = Ed25519PrivateKey if request.curve == CURVE25519 else Ed448PrivateKey
    return kind.from_private_bytes(request.seed).public_key().public_bytes_raw()


def _stored_public_key(request: Store) -> bytes:
    kind = Ed25519PrivateKey if request.signs else X25519PrivateKey
    return kind.from_private_bytes(request.secret).public_key().public_bytes_raw()
