"""The host's end of firmware/apps/requests.c: requests to frames, and frames to answers."""

import secrets
import struct
from enum import IntEnum
from typing import NamedTuple, assert_never

from octacurve.errors import RequestError, ToolError
from octacurve.spec.curves import CURVE25519, CURVES, Curve

from .frames import SHORT_FRAME_OVERHEAD, decode_frame, encode_frame
from .messages import Message, first_bytes, prehash
from .requests import (
    BAD_ADDEND,
    BAD_POINT,
    BAD_PUBLIC,
    BAD_SLOT,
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
)

VERSION = 1
SEQUENCE_BYTES = 6

_ENVELOPE = struct.Struct(f"<cB{SEQUENCE_BYTES}s")  # the same in every version
_REQUEST_HEAD = struct.Struct("<BBBBI")
_REPLY_HEAD = struct.Struct("<iI")
_SHORT_ROOM = 32
_KINDS_PER_CURVE = 16
_IN_SLOT, _HEDGED, _GUARDED, _SLOT_SHIFT = 4, 8, 8, 4  # of the flags

_TO_FIRMWARE, _TO_HOST = b"Q", b"A"  # so that a port which echoes answers nothing

DESCRIBE = bytes(_REQUEST_HEAD.size + 3 * _SHORT_ROOM)  # what `decode_message_limit` answers


class _Kind(IntEnum):
    EXCHANGE = 1
    PUBLIC_KEY = 2
    MULTIPLY = 3
    SIGN = 4
    VERIFY = 5
    EXCHANGE_PUBLIC = 6
    MULTIPLY_BASE = 7
    ADD = 8
    TO_EXCHANGE = 9
    STORE_EXCHANGE_KEY = 10
    STORE_SEED = 11
    CONTROL = 12


class _Variant(IntEnum):
    PURE = 0
    CONTEXT = 1
    PREHASH = 2
    PREHASH_DIGEST = 3


class _Status(IntEnum):
    OK = 0
    BAD_SIGNATURE = -1
    BAD_POINT = -2
    ZERO_RESULT = -3
    UNSUPPORTED = -6
    BAD_SLOT = -12
    NEEDS_PROTECTION = -15
    UNKNOWN_OPERATION = 2
    WRONG_SIZE = 3
    OTHER_CURVE = 4


class Reply(NamedTuple):
    status: int
    ticks: int
    output: bytes


def curve_flag(curve: Curve) -> str:
    """Return the compiler's flag that makes the applications serve `curve`."""
    return f"-DCURVE_{curve.name.upper()}"


def reply_frame_bytes(curve: Curve) -> int:
    """Return the size of a reply from firmware for `curve`, to a request for that curve."""
    return _ENVELOPE.size + _REPLY_HEAD.size + 2 * _key_room(curve) + SHORT_FRAME_OVERHEAD


def encode_request(
    request: Request,
    max_message_bytes: int,
    *,
    in_software: bool,
    protect: bool = False,
    in_slot: bool = False,
    prehash_here: bool = False,
) -> bytes:
    """With `prehash_here`, a ph signature sends only the digest, so its message has no limit."""
    match request:
        case Exchange(key, operand):
            kind = _Kind.EXCHANGE
        case ExchangePublic(key):
            kind, operand = _Kind.EXCHANGE_PUBLIC, b""
        case Public(key):
            kind, operand = _Kind.PUBLIC_KEY, b""
        case Multiply(key, operand):
            kind = _Kind.MULTIPLY
        case MultiplyBase(key):
            kind, operand = _Kind.MULTIPLY_BASE, b""
        case Add(key, operand):
            kind = _Kind.ADD
        case ToExchange(key):
            kind, operand = _Kind.TO_EXCHANGE, b""
        case Store(key, signs):
            kind, operand = _Kind.STORE_SEED if signs else _Kind.STORE_EXCHANGE_KEY, b""
        case Control(action):
            kind, key, operand = _Kind.CONTROL, bytes([action]), b""
        case Sign(key):
            kind, operand = _Kind.SIGN, secrets.token_bytes(HEDGE_BYTES * request.hedged)
        case Verify(key, signature=operand):
            kind = _Kind.VERIFY
        case _:
            assert_never(request)

    curve = request.curve
    variant, context, message = _Variant.PURE, b"", b""
    if isinstance(request, Sign | Verify):
        context = request.context
        if request.prehash and prehash_here:
            variant, message = _Variant.PREHASH_DIGEST, prehash(curve, request.message)
        else:
            message = _fitting(request.message, max_message_bytes, prehash_here)
            if request.prehash:
                variant = _Variant.PREHASH
            elif context:
                variant = _Variant.CONTEXT

    operation = kind + _KINDS_PER_CURVE * (curve.code - CURVE25519.code)
    flags, room = in_software | protect << 1, _key_room(curve)
    flags |= 0 if request.slot is None else _IN_SLOT | request.slot << _SLOT_SHIFT
    flags |= _HEDGED * (isinstance(request, Sign) and request.hedged)
    flags |= _GUARDED * (isinstance(request, Store) and request.guarded)
    head = _REQUEST_HEAD.pack(operation, flags, variant, len(context), len(message))
    operands = key.ljust(room, b"\0") + operand.ljust(2 * room, b"\0")
    draws = (12 if in_slot else 8) * protect  # the firmware has no source of its own
    random = secrets.token_bytes(draws * room)
    return head + operands + message + context + random


