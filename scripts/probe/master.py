"""What a CPU does on a simulated core's bus."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable

from octacurve.spec import regmap
from octacurve.spec.build import Build
from octacurve.spec.regmap import WORD_BITS, Code, Register

SIGNER = "core.signer"
_WORD_BYTES = WORD_BITS // 8
_POLL_CYCLES = 64
_MOST_POLLS = 50_000


class Master(ABC):
    def __init__(self, build: Build) -> None:
        self._build = build

    @abstractmethod
    def run(self, cycles: int) -> None: ...

    @abstractmethod
    def read_word(self, offset: int) -> int: ...

    @abstractmethod
    def write_word(self, offset: int, word: int) -> None: ...

    @abstractmethod
    def names(self) -> Iterable[str]:
        """Of the signals that `find` may return."""

    def writes(self, command: Code, operands: dict[Register, int]) -> dict[int, int]:
        """The words that start the command, by offset and in order."""
        return {
            register.offset + index * _WORD_BYTES: (value >> index * WORD_BITS) % (1 << WORD_BITS)
            for register, value in operands.items()
            for index in range(self._build.operand_words)
        } | {regmap.COMMAND.offset: command}

    def start(self, command: Code, operands: dict[Register, int]) -> None:
        for offset, word in self.writes(command, operands).items():
            self.write_word(offset, word)

    def status(self, field: str) -> int:
        return regmap.STATUS.field(field).extract(self.read_word(regmap.STATUS.offset))

    def wait_while_busy(self) -> None:
        for _ in range(_MOST_POLLS):
            if not self.status("busy"):
                return
            self.run(_POLL_CYCLES)
        raise TimeoutError("The core stays busy.")

    def finish(self) -> tuple[Code, int]:
        """Wait until the core is idle, and return the outcome and the result."""
        self.wait_while_busy()
        result = sum(
            self.read_word(regmap.RESULT.offset + index * _WORD_BYTES) << index * WORD_BITS
            for index in range(self._build.operand_words)
        )
        return {each.value: each for each in self._build.outcomes}[self.status("outcome")], result

    def find(self, ending: str) -> str:
        """Return the signer's signal of that name, whatever numbers Amaranth has added to it."""
        wanted = f"{SIGNER}.{ending}"
        (name,) = (name for name in self.names() if re.sub(r"\$\d+", "", name) == wanted)
        return name
