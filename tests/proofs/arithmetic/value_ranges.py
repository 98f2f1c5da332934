"""Runs the scheduled and allocated program ROM on ranges of integers, for all inputs at once.

The loop counter is concrete. Runs are kept apart by their flag, which is how `canonical` and its
like can be followed, and by whether a requirement has failed. Both sides of a SKIP are taken.
"""

import sys
from collections import Counter
from functools import reduce
from typing import NamedTuple

from octacurve.rtl.commands.compiler import assemble
from octacurve.rtl.machine import NAF_WIDTH, PLANE, Machine
from octacurve.rtl.microcode import isa
from octacurve.rtl.microcode.isa import Opcode, Use
from octacurve.rtl.microcode.trace import Program
from octacurve.spec.commands import Command
from octacurve.spec.multiplier_plan import SMALL_BITS
from octacurve.spec.regmap import WORD_BITS

REQUIRED_BIT = {
    isa.Test.REQUIRE_CLEAR: 0,
    isa.Test.REQUIRE_SET: 1,
    isa.Test.REQUIRE_RANDOM: 0,
    isa.Test.REQUIRE_SOUND: 1,
}
_REQUIRE_BELOW = ["flag_if_below", "require_below"]
NAF_INDICES = frozenset(range(1 << NAF_WIDTH - 2))


class OutOfRangeError(Exception):
    pass


class Range(NamedTuple):
    """The integers from `low` to `high`. A register holds one of them, cut to its width."""

    low: int
    high: int

    def with_bit(self, position, bit):
        """The least range around the members that have this bit, or None."""
        below, (low, high) = (1 << position) - 1, self
        if low >> position & 1 != bit:
            low = (low | below) + 1
        if high >> position & 1 != bit:
            high = (high & ~below) - 1
        return Range(low, high) if low <= high else None


ZERO = Range(0, 0)


def hull(a, b):
    """None is a register that may not have been written."""
    return a if a == b else a and b and Range(min(a.low, b.low), max(a.high, b.high))


class Kind(NamedTuple):
    flag: int
    failed: bool


class TracedProgram(Program):
    """Notes which functions asked for each instruction."""

    def __init__(self, machine):
        super().__init__(machine)
        self.origins = {}

    def emit(self, instruction):
        super().emit(instruction)
        frame, names = sys._getframe(1), []
        while frame.f_code is not Program.routine.__code__:
            if frame.f_globals["__name__"] != Program.__module__:
                names.append(frame.f_code.co_name)
            frame = frame.f_back
        self.origins[instruction] = names