def frame_request(encoded: bytes, sequence: int) -> bytes:
    return encode_frame(_ENVELOPE.pack(_TO_FIRMWARE, VERSION, _wrapped(sequence)) + encoded)


def reply_in(stuffed: bytes, sequence: int) -> Reply | None:
    """Return the reply in what came between two delimiters, if it is to the request `sequence`."""
    payload = decode_frame(stuffed) or b""
    if len(payload) < _ENVELOPE.size:
        return None
    direction, version, echoed = _ENVELOPE.unpack_from(payload)
    if (direction, echoed) != (_TO_HOST, _wrapped(sequence)):
        return None
    if version != VERSION:
        raise ToolError(
            f"the firmware speaks version {version} of the serial protocol, and this Octacurve"
            f" version {VERSION}: upgrade Octacurve, or load a bitstream that this one built"
        )
    body = payload[_ENVELOPE.size :]
    output = body[_REPLY_HEAD.size :]
    if len(output) not in {2 * _key_room(curve) for curve in CURVES.values()}:
        return None
    status, ticks = _REPLY_HEAD.unpack_from(body)
    return Reply(status, ticks, output)


def decode_answer(request: Request, reply: Reply) -> Answer:
    match reply.status, request:
        case _Status.OK | _Status.BAD_SIGNATURE, Verify():
            return Answer(reply.status == _Status.OK, reply.ticks)
        case _Status.OK, _:
            size = request.key_bytes * (2 if isinstance(request, Sign) else 1)
            if len(reply.output) < size:
                raise ToolError("the firmware's reply is too short for its curve")
            return Answer(reply.output[:size], reply.ticks)
        case _Status.BAD_POINT, Multiply():
            raise RequestError(BAD_POINT)
        case _Status.BAD_POINT, Add():
            raise RequestError(BAD_ADDEND)
        case _Status.BAD_POINT, ToExchange():
            raise RequestError(BAD_PUBLIC)
        case _Status.BAD_SLOT, _ if request.slot is not None:
            raise RequestError(BAD_SLOT)
        case _Status.NEEDS_PROTECTION, _:
            raise RequestError(NEEDS_PROTECTION)
        case _Status.UNSUPPORTED | _Status.UNKNOWN_OPERATION, Control():
            raise RequestError(NO_SLOTS)
        case _Status.ZERO_RESULT, Exchange() | ExchangePublic():
            raise RequestError(ZERO_RESULT)
        case _Status.UNSUPPORTED, _:
            raise RequestError("the core was built without this: see `build --commands`, `--hash`")
        case _Status.OTHER_CURVE, _:
            raise RequestError(_other_curve(request.curve, *reply.output[:2]))
    raise _failure(reply)


def decode_message_limit(reply: Reply) -> int:
    if reply.status != _Status.OK:
        raise _failure(reply)
    return int.from_bytes(reply.output[:4], "little")


def _fitting(message: Message, limit: int, could_prehash: bool) -> bytes:
    if len(start := first_bytes(message, limit + 1)) <= limit:
        return start
    size = f"{len(message):,}" if isinstance(message, bytes) else f"over {limit:,}"
    raise RequestError(
        f"the message is {size} bytes, but the firmware holds {limit:,}"
        + "; a prehashed or an SSH signature has no such limit" * could_prehash
    )


def _key_room(curve: Curve) -> int:
    """As CURVE_KEY_ROOM in firmware/apps/curve.h."""
    return -(-curve.operand_bytes // _SHORT_ROOM) * _SHORT_ROOM


def _other_curve(wanted: Curve, firmware: int, core: int) -> str:
    """`core` is zero where there is none."""
    names = {curve.code: curve.name for curve in CURVES.values()}
    if core in (0, wanted.code):
        return (
            f"the firmware is built for curve {names.get(firmware, firmware)}, not {wanted.name}:"
            f" compile it with {curve_flag(wanted)}"
        )
    return (
        f"the core is built for curve {names.get(core, core)}, not {wanted.name}:"
        f" load a bitstream that was built with --curve {wanted.name}"
    )


def _failure(reply: Reply) -> ToolError:
    match reply.status:
        case _Status.UNKNOWN_OPERATION:
            return ToolError("the firmware lacks this operation: it is old, or its chip is small")
        case _Status.WRONG_SIZE:
            return ToolError("the firmware refused the size of the request")
    text = reply.output.rstrip(b"\0").decode(errors="replace")
    return ToolError(f"the firmware's call failed with status {reply.status}: {text}")


def _wrapped(sequence: int) -> bytes:
    return (sequence % (1 << 8 * SEQUENCE_BYTES)).to_bytes(SEQUENCE_BYTES, "little")
