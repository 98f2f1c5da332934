"""Known answers as commands to the core, for the test bench."""

from dataclasses import dataclass
from typing import NamedTuple

from octacurve.protocol.packets import request_packet
from octacurve.sim.reference import EDWARDS, MONTGOMERY, to_int
from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.curves import Curve
from octacurve.spec.packets import Job, Malformed
from octacurve.spec.regmap import (
    KEY,
    KEY_OPTIONS,
    POINT,
    SCALAR,
    SIGNATURE_R,
    SIGNATURE_S,
    VERDICT_VALID,
    Code,
    Outcome,
    Register,
)


class _Published(NamedTuple):
    """In hex: the first exchange of RFC 7748, section 5.2, and RFC 8032's empty message."""

    scalar: str
    u: str
    shared: str
    seed: str
    public: str
    r: str
    s: str


_PUBLISHED = {
    "25519": _Published(
        scalar="a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
        u="e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
        shared="c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        seed="9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
        public="d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
        r="e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155",
        s="5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
    ),
    "448": _Published(
        scalar="3d262fddf9ec8e88495266fea19a34d28882acef045104d0d1aae121"
        "700a779c984c24f8cdd78fbff44943eba368f54b29259a4f1c600ad3",
        u="06fce640fa3487bfda5f6cf2d5263f8aad88334cbd07437f020f08f9"
        "814dc031ddbdc38c19c6da2583fa5429db94ada18aa7a7fb4ef8a086",
        shared="ce3e4ff95a60dc6697da1db1d85e6afbdf79b50a2412d7546d5f239f"
        "e14fbaadeb445fc66a01b0779d98223961111e21766282f73dd96b6f",
        seed="6c82a562cb808d10d632be89c8513ebf6c929f34ddfa8c9f63c9960ef6"
        "e348a3528c8a3fcc2f044e39a3fc5b94492f8f032e7549a20098f95b",
        public="5fd7449b59b461fd2ce787ec616ad46a1da1342485a70e1f8a0ea75d80"
        "e96778edf124769b46c7061bd6783df1e50f6cd1fa1abeafe8256180",
        r="533a37f6bbe457251f023c0d88f976ae2dfb504a843e34d2074fd823d4"
        "1a591f2b233f034f628281f2fd7a22ddd47d7828c59bd0a21bfd3980",
        s="ff0d2028d4b18a9df63e006c5d1c2d345b925d8dc00b4104852db99ac5"
        "c7cdda8530a113a0f4dbb61149f05a7363268c71d95808ff2e652600",
    ),
}


# NIST's first example for FIPS 180-4
_HASHED = b"abc"
_DIGEST = (
    "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
    "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"
)


@dataclass(frozen=True)
class KnownAnswer:
    """Where they are given, `port_seed` goes through the side port into slot 0 before the command,
    `message` follows the command, and `digest` is what it leaves in `hash_state`.
    """

    title: str
    command: Code
    operands: dict[Register, int]
    result: int
    outcome: Outcome = Outcome.OK
    port_seed: int | None = None
    message: bytes | None = None
    digest: int | None = None


def known_answers(build: Build) -> list[KnownAnswer]:
    """The quickest comes first."""
    curve = build.curve
    plain = _from_the_rfcs(curve) if curve.name in _PUBLISHED else _from_the_reference(curve)
    every = [*_of_the_hash_option(), *plain] if build.with_hash else plain
    return [each for each in every if each.command in build.commands]


class KnownPacket(NamedTuple):
    """Its tag is its place in the list."""

    title: str
    request: bytes
    outcome: Code
    result: int


def known_packets(build: Build) -> list[KnownPacket]:
    """The first needs no engine's time."""
    size = 4 * build.operand_words
    known: list[KnownPacket] = []

    def add(title: str, job: Job, operands: list[bytes], outcome: Code, result: int) -> None:
        if job in build.jobs:
            request = request_packet(build, len(known), job, *operands)
            known.append(KnownPacket(title, request, outcome, result))

    add("Short packet", build.jobs[0], [], Malformed.SHORT_PACKET, 0)
    for each in known_answers(build.but(with_hash=False)):
        job = Job[each.command.name]
        operands = [each.operands[part.register or SCALAR] for part in job.operands]
        strings = [operand.to_bytes(size, "little") for operand in operands]
        add(each.title, job, strings, each.outcome, each.result)
    *_, seed, public, r, s = map(bytes.fromhex, _PUBLISHED["25519"])
    add("Public key of a seed", Job.SEED_PUBLIC, [seed], Outcome.OK, to_int(public))
    add("Signed message", Job.VERIFY_MESSAGE, [r, s, public], Outcome.OK, VERDICT_VALID)
    return known


def _of_the_hash_option() -> list[KnownAnswer]:
    published = (to_int(bytes.fromhex(each)) for each in _PUBLISHED["25519"])
    scalar, u, shared, seed, public, r, s = published
    digest = to_int(bytes.fromhex(_DIGEST))
    slot_0, into_slot_1 = {KEY_OPTIONS: 0}, {KEY_OPTIONS: 1, KEY: scalar}
    return [
        KnownAnswer("SHA-512", Command.HASH, {}, 0, message=_HASHED, digest=digest),
        KnownAnswer("Seed from the side port", Command.KEY_PUBLIC, slot_0, public, port_seed=seed),
        KnownAnswer("R of its signature", Command.SIGN_BEGIN, {}, r, message=b""),
        KnownAnswer("S of its signature", Command.SIGN_END, {}, s, message=b""),
        KnownAnswer("Key from the bus", Command.LOAD_EXCHANGE_KEY, into_slot_1, 0),
        KnownAnswer("X25519 in its slot", Command.KEY_EXCHANGE, {POINT: u}, shared),
    ]


def _from_the_rfcs(curve: Curve) -> list[KnownAnswer]:
    eddsa = EDWARDS[curve.name]
    scalar, u, shared, seed, public, r, s = map(bytes.fromhex, _PUBLISHED[curve.name])
    exchange_name, signature_name = curve.schemes
    secret = {SCALAR: eddsa.expand_seed(seed)[0]}
    exchange = {SCALAR: to_int(scalar), POINT: to_int(u)}
    signed = {
        SCALAR: eddsa.hash_to_scalar(r + public, b""),
        POINT: to_int(public),
        SIGNATURE_R: to_int(r),
        SIGNATURE_S: to_int(s),
    }
    forged = signed | {SIGNATURE_S: to_int(s) ^ 1}
    return [
        KnownAnswer(f"{signature_name} public key", Command.BASE_MULTIPLY, secret, to_int(public)),
        KnownAnswer(exchange_name, Command.EXCHANGE, exchange, to_int(shared)),
        KnownAnswer("Valid signature", Command.VERIFY, signed, VERDICT_VALID),
        KnownAnswer("Forged signature", Command.VERIFY, forged, 0, Outcome.BAD_SIGNATURE),
    ]


def _from_the_reference(curve: Curve) -> list[KnownAnswer]:
    """None are published for a mote curve, so it takes the leading bytes of X25519's inputs."""
    model, borrowed = MONTGOMERY[curve.name], _PUBLISHED["25519"]
    scalar, u = (bytes.fromhex(each)[: model.size] for each in (borrowed.scalar, borrowed.u))
    exchange = {SCALAR: to_int(scalar), POINT: to_int(u)}
    small_order = exchange | {POINT: 1}
    return [
        KnownAnswer(curve.name, Command.EXCHANGE, exchange, to_int(model.exchange(scalar, u))),
        KnownAnswer("Point of small order", Command.EXCHANGE, small_order, 0, Outcome.ZERO_RESULT),
    ]
