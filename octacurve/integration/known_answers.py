"""Published vectors as commands to the core, for the test bench."""

from dataclasses import dataclass

from octacurve.rtl.regmap import (
    POINT,
    SCALAR,
    SIGNATURE_R,
    SIGNATURE_S,
    VERDICT_VALID,
    Command,
    Outcome,
    Register,
)
from octacurve.sim.reference import expand_seed, hash_to_scalar, to_int

# RFC 7748, section 5.2
_SCALAR = bytes.fromhex("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4")
_U = bytes.fromhex("e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c")
_SHARED = bytes.fromhex("c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552")

# RFC 8032, section 7.1, test 1: a signature of the empty message
_SEED = bytes.fromhex("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60")
_PUBLIC = bytes.fromhex("d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a")
_R = bytes.fromhex("e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155")
_S = bytes.fromhex("5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b")


@dataclass(frozen=True)
class KnownAnswer:
    title: str
    command: Command
    operands: dict[Register, int]
    result: int
    outcome: Outcome = Outcome.OK


def known_answers() -> list[KnownAnswer]:
    """The quickest comes first."""
    secret, _ = expand_seed(_SEED)
    exchange = {SCALAR: to_int(_SCALAR), POINT: to_int(_U)}
    signed = {
        SCALAR: hash_to_scalar(_R + _PUBLIC, b"", b"", False),
        POINT: to_int(_PUBLIC),
        SIGNATURE_R: to_int(_R),
        SIGNATURE_S: to_int(_S),
    }
    forged = signed | {SIGNATURE_S: to_int(_S) ^ 1}
    return [
        KnownAnswer("Ed25519 public key", Command.BASE_MULTIPLY, {SCALAR: secret}, to_int(_PUBLIC)),
        KnownAnswer("X25519", Command.EXCHANGE, exchange, to_int(_SHARED)),
        KnownAnswer("Valid signature", Command.VERIFY, signed, VERDICT_VALID),
        KnownAnswer("Forged signature", Command.VERIFY, forged, 0, Outcome.BAD_SIGNATURE),
    ]
