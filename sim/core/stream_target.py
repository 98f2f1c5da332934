"""Requests on a core with the stream port, many at a time."""

import hashlib
from collections.abc import Callable
from itertools import count

from octacurve.errors import RequestError, ToolError
from octacurve.protocol.messages import hash_to_scalar, whole
from octacurve.protocol.packets import AnswerPacket, request_packet
from octacurve.protocol.request_json import OPERATIONS
from octacurve.protocol.requests import (
    ZERO_RESULT,
    Answer,
    Exchange,
    ExchangePublic,
    MultiplyBase,
    Public,
    Request,
    Verify,
    build_for,
)
from octacurve.spec.build import Build
from octacurve.spec.curves import Curve
from octacurve.spec.packets import Job
from octacurve.spec.regmap import VERDICT_VALID, WORD_BITS, Outcome

from ..reference import EDWARDS, to_int
from .stream_model import Delivery, StreamModel
from .target import CoreTarget


class _Port:
    """One simulation. It runs only while every engine has a job, or an answer is wanted."""

    def __init__(self, build: Build) -> None:
        self.build, self._model = build, StreamModel(build)
        self._unanswered, self._arrived = 0, dict[int, Delivery]()
        self.close = self._model.close

    def send(self, packet: bytes) -> None:
        while self._unanswered >= self.build.engines:
            self._receive()
        self._model.send(packet)
        self._unanswered += 1

    def has(self, tag: int) -> bool:
        return tag in self._arrived

    def take(self, tag: int) -> Delivery:
        while not self.has(tag):
            self._receive()
        return self._arrived.pop(tag)

    def _receive(self) -> None:
        delivery = self._model.receive()
        self._arrived[AnswerPacket.of(delivery.packet).tag] = delivery
        self._unanswered -= 1


class StreamTarget:
    """A `Pipeline`. Each curve gets a core, with a count of cycles of its own."""

    max_message_bytes = CoreTarget.max_message_bytes

    def __init__(self, build: Build) -> None:
        self._build, self._tags = build, count()
        self._ports: dict[Curve, _Port] = {}

    def submit(self, request: Request) -> tuple[Callable[[], bool], Callable[[], Answer]]:
        curve, tag = request.curve, next(self._tags) % 2**WORD_BITS
        packet = packet_for(request, build_for(curve, self._build), tag)
        if curve not in self._ports:
            self._ports[curve] = _Port(build_for(curve, self._build))
        port, size, verifies = self._ports[curve], request.key_bytes, isinstance(request, Verify)
        port.send(packet)
        return lambda: port.has(tag), lambda: _answer(port.take(tag), size, verifies=verifies)

    def close(self) -> None:
        while self._ports:
            self._ports.popitem()[1].close()


def packet_for(request: Request, build: Build, tag: int) -> bytes:
    """Without the hash option, the host hashes."""
    match request:
        case Exchange(scalar, u):
            return request_packet(build, tag, Job.EXCHANGE, scalar, u)
        case ExchangePublic(scalar):
            return request_packet(build, tag, Job.EXCHANGE_PUBLIC, scalar)
        case Public(seed) if build.with_hash:
            return request_packet(build, tag, Job.SEED_PUBLIC, seed)
        case Public(seed):
            eddsa = EDWARDS[request.curve.name]
            scalar = eddsa.to_bytes(eddsa.expand_seed(seed)[0])
            return request_packet(build, tag, Job.BASE_MULTIPLY, scalar)
        case MultiplyBase(scalar):
            return request_packet(build, tag, Job.BASE_MULTIPLY, scalar)
        case Verify():
            return _claim_packet(request, build, tag)
    (name,) = (op for op, kind in OPERATIONS.items() if kind == (type(request), request.curve))
    raise RequestError(f"the stream port does not serve {name}: drop --engines")


def _claim_packet(claim: Verify, build: Build, tag: int) -> bytes:
    public, context, prehash = claim.public, claim.context, claim.prehash
    r, s = claim.signature[: claim.key_bytes], claim.signature[claim.key_bytes :]
    if build.with_hash:
        text = whole(claim.message)
        text = hashlib.sha512(text).digest() if prehash else text
        job = Job.VERIFY_MESSAGE
        return request_packet(
            build, tag, job, r, s, public, message=text, context=context, prehash=prehash
        )
    challenge = hash_to_scalar(claim.curve, r + public, claim.message, context, prehash)
    scalar = EDWARDS[claim.curve.name].to_bytes(challenge)
    return request_packet(build, tag, Job.VERIFY, r, s, public, scalar)


def _answer(delivery: Delivery, size: int, *, verifies: bool) -> Answer:
    _, outcome, result = AnswerPacket.of(delivery.packet)
    if outcome == Outcome.ZERO_RESULT:
        raise RequestError(ZERO_RESULT)
    if outcome not in (Outcome.OK, Outcome.BAD_SIGNATURE):
        raise ToolError(f"the core ended a job with the outcome {outcome}")
    value = to_int(result) == VERDICT_VALID if verifies else result[:size]
    return Answer(value, delivery.cycles, finished_at=delivery.finished_at)
