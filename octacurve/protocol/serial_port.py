"""A board that runs firmware/apps/requests.c, at the end of a line that may lose bytes."""

import errno
import itertools
import os
import secrets
import time
from collections.abc import Sequence
from functools import cached_property

import serial

from octacurve.errors import ToolError
from octacurve.tools import forks

from . import wire
from .frames import DELIMITER
from .requests import Answer, Request

BAUD = 115_200

# Seconds to wait after each try. A board answers in milliseconds, but may be in its self-test.
WAITS = (0.25, 0.25, 0.5, 0.5, 1, 1, 2, 4)

_BYTES_A_SECOND = BAUD / 10
_POLL_SECONDS = 0.02
_WRITE_SECONDS = 5  # a port that is still full after this is stuck


class SerialTarget:
    """A `Target` that has one request under way at a time, and repeats it until it is answered.

    Repeating is safe because a request does no more the second time.
    """

    def __init__(self, port: str, waits: Sequence[float] = WAITS, *, protect: bool = False) -> None:
        self._protect = protect
        self._name = port
        self._waits = waits
        self._port: serial.Serial | None = None
        self._unfinished = b""  # what has come since the last delimiter
        # A late reply to an earlier process must not pass for one to ours.
        self._sequence = itertools.count(secrets.randbits(8 * wire.SEQUENCE_BYTES))
        forks.in_each_child(self.close)  # its copy of the port would share our lock, and keep it

    @cached_property
    def max_message_bytes(self) -> int:
        return wire.decode_message_limit(self._exchange(wire.DESCRIBE))

    def run(self, request: Request) -> Answer:
        # Asking for the limit also keeps keys from anything that does not speak the protocol.
        limit = self.max_message_bytes
        encoded = wire.encode_request(
            request, limit, in_software=False, protect=self._protect, prehash_here=True
        )
        return wire.decode_answer(request, self._exchange(encoded))

    def close(self) -> None:
        vars(self).pop("max_message_bytes", None)  # the next board on this port may be another
        if self._port:
            self._port.close()
            self._port = None

    def _exchange(self, encoded: bytes) -> wire.Reply:
        self._port = port = self._port or self._open()
        sequence = next(self._sequence)
        frame = wire.frame_request(encoded, sequence)
        try:
            for wait in self._waits:
                deadline = time.monotonic() + len(frame) / _BYTES_A_SECOND + wait
                port.write(frame)
                if reply := self._await_reply(port, sequence, deadline):
                    return reply
        except serial.SerialTimeoutException:
            raise ToolError(f"{self._name} accepts no more bytes") from None
        except OSError:
            raise ToolError(
                f"lost {self._name}: it was unplugged, or another program is reading it"
            ) from None
        raise ToolError(
            f"{self._name} gave no valid reply in {len(self._waits)} tries: check that it is the"
            " board's port, that no terminal has it open, and that the board passes its self-test"
        )

    def _await_reply(
        self, port: serial.Serial, sequence: int, deadline: float
    ) -> wire.Reply | None:
        while time.monotonic() < deadline:
            received = self._unfinished + port.read(port.in_waiting or 1)
            *frames, unfinished = received.split(DELIMITER)
            self._unfinished = unfinished[-4096:]  # endless noise must not fill the memory
            for frame in frames:
                if reply := wire.reply_in(frame, sequence):
                    return reply
        return None

    def _open(self) -> serial.Serial:
        try:
            return serial.Serial(
                self._name,
                BAUD,
                timeout=_POLL_SECONDS,
                write_timeout=_WRITE_SECONDS,
                exclusive=True,
            )
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else "it is not a serial port"
            if error.errno == errno.EWOULDBLOCK:
                cause = "another program has locked it, or another process of this one"
            raise ToolError(f"cannot open {self._name}: {cause}") from error
