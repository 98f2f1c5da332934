"""Messages that are hashed as they are read, and so may be larger than the memory."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from octacurve.errors import UserError
from octacurve.spec.curves import Curve, EdwardsCurve

MAX_HELD_BYTES = 2**30  # of a pipe that must be read twice

_PIECE_BYTES = 2**20
_PREHASH_BYTES = 64


class FileMessage:
    """The rest of an open file.

    With `rereads`, each reading gives the same bytes or fails at its end: a nonce from one message
    beside a challenge from another would give the key away.
    """

    def __init__(self, file: IO[bytes], *, rereads: bool) -> None:
        self._file = file
        self._rereads = rereads
        self._start = _start_if_long(file) if rereads else None
        self._fingerprint: bytes | None = None
        self._held: list[bytes] = []
        self._has_ended = False
        self._prehashes: dict[Curve, bytes] = {}

    def pieces(self) -> Iterator[bytes]:
        if not self._rereads:
            assert not self._has_ended
            return self._rest()
        return self._from_memory() if self._start is None else self._from_disk(self._start)

    def prehash(self, curve: Curve) -> bytes:
        if curve not in self._prehashes:
            self._prehashes[curve] = digest(self, _edwards(curve).hash_name, size=_PREHASH_BYTES)
        return self._prehashes[curve]

    def _from_disk(self, start: int) -> Iterator[bytes]:
        self._file.seek(start)
        fingerprint = hashlib.sha256()
        for piece in self._rest():
            fingerprint.update(piece)
            yield piece
        if self._fingerprint not in (None, fingerprint.digest()):
            raise UserError("the message changed while it was being signed")
        self._fingerprint = fingerprint.digest()

    def _from_memory(self) -> Iterator[bytes]:
        yield from self._held
        size = sum(map(len, self._held))
        for piece in () if self._has_ended else self._rest():
            if (size := size + len(piece)) > MAX_HELD_BYTES:
                raise UserError(
                    f"signing reads the message twice, and holds at most {MAX_HELD_BYTES:,} bytes"
                    " of a pipe: give a file, or make a prehashed or an SSH signature"
                )
            self._held.append(piece)
            yield piece

    def _rest(self) -> Iterator[bytes]:
        try:
            while piece := self._file.read(_PIECE_BYTES):
                yield piece
        except OSError as error:
            raise UserError(f"cannot read the message: {error.strerror or error}") from None
        if piece is None:  # which is not the end
            raise UserError("cannot read the message: its pipe is set not to wait for bytes")
        self._has_ended = True


Message = bytes | FileMessage


def first_bytes(message: Message, size: int) -> bytes:
    start = b""
    for piece in _pieces(message):
        start += piece[: size - len(start)]
        if len(start) == size:
            break
    return start


def whole(message: Message) -> bytes:
    return b"".join(_pieces(message))


def digest(message: Message, algorithm: str, head: bytes = b"", size: int = 0) -> bytes:
    """Hash `head` and then `message`. Only SHAKE needs a `size`."""
    state = hashlib.new(algorithm, head)
    for piece in _pieces(message):
        state.update(piece)
    return state.digest() if state.digest_size else state.digest(size)


def prehash(curve: Curve, message: Message) -> bytes:
    if isinstance(message, FileMessage):
        return message.prehash(curve)
    return digest(message, _edwards(curve).hash_name, size=_PREHASH_BYTES)


def hash_to_scalar(
    curve: Curve, head: bytes, message: Message, context: bytes, is_prehashed: bool
) -> int:
    """Return the nonce if `head` is the prefix, and the challenge if it is R followed by A."""
    domain = _edwards(curve).domain(context, is_prehashed)
    return _scalar_of(curve, domain + head, message, is_prehashed)


def hedged_nonce(
    curve: Curve,
    prefix: bytes,
    message: Message,
    context: bytes,
    is_prehashed: bool,
    *,
    hedge: bytes,
) -> int:
    """As the C library and the core lay it out: the prefix has a block to itself."""
    eddsa = _edwards(curve)
    block = hashlib.new(eddsa.hash_name).block_size
    parts = b"\0" + hedge + eddsa.domain(context, is_prehashed), prefix
    head = b"".join(part + bytes(-len(part) % block) for part in parts)
    return _scalar_of(curve, head, message, is_prehashed)


def _scalar_of(curve: Curve, head: bytes, message: Message, is_prehashed: bool) -> int:
    eddsa = _edwards(curve)
    body = prehash(curve, message) if is_prehashed else message
    wide = digest(body, eddsa.hash_name, head, 2 * eddsa.operand_bytes)
    return int.from_bytes(wide, "little") % eddsa.order


def _edwards(curve: Curve) -> EdwardsCurve:
    assert isinstance(curve, EdwardsCurve)
    return curve


def _pieces(message: Message) -> Iterator[bytes]:
    return message.pieces() if isinstance(message, FileMessage) else iter([message])


def _start_if_long(file: IO[bytes]) -> int | None:
    """None for a pipe or a device, and for a file that costs nothing to hold."""
    with suppress(OSError):
        start = file.tell()
        end = file.seek(0, os.SEEK_END)
        file.seek(start)
        if end - start > _PIECE_BYTES:
            return start
    return None
