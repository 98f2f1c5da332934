"""Runs the scheduled and allocated program on integers."""

from collections.abc import Mapping
from random import Random
from typing import Any

from octacurve.spec.commands import Command
from octacurve.spec.multiplier_plan import SMALL_BITS
from octacurve.spec.regmap import Outcome, mailbox_index

from ..machine import NAF_WIDTH, PLANE
from .assemble import Microcode
from .isa import PRODUCTS, Instruction, Opcode, Operand, Test, Use


class NafRecoder:
    """Digits from the top down, each known NAF_WIDTH bits after its own position."""

    def __init__(self) -> None:
        self._bits = [0] * NAF_WIDTH
        self._digits: dict[int, int] = {}
        self._free_from = 0

    def push(self, bit: int) -> int:
        self._bits.append(bit)
        position = len(self._bits) - NAF_WIDTH - 1
        window = self._bits[position:]
        if position >= self._free_from and window[0] != window[1]:
            value = int("".join(map(str, window[:-1])), 2) - (window[0] << NAF_WIDTH) + window[-1]
            zeros = (value & -value).bit_length() - 1
            self._digits[position + NAF_WIDTH - 1 - zeros] = value >> zeros
            self._free_from = position + NAF_WIDTH
        return self._digits.get(position, 0)


class Interpreter:
    """Every modular result is a random one of its allowed representatives, and every modular
    operand is checked against the limit. Reading a register before it is written fails."""

    def __init__(self, microcode: Microcode, rng: Random) -> None:
        self.microcode, self.rng = microcode, rng
        self.element = microcode.machine.element
        self.registers: dict[int, int] = {}
        self.flag = self.index = self.digit = 0
        self.unmet: set[Test] = set()
        self.recoder = NafRecoder()

    def run(self, command: Command, operands: Mapping[Any, int]) -> tuple[Outcome, int]:
        """`operands` are by register, or by place in the mailbox. The others are zero."""
        mailbox = {mailbox_index(operand): value for operand, value in operands.items()}
        entry = self.microcode.entries[command]
        for step, counter in self.microcode.listing.walk(entry, lambda: self.digit == 0):
            if step.opcode is Opcode.TEST:
                beyond, position = divmod(step.number + counter * step.counted, self.element.bits)
                self.test(Test(step.code), self.read(step.a, beyond) >> position & 1)
            elif step.opcode is Opcode.STORE:
                result = self.read(step.a)
            elif step.destination:
                address = self.address(step.destination) | counter * step.destination.indexed
                loads = step.opcode is Opcode.LOAD
                value = mailbox.get(step.code, 0) if loads else self.compute(step)
                self.registers[address] = value
        return self.outcome(Outcome(step.code)), result

    def outcome(self, refusal: Outcome) -> Outcome:
        if Test.REQUIRE_RANDOM in self.unmet:
            return Outcome.NO_RANDOMNESS
        if self.unmet == {Test.REQUIRE_SOUND}:
            return Outcome.FAULT
        return refusal if self.unmet else Outcome.OK

    def address(self, operand: Operand) -> int:
        return self.microcode.addresses[operand.storage] + operand.offset

    def read(self, operand: Operand | None, beyond: int = 0) -> int:
        if operand is None:
            return 0
        address = self.address(operand) + beyond
        address ^= PLANE * self.flag * (operand.use is Use.SWAPPED)
        address |= self.index * operand.indexed
        value = (self.microcode.constants if operand.storage.constants else self.registers)[address]
        return value * (self.flag if operand.use is Use.MASKED else 1)

    def compute(self, step: Instruction) -> int:
        if step.opcode is Opcode.INVERT:
            return self.invert(self.read(step.a))
        assert step.b
        a, b = self.read(step.a), self.read(step.b)
        if step.cut:
            a %= 1 << step.cut
        minus = step.opcode in (Opcode.SUBTRACT, Opcode.SUBTRACT_PLAIN)
        minus ^= step.b.use is Use.SIGNED and not self.flag
        if step.opcode in (Opcode.ADD_PLAIN, Opcode.SUBTRACT_PLAIN):
            return (a - b if minus else a + b) % (1 << self.element.bits)
        assert max(a, b) < self.element.limit
        assert step.opcode is not Opcode.MULTIPLY_SHORT or b < 1 << SMALL_BITS
        p = self.element.field.p
        value = (a * b if step.opcode in PRODUCTS else a - b if minus else a + b) % p
        return self.rng.choice(range(value, self.element.limit, p))

    def invert(self, doubled: int) -> int:
        p = self.element.field.p
        assert doubled in range(0, 2 * p, 2)
        inverse = self.rng.choice((1, -1)) * pow(doubled // 2, p - 2, p) % p
        return self.rng.choice(range(inverse, -p, -p)) % (1 << self.element.bits)

    def test(self, test: Test, bit: int) -> None:
        match test:
            case Test.FLAG:
                self.flag, self.index = bit, 0
            case Test.TOGGLE:
                self.flag ^= bit
            case Test.INDEX:
                self.index = (self.index << 1 | self.flag ^ bit) % PLANE
            case Test.NAF:
                self.digit = self.recoder.push(bit)
                self.flag, self.index = int(self.digit > 0), (15 - abs(self.digit)) // 2
            case _:
                if bit != (test in (Test.REQUIRE_SET, Test.REQUIRE_SOUND)):
                    self.unmet.add(test)
