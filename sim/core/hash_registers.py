"""The hash option's protocol: messages through the queue, and the choice of a slot."""

import struct
from collections.abc import Sequence
from typing import Protocol

from octacurve.spec import regmap
from octacurve.spec.regmap import Code, Register

_WORD_BYTES = regmap.WORD_BITS // 8
_OUTCOMES = {outcome.value: outcome for outcome in regmap.Outcome}


class Bus(Protocol):
    def read_word(self, offset: int) -> int: ...

    def write_word(self, offset: int, word: int) -> None: ...

    def wait_while_busy(self) -> int:
        """Return the cycles since the last write."""


class HashRegisters:
    """Software that knows a core with the hash option only by its registers."""

    def __init__(self, core: Bus) -> None:
        self.core = core
        self.cycles = 0  # from the last write to the end of the last command

    def read(self, register: Register) -> bytes:
        offsets = (register.offset + _WORD_BYTES * index for index in range(register.words))
        return struct.pack(f"<{register.words}I", *map(self.core.read_word, offsets))

    def write(self, register: Register, value: int | bytes) -> None:
        words = [value] if isinstance(value, int) else struct.unpack(f"<{register.words}I", value)
        for index, word in enumerate(words):
            self.core.write_word(register.offset + _WORD_BYTES * index, int(word))

    def field(self, register: Register, name: str) -> int:
        return register.field(name).extract(self.core.read_word(register.offset))

    def select(self, slot: int, **variant: int) -> None:
        """`variant` has the other fields of `key_options`."""
        self.write(regmap.KEY_OPTIONS, pack(regmap.KEY_OPTIONS, slot=slot, **variant))

    def send(self, *messages: bytes) -> None:
        """Give the running command each of `messages`, and its end."""
        for message in messages:
            self.feed(message)
            self.end()

    def feed(self, piece: bytes) -> None:
        """Write as the core has room, until all is in or it wants no more."""
        count = len(piece) // _WORD_BYTES
        self._queue(regmap.MESSAGE_WORD, struct.unpack_from(f"<{count}I", piece))
        self._queue(regmap.MESSAGE_BYTE, piece[count * _WORD_BYTES :])

    def end(self, pause: bool = False) -> None:
        self._queue(regmap.MESSAGE_END, [pause])

    def finish(self) -> tuple[Code, bytes]:
        """Return the outcome and the result."""
        self.cycles = self.core.wait_while_busy()
        return _OUTCOMES[self.field(regmap.STATUS, "outcome")], self.read(regmap.RESULT)

    def _queue(self, register: Register, values: Sequence[int]) -> None:
        written = 0
        while written < len(values):
            room = self.core.read_word(regmap.MESSAGE_ROOM.offset)
            if not room and not self.field(regmap.STATUS, "busy"):
                return
            for value in values[written : written + room]:
                self.write(register, value)
            written += room


def pack(register: Register, **values: int) -> int:
    return sum(value << register.field(name).offset for name, value in values.items())
