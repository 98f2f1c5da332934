"""Runs the instructions that a helper traces on Z3's unbounded integers."""

import z3

from octacurve.rtl.microcode import isa
from octacurve.rtl.microcode.isa import Opcode, Use
from octacurve.rtl.microcode.trace import Element, Program


class RefutedError(Exception):
    pass


def counters(before, loop):
    """The values that the counter takes in `loop`, a single block that `before` leads into."""
    assert (before.exit.opcode, before.exit.target) == (Opcode.JUMP, loop)
    assert (loop.exit.opcode, loop.exit.target) == (Opcode.LOOP, loop)
    return range(before.exit.number, -1, -1)


def bit(value, position):
    return value / (1 << position) % 2 == 1


class SymbolicProgram(Program):
    """Plain sums and tests only. `met` is whether every requirement so far is met."""

    def __init__(self, plan):
        super().__init__(plan)
        self.whole = 1 << plan.element.bits
        self._values, self._given = {}, []
        self.flag, self.met = z3.Bool("flag"), z3.BoolVal(True)

    def __getitem__(self, element):
        return self._values[element.operand.storage]

    def arbitrary(self, limit, element=None):
        """Let `element`, or a new one, hold any number below `limit`."""
        element = element or self.variables(1)[0]
        value = self._values[element.operand.storage] = z3.Int(f"value{len(self._given)}")
        self._given += [value >= 0, value < limit]
        return element

    def rewrite(self, element, value):
        """Prove that `element` holds `value`, and go on with that simpler form."""
        self.prove(self[element] == value)
        self._values[element.operand.storage] = value

    def carried(self, before, loop):
        """The elements that `before` sets up and `loop` writes again."""
        rewritten = {step.destination for step in loop.body}
        written = (step.destination for step in before.body if step.destination)
        return [Element(self, operand) for operand in written if operand in rewritten]

    def trace(self, helper, *arguments):
        """Return what `helper` returns, and its blocks. Nothing has run yet."""
        results = []

        def body():
            results.append(helper(*arguments))

        self.routine(body)
        return results[0], self.routines[body]

    def apply(self, helper, *arguments):
        """Run a helper that has no loop."""
        result, (block,) = self.trace(helper, *arguments)
        self.run(block)
        return result

    def run(self, block, counter=None):
        for step in block.body:
            a = self._read(step.a) if step.a else 0
            if step.opcode is Opcode.TEST:
                position = step.number + (counter if step.counted else 0)
                assert 1 << position < self.whole
                is_top = 2 << position == self.whole
                self._test(isa.Test(step.code), a >= 1 << position if is_top else bit(a, position))
            else:
                assert not step.cut  # `exact_limbs.py` has that
                sign = {Opcode.ADD_PLAIN: 1, Opcode.SUBTRACT_PLAIN: -1}[step.opcode]
                self._values[step.destination.storage] = self._wrap(a + sign * self._read(step.b))

    def prove(self, *claims, given=()):
        """In a new context, since the terms of earlier proofs steer Z3's search."""
        solver = z3.Solver(ctx=z3.Context())
        solver.set(timeout=120_000)
        solver.add(z3.And(*self._given, *given).translate(solver.ctx))
        assert solver.check() == z3.sat, "the premises contradict each other"
        solver.add(z3.Not(z3.And(claims)).translate(solver.ctx))
        verdict = solver.check()
        if verdict == z3.sat:
            raise RefutedError(solver.model())
        assert verdict == z3.unsat, solver.reason_unknown()

    def _wrap(self, total):
        """Z3 is far quicker with cases than with a remainder."""
        whole = self.whole
        return z3.If(total < 0, total + whole, z3.If(total >= whole, total - whole, total))

    def _read(self, operand):
        storage = operand.storage
        assert storage.offsets == (operand.offset,)
        value = z3.IntVal(*storage.constants) if storage.constants else self._values[storage]
        if_clear = {Use.DIRECT: None, Use.MASKED: 0, Use.SIGNED: -value}[operand.use]
        return value if if_clear is None else z3.If(self.flag, value, if_clear)

    def _test(self, test, is_set):
        if test is isa.Test.FLAG:
            self.flag = is_set
        elif test is isa.Test.TOGGLE:
            self.flag = z3.Xor(self.flag, is_set)
        else:
            wanted = {isa.Test.REQUIRE_CLEAR: False, isa.Test.REQUIRE_SET: True}[test]
            self.met = z3.And(self.met, is_set == wanted)
