"""Edwards scalar multiplication: fixed base, variable base, and both at once."""

from octacurve.spec.curves import EdwardsCurve

from ..microcode.trace import NAF_WIDTH, PLANE, Element, Program, Test, assign
from .comb import Comb
from .edwards import Addend, Point, add, double, to_addend
from .encoding import XY

WINDOW_BITS = NAF_WIDTH - 1
ENTRIES = 1 << WINDOW_BITS - 1


class PaddedScalar:
    """A scalar with zeros past both its ends, as far as a window reaches.

    They are in its own register if that has the room, and otherwise in the two beside it.
    """

    def __init__(self, program: Program) -> None:
        element = program.element_format
        has_room = element.bits - element.field.bits > 2 * NAF_WIDTH
        self._shift = NAF_WIDTH if has_room else 0
        self._registers = program.array(range(1 if has_room else 3))
        self._middle = self._registers[len(self._registers) // 2]

    def set(self, scalar: Element) -> None:
        """No other register gets a copy, which could outlast a share's turn."""
        for register in self._registers.values():
            register.set(scalar if register is self._middle else 0)
        for _ in range(self._shift):
            self._middle.set(self._middle.plus_integer(self._middle))

    def erase(self) -> None:
        self._middle.set(0)

    def test(self, test: Test, position: int, *, counted: bool = False) -> None:
        self._middle.test(test, position + self._shift, counted=counted)


class ScalarMultiplier:
    """Each method leaves its result in `point`. Scalars are below 2^curve.field.bits."""

    def __init__(self, program: Program, curve: EdwardsCurve, combs: int, *, rereads: bool) -> None:
        self._program, self._curve = program, curve
        self.point = Point(*program.variables(len(Point._fields)))
        self._base = program.variables(4)  # x, y, z and h; e is x
        self._aside = Addend(*program.variables(len(Addend._fields)))
        self._comb = Comb(program, curve, combs, self.point, rereads=rereads)
        self.fixed_scalar = self._comb.scalar  # of the last multiple of B
        self._scalar = PaddedScalar(program)
        # Entry i is (15 - 2i) times the base: the selector's index counts down.
        self.table = program.array(
            plane * PLANE + entry
            for plane in range(len(Addend._fields))
            for entry in range(ENTRIES)
        )

    def fixed_base(self, scalar: Element, scale: Element | None = None) -> None:
        """scalar * B, in constant time. `scale` multiplies the starting point's coordinates.

        A comb that rereads wins the time back: its first round goes without a doubling.
        """
        program, comb = self._program, self._comb
        comb.load(scalar)
        start = comb.start(scale)
        if comb.rereads:
            assign([self.point.e, self.point.h], [self.point.x, start.y])
            program.call(comb.add_round, counter=comb.doublings)
            program.count_down()  # loaded anew, the counter would hide a flip in that round
        with program.loop(None if comb.rereads else comb.doublings):
            program.call(self._double)
            program.call(comb.add_round)

    def set_base(self, base: XY, scale: Element | None = None) -> None:
        x, y = base
        assign(self._base, [x, y, 1, y] if scale is None else [x * scale, y * scale, scale, y])

    def variable_base(self, scalar: Element) -> None:
        """scalar * the base that was set, in constant time. The scalar may fill its register.

        A leading 1, then the digit 2b - 1 for each bit b from bit 1 up, make scalar | 1. Four such
        digits are always an odd number from -15 to 15.
        """
        self._prepare(scalar)
        self._program.call(self._load_base)
        bits = -(-self._curve.field.bits // WINDOW_BITS) * WINDOW_BITS
        self._program.call(self._add_windows, counter=bits - 1)

    def _add_windows(self) -> None:
        program, padded = self._program, self._scalar
        with program.loop():
            for bit in range(WINDOW_BITS):
                padded.test(Test.INDEX if bit else Test.FLAG, 1 - bit, counted=True)
            for bit in range(WINDOW_BITS):
                if bit:
                    program.count_down()
                program.call(self._double)
            program.call(self._add_entry)

        # Take off entry 0, the base, for an even scalar; and entry 1, nothing, for an odd one.
        self._store(0, self._entry(ENTRIES - 1))
        plus, minus, t2d, z2 = self._coordinates(self._entry(1))
        assign([plus, minus, t2d], [1, 1, 0])
        z2.set(plus.plus_integer(minus))
        padded.test(Test.FLAG, -1)
        padded.test(Test.INDEX, 0)
        program.call(self._add_entry)

    def double_scalar(self, base_scalar: Element, scalar: Element) -> None:
        """base_scalar * B + scalar * the base, for scalars below the order, in *variable* time.

        `scalar` goes by its width-5 non-adjacent form. The comb shares the last doublings.
        """
        program, comb = self._program, self._comb
        digits = self._curve.order.bit_length() + 1
        comb.load(base_scalar.plus_integer(comb.offset_for(digits)))
        padded = self._prepare(scalar)
        comb.start()

        def add_digit() -> None:
            with program.unless_digit_is_zero():
                program.call(self._add_entry)

        with program.loop(NAF_WIDTH):  # the recoder looks this far ahead
            padded.test(Test.NAF, digits - NAF_WIDTH, counted=True)
        with program.loop(digits - comb.rounds):
            padded.test(Test.NAF, comb.rounds - NAF_WIDTH, counted=True)
            self._double()  # in line, since a call and a return would outlast a product
            add_digit()
        with program.loop(comb.rounds):
            padded.test(Test.NAF, -NAF_WIDTH, counted=True)
            program.call(self._double)
            add_digit()
            program.call(comb.add_round)

    def set_aside(self) -> None:
        """Keep `point` for `add_aside`, and erase its scalar. Both are routines."""
        self.fixed_scalar.set(0)
        self._scalar.erase()
        assign(self._coordinates(self._aside), self._coordinates(self._as_addend()))

    def add_aside(self) -> None:
        assign(self.point, add(self.point, self._aside, self._curve.a))

    def _prepare(self, scalar: Element) -> PaddedScalar:
        self._scalar.set(scalar)
        self._program.call(self._fill_table)
        return self._scalar

    def _fill_table(self) -> None:
        """Entry 0 holds twice the base, the step between entries, until its own turn comes."""
        program = self._program
        program.call(self._load_base)
        program.call(self._store_point, counter=ENTRIES - 1)
        program.call(self._double)
        program.call(self._store_point, counter=0)
        program.call(self._load_base)
        program.copy(1).test(Test.FLAG, 0)  # select entry 0, positive
        with program.loop(ENTRIES - 1):
            program.call(self._add_entry)
            program.call(self._store_point)

    def _load_base(self) -> None:
        x, y, z, h = self._base
        assign(self.point, [x, y, z, x, h])

    def _as_addend(self) -> Addend:
        return to_addend(self.point, self._curve.d)

    def _store_point(self) -> None:
        assign(self._coordinates(self._entry(0).indexed()), self._coordinates(self._as_addend()))

    def _store(self, entry: int, addend: Addend) -> None:
        assign(self._coordinates(self._entry(entry)), self._coordinates(addend))

    def _entry(self, entry: int) -> Addend:
        return Addend.at(self.table, entry)

    @staticmethod
    def _coordinates(addend: Addend) -> list[Element]:
        return [coordinate for coordinate in addend if coordinate]

    def _double(self) -> None:
        assign(self.point, double(self.point, self._curve.a))

    def _add_entry(self) -> None:
        entry = self._entry(0).indexed().signed()
        assign(self.point, add(self.point, entry, self._curve.a))
