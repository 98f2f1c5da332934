"""Runs straight-line field arithmetic on polynomials in bounded integers.

A register is congruent mod p to its polynomial. If that lies between 0 and p for all values of the
unknowns, a full reduction gives the polynomial's own value, and the register is *exact*.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count, product
from math import prod

from integer_semantics import RefutedError

from octacurve.rtl.microcode.isa import PRODUCTS, Opcode
from octacurve.rtl.microcode.trace import Program


@dataclass(frozen=True, order=True)
class Unknown:
    """An integer from 0 to `maximum`."""

    maximum: int
    age: int = field(default_factory=count().__next__)


class Polynomial(dict):
    """Coefficients, by sorted tuples of unknowns."""

    @classmethod
    def of(cls, terms):
        summed = defaultdict(int)
        for unknowns, coefficient in terms:
            summed[tuple(sorted(unknowns))] += coefficient
        return cls({unknowns: c for unknowns, c in summed.items() if c})

    def __add__(self, other):
        return self.of([*self.items(), *other.items()])

    def __sub__(self, other):
        return self + other * constant(-1)

    def __mul__(self, other):
        return self.of((u + v, c * d) for (u, c), (v, d) in product(self.items(), other.items()))

    def __mod__(self, modulus):
        """With the coefficients nearest to zero."""
        half = modulus // 2
        return self.of((u, (c + half) % modulus - half) for u, c in self.items())

    def bounds(self):
        ends = [c * prod(u.maximum for u in unknowns) for unknowns, c in self.items() if unknowns]
        return tuple(self.get((), 0) + sum(pick(end, 0) for end in ends) for pick in (min, max))

    def substitute(self, unknown, value):
        total = Polynomial()
        for unknowns, c in self.items():
            others = Polynomial({tuple(u for u in unknowns if u != unknown): c})
            total += prod([value] * unknowns.count(unknown), start=others)
        return total


def constant(number):
    return Polynomial.of([((), number)])


def variable(unknown):
    return Polynomial({(unknown,): 1})


class LimbProgram(Program):
    """Runs each instruction as it is traced. `fold` and `canonical` stand for their own proofs."""

    def __init__(self, plan, order):
        super().__init__(plan)
        self._p, self._order = plan.element.field.p, order
        self._values, self._exact = {}, set()
        self._congruences = []  # mod the order, each of an unknown to older ones
        self.operands = defaultdict(lambda: variable(Unknown((1 << plan.element.bits) - 1)))

    def call(self, body):
        body()

    def call_once_all_is_traced(self, body):
        """The check of the constants has no result."""

    def load(self, register):
        return self._holding(self.operands[register])

    def finish(self, result):
        self.result = result

    def canonical(self, value):
        polynomial = self._factor(value.operand)
        self._require_below(self._p, polynomial, "a sum is known only mod p")
        return self._holding(polynomial)

    def fold(self, value, bits=None):
        polynomial = self._integer(value.operand)
        self._require_below(1 << (bits or self.element_format.bits), polynomial, "too long to fold")
        return self._holding(self._congruent(self._order, polynomial))

    def emit(self, step):
        a, destination = step.a, step.destination.storage
        if step.cut:
            value, is_exact = self._cut(a, 1 << step.cut), True
        elif step.opcode is Opcode.ADD_PLAIN and not a:
            value, is_exact = self._read(step.b), self._is_exact(step.b)
        else:
            operations = {Opcode.ADD: Polynomial.__add__, Opcode.SUBTRACT: Polynomial.__sub__}
            operations |= dict.fromkeys(PRODUCTS, Polynomial.__mul__)
            value = operations[step.opcode](self._factor(a), self._factor(step.b)) % self._p
            is_exact = False
        self._values[destination] = value
        self._exact = self._exact - {destination} | ({destination} if is_exact else set())

    def prove_residue(self, element, expected):
        """`element` holds the least residue of `expected` mod the order."""
        value = self._integer(element.operand)
        self._require_below(self._order, value, "the result is not reduced")
        difference = value - expected
        for unknown, older in reversed(self._congruences):
            difference = difference.substitute(unknown, older) % self._order
        if difference:
            raise RefutedError(f"the result is off by {len(difference)} terms")

    def _cut(self, operand, radix):
        """From here on the operand is spelt in its two limbs, so that the low one can cancel."""
        whole = self._integer(operand)
        high = variable(Unknown(whole.bounds()[1] // radix)) * constant(radix)
        low = self._congruent(radix, whole - high)
        self._values[operand.storage] = high + low
        return low

    def _congruent(self, limit, older):
        self._congruences.append((unknown := Unknown(limit - 1), older))
        return variable(unknown)

    def _holding(self, polynomial):
        (element,) = self.variables(1)
        self._values[element.operand.storage] = polynomial
        self._exact.add(element.operand.storage)
        return element

    def _read(self, operand):
        storage = operand.storage
        return constant(*storage.constants) if storage.constants else self._values[storage]

    def _is_exact(self, operand):
        return bool(operand.storage.constants) or operand.storage in self._exact

    def _integer(self, operand):
        if not self._is_exact(operand):
            raise RefutedError("a weakly reduced value is taken for an integer")
        return self._read(operand)

    def _factor(self, operand):
        if self._is_exact(operand):
            self._require_below(self.element_format.limit, self._read(operand), "over the limit")
        return self._read(operand)

    @staticmethod
    def _require_below(limit, polynomial, complaint):
        low, high = polynomial.bounds()
        if low < 0 or high >= limit:
            raise RefutedError(f"{complaint}: from {low:#x} to {high:#x}")
