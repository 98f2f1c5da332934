"""How far apart two instructions must start. The hardware has no interlock."""

from bisect import bisect_left
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_

from ..machine import Machine
from .isa import (
    PLAIN_SUMS,
    PRODUCTS,
    SUMS,
    Instruction,
    Opcode,
    Operand,
    Storage,
    Test,
    Unit,
    Use,
    previewing,
)

SELECTOR = "selector"
Locate = Callable[[Storage, int], Hashable]


@dataclass(frozen=True)
class Effects:
    reads: frozenset[Hashable]
    writes: frozenset[Hashable]


@dataclass(frozen=True)
class Spacing:
    """A distance must be at least `least`, and in no `clashes`. `ordered` forbids a reversal."""

    least: int
    clashes: tuple[range, ...]
    ordered: bool

    @cached_property
    def forbidden(self) -> int:
        """Has a bit for each distance that is not allowed."""
        spans = (range(self.least), *self.clashes)
        return reduce(or_, ((1 << max(s.stop, 0)) - (1 << max(s.start, 0)) for s in spans))

    def allows(self, distance: int) -> bool:
        return not self.forbidden >> distance & 1


class Hazards:
    def __init__(self, machine: Machine, locate: Locate = lambda *cell: cell) -> None:
        self._machine = machine
        self._words = machine.element.words
        self._locate = locate
        self.effects, self.spacing = cache(self._effects), cache(self._spacing)
        self.horizon = machine.product_write(short=False) + machine.write_delay + self._words

    def issue_cycles(self, instruction: Instruction) -> int:
        """How long an instruction holds the sequencer and the read ports."""
        unit, machine = instruction.opcode.unit, self._machine
        if unit is Unit.SEQUENCER:
            return machine.fetch_cycles
        if unit is Unit.SELECTOR or machine.is_wide:
            return machine.least_cycles
        if unit is Unit.MULTIPLIER and machine.is_narrow:
            return self.period(instruction)
        previews = unit is Unit.ADDSUB  # its top word
        return max(self._words, machine.least_cycles) + previews

    def round_up(self, cycles: int) -> int:
        """To a length that an instruction can have."""
        lengths = self._machine.lengths
        return lengths[bisect_left(lengths, cycles)]

    def reach(self, instruction: Instruction) -> int:
        """From this distance on, it hinders no other."""
        machine = self._machine
        done = max(self._write_time(instruction) or 0, machine.test_done + 1)
        return done + machine.write_delay + self._words

    def period(self, product: Instruction) -> int:
        return self._machine.plan.period(short=product.opcode is Opcode.MULTIPLY_SHORT)

    def _spacing(self, earlier: Instruction, later: Instruction) -> Spacing:
        first, second = self.effects(earlier), self.effects(later)
        first_write, second_write = self._write_time(earlier), self._write_time(later)
        least = [self.issue_cycles(earlier)]
        ordered = bool(first.writes & (second.reads | second.writes) or first.reads & second.writes)
        clashes = []

        if earlier.opcode in PRODUCTS and later.opcode in PRODUCTS:
            least.append(self.period(earlier))
        if earlier.opcode is Opcode.TEST and SELECTOR in second.reads:
            least.append(self._machine.test_done + (earlier.code == Test.NAF.value))
        if first_write is not None:
            if later.opcode is Opcode.END:
                least.append(first_write + self._words)
            if first.writes & second.reads:
                needs_top_word_first = later.opcode in (*previewing(self._machine), Opcode.TEST)
                written = first_write + (self._words - 1 if needs_top_word_first else 0)
                from_ram = written + self._machine.write_delay
                forwarded = self._forwarded(earlier, later, written) or range(from_ram, from_ram)
                least.append(forwarded.start)
                clashes.append(range(forwarded.stop, from_ram))
            if second_write is not None:
                collision = first_write - second_write
                clashes.append(range(collision - self._words + 1, collision + self._words))
                if first.writes & second.writes:
                    least.append(clashes[-1].stop)
        return Spacing(max(least), tuple(filter(None, clashes)), ordered)

    def _forwarded(self, earlier: Instruction, later: Instruction, written: int) -> range:
        """The distances at which `later` can have the result before the RAM has it."""
        machine, computing = self._machine, (*SUMS, *PRODUCTS)
        can_take = machine.is_wide or (
            later.opcode in computing and not self._inverts(earlier, later)
        )
        if not (machine.forwards and earlier.opcode in computing and can_take):
            return range(0)
        at_once = written - machine.forwarding_saves
        is_late = machine.is_wide and earlier.opcode in PLAIN_SUMS
        return range(at_once + is_late, at_once + machine.write_delay + 1)

    def _inverts(self, earlier: Instruction, later: Instruction) -> bool:
        """Whether `later` may subtract the result of `earlier`."""
        if later.opcode not in SUMS or not later.b:
            return False
        may_subtract = later.opcode.code & 1 or later.b.use is Use.SIGNED
        return bool(may_subtract and self.effects(earlier).writes & self._cells(later.b))

    def _write_time(self, instruction: Instruction) -> int | None:
        """When the first word passes the write port. For an inverse, the program itself waits."""
        machine, opcode = self._machine, instruction.opcode
        if opcode in PRODUCTS:
            return machine.product_write(short=opcode is Opcode.MULTIPLY_SHORT)
        if opcode in SUMS:
            return machine.sum_write(plain=opcode in PLAIN_SUMS)
        return {Opcode.LOAD: machine.load_write, Opcode.STORE: machine.store_write}.get(opcode)

    def _effects(self, instruction: Instruction) -> Effects:
        reads: set[Hashable] = set()
        for operand in instruction.sources():
            reads |= self._cells(operand, whole=instruction.counted)
            if operand.use is not Use.DIRECT or operand.indexed:
                reads.add(SELECTOR)
        if instruction.opcode in (Opcode.SKIP, Opcode.STORE, Opcode.END):
            reads.add(SELECTOR)
        writes = self._cells(instruction.destination) if instruction.destination else set()
        if instruction.opcode is Opcode.TEST:
            writes.add(SELECTOR)
        return Effects(frozenset(reads), frozenset(writes))

    def _cells(self, operand: Operand, *, whole: bool = False) -> set[Hashable]:
        if operand.storage.constants:
            return set()
        offsets = operand.storage.offsets if whole else operand.reach()
        return {self._locate(operand.storage, offset) for offset in offsets}
