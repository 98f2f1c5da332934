"""Records formulas as instructions: arithmetic on an `Element` appends to its `Program`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from octacurve.spec.multiplier_plan import SMALL_BITS
from octacurve.spec.regmap import WORD_BITS, Register, mailbox_index

from ..machine import INDEX_BITS, NAF_WIDTH, PLANE, TABLE_BANKS, Machine
from .isa import Block, Instruction, Opcode, Operand, Storage, Test, Use

__all__ = [
    "INDEX_BITS",
    "NAF_WIDTH",
    "PLANE",
    "TABLE_BANKS",
    "Element",
    "Program",
    "Test",
    "assign",
]

IDLE_CYCLES = 20  # of each turn of a loop that only waits


@dataclass(frozen=True)
class Element:
    """A field element in a register or in ROM. Integers in a formula become constants."""

    program: "Program"
    operand: Operand

    def __add__(self, other: "Element | int") -> "Element":
        return self.program.compute(Opcode.ADD, self, other)

    def __sub__(self, other: "Element | int") -> "Element":
        return self.program.compute(Opcode.SUBTRACT, self, other)

    def __neg__(self) -> "Element":
        return self.program.compute(Opcode.SUBTRACT, None, self)

    def __mul__(self, other: "Element") -> "Element":
        if other.operand.use is Use.SIGNED:  # only a sum can negate, so this factor takes the sign
            return self.program.compute(Opcode.ADD, None, self.signed()) * other._with(Use.DIRECT)
        return self.program.compute(Opcode.MULTIPLY, self, other)

    def __rmul__(self, factor: int) -> "Element":
        if factor == 2:
            return self + self
        opcode = Opcode.MULTIPLY if factor >> SMALL_BITS else Opcode.MULTIPLY_SHORT
        return self.program.compute(opcode, self, factor)

    def square(self) -> "Element":
        return self * self

    def plus_integer(self, other: "Element | int") -> "Element":
        return self.program.compute(Opcode.ADD_PLAIN, self, other)

    def minus_integer(self, other: "Element | int") -> "Element":
        return self.program.compute(Opcode.SUBTRACT_PLAIN, self, other)

    def negated_integer(self) -> "Element":
        return self.program.compute(Opcode.SUBTRACT_PLAIN, None, self)

    def cut(self, bits: int) -> "Element":
        """Return the integer mod 2^bits. The datapath is wired for one value of `bits`."""
        (result,), zero = self.program.variables(1), self.program.constant(0).operand
        self.program.emit(
            Instruction(Opcode.ADD_PLAIN, result.operand, self.operand, zero, cut=bits)
        )
        return result

    def swapped(self) -> "Element":
        return self._with(use=Use.SWAPPED)

    def masked(self) -> "Element":
        return self._with(use=Use.MASKED)

    def signed(self) -> "Element":
        return self._with(use=Use.SIGNED)

    def indexed(self) -> "Element":
        """As a factor, picked by the selector's index; as a destination, by the loop counter."""
        return Element(self.program, replace(self.operand, indexed=True))

    def test(self, test: Test, position: int, *, counted: bool = False) -> None:
        """Hand bit `position` (plus the loop counter, if `counted`) to the selector."""
        step, position = divmod(position, self.program.element_format.bits)
        source = replace(self.operand, offset=self.operand.offset + step)
        self.program.emit(
            Instruction(Opcode.TEST, a=source, number=position, code=test.value, counted=counted)
        )

    def set(self, value: "Element | int") -> None:
        source = self.program.element(value).operand
        self.program.emit(Instruction(Opcode.ADD_PLAIN, self.operand, b=source))

    def _with(self, use: Use) -> "Element":
        return Element(self.program, replace(self.operand, use=use))


def assign(variables: Iterable[Element], values: Iterable[Element | int]) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.set(value)