class RangeAnalysis:
    """`check` raises OutOfRangeError. `checked` counts the checks made for each consumer."""

    def __init__(self, build, **sizes):
        program = TracedProgram(Machine.of(build, **sizes))
        self._microcode = assemble(program, build)
        self._origins, self._element = program.origins, build.plan.element
        self._constants = {at: Range(n, n) for at, n in self._microcode.constants.items()}
        self._whole = whole = 1 << self._element.bits
        self._operand = Range(0, (1 << build.operand_words * WORD_BITS) - 1)
        field, limit = build.curve.field, self._element.limit
        self._low_bits = Range(0, (1 << field.bits) - 1)
        self.checked = Counter()
        self.accepted = {
            "modular operand": Range(0, limit - 1),
            "short factor": Range(0, (1 << SMALL_BITS) - 1),
            "comparison": Range(-whole // 2, whole // 2 - 1),
            "full reduction": Range(0, -(-limit // field.p) * field.p - 1),
        }
        if Command.BASE_MULTIPLY in build.commands:
            self.accepted["comb's scalar"] = self._low_bits
        self._scalars = Range(0, build.curve.order - 1)
        if build.has_shortcuts:
            self.accepted["doubled value to invert"] = Range(0, 2 * field.p - 2)
        if build.with_hash:
            self.accepted["scalar to split"] = self._scalars
        self.accepted["value with spare bits"] = self._operand

    def check(self, command):
        listing = self._microcode.listing
        left = Range(0, self._whole - 1) if command.name.endswith("CONFIRM") else None
        if command.name.endswith("EXCHANGE_CONFIRM"):  # from the ladder; other values only fail it
            left = self.accepted["modular operand"]
        registers = self._microcode.machine.registers
        runs = {Kind(flag, failed=False): [left] * registers for flag in (0, 1)}
        self._indices, self._lanes = set(range(PLANE)), {}
        self._bounded = {}  # by the register of a difference: the bounds that its sign vouches for
        self._modular = set()  # the registers that may have carries pending
        skipped = {}
        for step, counter in listing.walk(self._microcode.entries[command], lambda: False):
            if step in skipped:
                counter_then, indices, others = skipped.pop(step)
                assert counter == counter_then
                self._indices |= indices
                runs = _merge([*runs.items(), *others.items()])
            self._check_carries(step, counter)
            if step.opcode is Opcode.SKIP:
                target = listing.instructions[listing.addresses[step.target]]
                assert target not in skipped
                skipped[target] = counter, set(self._indices), _merge(runs.items())
            elif step.opcode is Opcode.TEST:
                runs = self._test(step, counter, runs)
            elif step.opcode is Opcode.LOAD:
                self._load(step, runs)
            elif step.opcode is Opcode.STORE:
                for kind, registers in runs.items():
                    self._read(step, step.a, kind, registers)
            elif step.destination:
                address = self._address(step.destination) | counter * step.destination.indexed
                for kind, registers in runs.items():
                    registers[address] = self._compute(step, kind, registers)
                self._note_write(step, address)
        assert runs
        assert not skipped

    def _check_carries(self, step, counter):
        """Whatever looks at a value's bits needs an exact one, unless the bits are only random."""
        if step.cut or step.opcode in (Opcode.TEST, Opcode.STORE, Opcode.INVERT):
            is_random = (
                self._origins[step][0] == "_masked_steps" and step.code == isa.Test.FLAG.value
            )
            if self._address(step.a) in self._modular and not is_random:
                raise OutOfRangeError(f"{self._describe(step)} may miss a pending carry")
        if step.destination:
            is_modular = step.opcode in {*isa.SUMS, *isa.PRODUCTS} - {*isa.PLAIN_SUMS}
            address = self._address(step.destination) | counter * step.destination.indexed
            (self._modular.add if is_modular else self._modular.discard)(address)

    def _note_write(self, step, address):
        """Remember what `require_below` compares, and that plus a constant, until overwritten."""
        source = step.a and self._address(step.a)
        constant, *_ = (step.b and step.b.storage.constants) or [None]
        is_offset = step.opcode is Opcode.ADD_PLAIN and constant and step.b.use is Use.DIRECT
        self._bounded.pop(address, None)
        for bounds in self._bounded.values():
            bound = bounds.get(source)
            bounds.pop(address, None)
            if bound and is_offset:
                bounds[address] = bound + constant
        if self._origins[step][:2] == _REQUIRE_BELOW:
            self._bounded[address] = {source: constant} if source != address else {}

    def _load(self, step, runs):
        address = self._address(step.destination)
        self._note_write(step, address)
        lanes = self._lanes.setdefault(address, set())
        lanes.add(step.number)
        complete = len(lanes) * WORD_BITS == self._element.word_bits
        if complete:
            lanes.clear()
        for registers in runs.values():
            registers[address] = self._operand if complete else None

    def _compute(self, step, kind, registers):
        a = self._read(step, step.a, kind, registers) if step.a else ZERO
        if step.opcode is Opcode.INVERT:
            self._require(step, "doubled value to invert", a)
            return Range(1 - self._element.field.p, self._element.field.p - 1)
        b = self._read(step, step.b, kind, registers)
        if step.opcode not in (Opcode.ADD_PLAIN, Opcode.SUBTRACT_PLAIN):
            self._require(step, "modular operand", hull(a, b))
            if step.opcode is Opcode.MULTIPLY_SHORT:
                self._require(step, "short factor", b)
            return self.accepted["modular operand"]

        origin = self._origins[step]
        if step.cut:
            if origin[0] == "_split":
                self._require(step, "scalar to split", a)
            return Range(0, (1 << step.cut) - 1)
        if origin[0] == "fold" and step.opcode is Opcode.ADD_PLAIN:
            return self._scalars  # `test_scalar_arithmetic.py` proves it

        if (step.opcode is Opcode.SUBTRACT_PLAIN) ^ (step.b.use is Use.SIGNED and not kind.flag):
            b = Range(-b.high, -b.low)
        if origin[0] == "add_exclusive_or" and step.b.use is Use.MASKED:
            # A limb has changed by the unit or not: `test_integer_helpers.py` proves it.
            unit = self._read(step, step.b, kind._replace(flag=1), registers).high
            adds = step.opcode is Opcode.ADD_PLAIN
            return (
                Range(0, self._low_bits.high + unit) if adds else Range(-unit, self._low_bits.high)
            )
        exact = Range(a.low + b.low, a.high + b.high)
        if origin[0] == "low_bits" and step.opcode is Opcode.SUBTRACT_PLAIN:
            # Ranges can't tell that b is a's own top bits: `test_integer_helpers.py` proves it.
            if origin[1] != "carry_into":  # which clears the rest of the register
                self._require(step, "value with spare bits", a)
            return self._low_bits
        # These two take any value: they test its top bit separately.
        if origin[0] == "flag_if_below" and not {"require_below", "require_equal"} & {*origin}:
            if origin[1] == "canonical":
                self._require(step, "full reduction", a)
            self._require(step, "comparison", exact)
        return self._wrapped(exact)

    def _test(self, step, counter, runs):
        test, outcomes = isa.Test(step.code), []
        step_over, position = divmod(step.number + counter * step.counted, self._element.bits)
        shifted_in, is_below = set(), self._origins[step][:2] == _REQUIRE_BELOW
        for kind, registers in runs.items():
            address = self._address(step.a, kind.flag, step_over)
            value = self._written(step, registers[address])
            if not kind.failed and self._origins[step][0] == "_select":
                self._require(step, "comb's scalar", value)
            for bit in (0, 1):
                if narrowed := value.with_bit(position, bit):
                    refined = registers.copy()
                    refined[address] = self._wrapped(narrowed)
                    if address in self._bounded and is_below and bit and not kind.failed:
                        for register, bound in self._bounded[address].items():
                            refined[register] = Range(0, bound - 1)
                    outcomes += [(following, refined) for following in _after(test, kind, bit)]
                    shifted_in.add(kind.flag ^ bit)
        if test is isa.Test.INDEX:
            self._indices = {(n << 1 | bit) % PLANE for n in self._indices for bit in shifted_in}
        elif test in (isa.Test.FLAG, isa.Test.NAF):
            self._indices = set(NAF_INDICES) if test is isa.Test.NAF else {0}
        return _merge(outcomes)

    def _wrapped(self, value):
        """The same residues, between 0 and the width of a register if they fit in one piece."""
        if value.low // self._whole == value.high // self._whole:
            return Range(value.low % self._whole, value.high % self._whole)
        return value

    def _address(self, operand, flag=0, step_over=0):
        address = self._microcode.addresses[operand.storage] + operand.offset + step_over
        return address ^ PLANE if flag and operand.use is Use.SWAPPED else address

    def _read(self, step, operand, kind, registers):
        """As an unsigned number."""
        address = self._address(operand, kind.flag)
        fetch = self._constants.get if operand.storage.constants else registers.__getitem__
        indices = self._indices if operand.indexed else (0,)
        value = self._written(step, reduce(hull, (fetch(address | index) for index in indices)))
        if operand.use is Use.MASKED and not kind.flag:
            return ZERO
        return value if value.low >= 0 and value.high < self._whole else Range(0, self._whole - 1)

    def _written(self, step, value):
        if value is None:
            raise OutOfRangeError(f"{self._describe(step)} reads what may not have been written")
        return value

    def _require(self, step, consumer, value):
        self.checked[consumer] += 1
        low, high = self.accepted[consumer]
        if value.low < low or value.high > high:
            raise OutOfRangeError(
                f"{self._describe(step)} gets a {consumer} from {value.low:#x} to {value.high:#x}"
            )

    def _describe(self, step):
        return f"{step.opcode.name} in {' < '.join(self._origins[step])}"


def _after(test, kind, bit):
    """The kinds of run that can follow a test. A digit of the NAF may have either sign."""
    if test in REQUIRED_BIT:
        return [Kind(kind.flag, kind.failed or bit != REQUIRED_BIT[test])]
    flags = {
        isa.Test.FLAG: [bit],
        isa.Test.TOGGLE: [kind.flag ^ bit],
        isa.Test.INDEX: [kind.flag],
        isa.Test.NAF: [0, 1],
    }
    return [Kind(flag, kind.failed) for flag in flags[test]]


def _merge(runs):
    """One fresh list of registers for each kind."""
    merged = {}
    for kind, registers in runs:
        earlier = merged.get(kind)
        merged[kind] = list(map(hull, earlier, registers) if earlier else registers)
    return merged
