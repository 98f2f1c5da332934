"""Software that knows the hash option only by its registers."""

import struct

from octacurve.rtl import regmap
from octacurve.rtl.regmap import HashCommand


def pack(register, **values):
    return sum(int(value) << register.field(name).offset for name, value in values.items())


class RegisterUser:
    """`core` has `read_word`, `write_word` and `wait_while_busy`."""

    def __init__(self, core):
        self.core = core

    def read(self, register):
        offsets = range(register.offset, register.offset + 4 * register.words, 4)
        return struct.pack(f"<{register.words}I", *map(self.core.read_word, offsets))

    def write(self, register, value):
        words = [value] if isinstance(value, int) else struct.unpack(f"<{register.words}I", value)
        for index, word in enumerate(words):
            self.core.write_word(register.offset + 4 * index, int(word))

    def field(self, register, name):
        word = self.core.read_word(register.offset)
        return regmap.RegisterMap(with_hash=True).sized(register).field(name).extract(word)

    def feed(self, piece):
        """Write as much as the core has room for, until all is in or it wants no more."""
        whole = len(piece) // 4 * 4
        writes = [(regmap.MESSAGE_WORD, piece[at : at + 4]) for at in range(0, whole, 4)]
        self._queue(writes + [(regmap.MESSAGE_BYTE, byte) for byte in piece[whole:]])

    def end(self, pause=False):
        self._queue([(regmap.MESSAGE_END, int(pause))])

    def finish(self):
        """Return the outcome and the result."""
        self.cycles = self.core.wait_while_busy()
        return self.field(regmap.STATUS, "outcome"), self.read(regmap.RESULT)

    def run(self, command, *messages, **operands):
        for name, value in operands.items():
            self.write(getattr(regmap, name.upper()), value)
        self.write(regmap.COMMAND, command)
        for message in messages:
            self.feed(message)
            self.end()
        return self.finish()

    def abort(self):
        self.write(regmap.ABORT, 1)
        return self.finish()

    def select(self, slot, **variant):
        self.write(regmap.KEY_OPTIONS, pack(regmap.KEY_OPTIONS, slot=slot, **variant))

    def load(self, slot, key, command=HashCommand.LOAD_SIGNING_KEY):
        self.select(slot)
        return self.run(command, key=key)[0]

    def half_signature(self, command, slot, message, context=b"", prehash=False, **operands):
        self.select(slot, context_size=len(context), prehash=prehash)
        return self.run(command, *filter(None, [context]), message, **operands)

    def _queue(self, writes):
        while writes:
            room = self.core.read_word(regmap.MESSAGE_ROOM.offset)
            if not room and not self.field(regmap.STATUS, "busy"):
                return
            for register, value in writes[:room]:
                self.write(register, value)
            writes = writes[room:]