class Program:
    """Routines under construction. Each is a list of blocks that fall through to the next."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.element_format = machine, machine.element
        self.routines: dict[Callable[[], None], list[Block]] = {}
        self._constants: dict[int, Element] = {}
        self._blocks: list[Block] = []
        self._late_calls: list[tuple[Instruction, Callable[[], None]]] = []

    def variables(self, count: int) -> list[Element]:
        return [Element(self, Operand(Storage())) for _ in range(count)]

    def array(self, offsets: Iterable[int]) -> dict[int, Element]:
        """Registers at fixed offsets from each other, for swaps, indices and long scalars."""
        return self._elements(Storage(tuple(offsets)))

    def every_register(self) -> dict[int, Element]:
        """All registers, whatever else they are used for."""
        every = Storage(tuple(range(self.machine.registers)), is_every_register=True)
        return self._elements(every)

    def table(self, constants: Mapping[int, int]) -> dict[int, Element]:
        return self._elements(Storage(tuple(constants), tuple(constants.values())))

    def constant(self, value: int) -> Element:
        if value not in self._constants:
            self._constants[value] = self.table({0: value})[0]
        return self._constants[value]

    def single_constants(self) -> list[int]:
        """Those that are in no table, so far."""
        return list(self._constants)

    def element(self, value: Element | int) -> Element:
        return self.constant(value) if isinstance(value, int) else value

    def copy(self, value: Element | int) -> Element:
        (result,) = self.variables(1)
        result.set(value)
        return result

    def compute(self, opcode: Opcode, a: Element | None, b: Element | int) -> Element:
        (result,) = self.variables(1)
        left = a.operand if a else None
        self.emit(Instruction(opcode, result.operand, left, self.element(b).operand))
        return result

    def divsteps(self, doubled: Element) -> Element:
        """Return plus or minus the inverse of half of `doubled`, as a signed integer."""
        (result,), machine = self.variables(1), self.machine
        self.emit(Instruction(Opcode.INVERT, result.operand, doubled.operand))
        waits = -(-(machine.inverse_write + machine.element.words) // IDLE_CYCLES)
        with self.loop(waits) as closing:
            closing.cycles = IDLE_CYCLES
        return result

    def load(self, operand: Register | int) -> Element:
        (result,) = self.variables(1)
        slot = mailbox_index(operand)
        for lane in range(0, self.element_format.word_bits, WORD_BITS):
            self.emit(Instruction(Opcode.LOAD, result.operand, number=lane, code=slot))
        return result

    def finish(self, result: Element) -> None:
        """Publish `result` and end: with the command's refusal, if a requirement was not met."""
        for lane in range(0, self.element_format.word_bits, WORD_BITS):
            self.emit(Instruction(Opcode.STORE, a=result.operand, number=lane))
        self._leave(Instruction(Opcode.END))

    def emit(self, instruction: Instruction) -> None:
        self._blocks[-1].body.append(instruction)

    def routine(self, body: Callable[[], None]) -> Block:
        """Trace `body`, once however often it is used, and return its first block."""
        if body not in self.routines:
            outer, self._blocks = self._blocks, [Block()]
            self.routines[body] = self._blocks
            body()
            before = self._blocks[-2].exit if len(self._blocks) > 1 else None
            if before is None or before.opcode is not Opcode.END:
                self._leave(Instruction(Opcode.RETURN))
            self._blocks.pop()
            self._blocks = outer
        return self.routines[body][0]

    def call(self, body: Callable[[], None], *, counter: int | None = None) -> None:
        target, counted = self.routine(body), counter is not None
        self._leave(Instruction(Opcode.CALL, target=target, number=counter or 0, counted=counted))

    def call_once_all_is_traced(self, body: Callable[[], None]) -> None:
        """`body` is traced only by `close`."""
        self._late_calls.append((call := Instruction(Opcode.CALL), body))
        self._leave(call)

    def close(self) -> None:
        for call, body in self._late_calls:
            call.target = self.routine(body)

    @contextmanager
    def loop(self, times: int | None = None) -> Iterator[Instruction]:
        """Repeat while the counter falls to zero: from `times` - 1, or from where it stands."""
        head = self._blocks[-1]
        if times is not None:
            head = Block()
            self._leave(Instruction(Opcode.JUMP, target=head, number=times - 1, counted=True), head)
        elif head.body:
            head = Block()
            self._blocks.append(head)
        closing = Instruction(Opcode.LOOP, target=head)
        yield closing
        multiplies = any(step.opcode is Opcode.MULTIPLY for step in self._blocks[-1].body)
        self._leave(closing)
        if (
            multiplies and self.machine.forwards
        ):  # this waits for the way out, and the loop need not
            following = Block()
            self._leave(Instruction(Opcode.JUMP, target=following), following)

    def count_down(self) -> None:
        following = Block()
        self._leave(Instruction(Opcode.LOOP, target=following), following)

    @contextmanager
    def unless_digit_is_zero(self) -> Iterator[None]:
        """For public scalars only."""
        skip = Instruction(Opcode.SKIP)
        self._leave(skip)
        yield
        if self._blocks[-1].body:
            self._blocks.append(Block())
        skip.target = self._blocks[-1]

    def _leave(self, how: Instruction, following: Block | None = None) -> None:
        self._blocks[-1].exit = how
        self._blocks.append(following or Block())

    def _elements(self, storage: Storage) -> dict[int, Element]:
        return {offset: Element(self, Operand(storage, offset)) for offset in storage.offsets}
