"""Base multiplications that a second, short command confirms.

One flipped bit cannot pass both. A wrong digit or coordinate takes the point off the curve, and a
wrong turn changes the sequencer's signature. That leaves the scalar's way in and the result's way
out, so software writes both again, and the core compares them with what it has kept.
"""

from octacurve.spec.curves import EdwardsCurve
from octacurve.spec.regmap import SCALAR, SIGNATURE_R, VERDICT_VALID

from ..microcode.trace import Element, Program
from ..pointmul.encoding import XY, encode
from ..pointmul.integers import require_equal
from .edwards import EdwardsCommands


class ConfirmedCommands(EdwardsCommands):
    """A confirmation reads two registers that an earlier command left, which may hold secrets.
    Its outcome says only whether all were equal."""

    _rereads = True

    def __init__(self, program: Program, curve: EdwardsCurve, combs: int) -> None:
        super().__init__(program, curve, combs)
        self._encoding = self._edwards.table[2]  # which the comb and the ladder leave alone
        self._scalar = self._edwards.fixed_scalar
        self._claimed, self._found = program.variables(2)

    def exchange_public(self) -> None:
        self._scalar.set(self._load_clamped())
        self._program.call(self._multiply_base)
        self._finish_montgomery()

    def confirm(self) -> None:
        self._finish_confirming(self._program.load(SCALAR), self._used_scalar())

    def _used_scalar(self) -> Element:
        """Each read port has a RAM of its own, and the comb's bits came through port A."""
        return self._scalar.plus_integer(0)

    def _finish_confirming(self, claimed: Element, found: Element) -> None:
        self._claimed.set(claimed)
        self._found.set(found)
        self._program.call(self._compare)
        self._program.finish(self._found)

    def _compare(self) -> None:
        require_equal(self._claimed, self._found)
        require_equal(self._program.load(SIGNATURE_R), self._encoding)
        self._found.set(VERDICT_VALID)

    def _finish_base_multiple(self, scalar: Element) -> None:
        point = self._edwards.point
        self._scalar.set(scalar)
        self._program.call(self._multiply_base)
        point.z.set(self._invert(point.z))
        self._program.call(self._keep_encoding)
        self._program.call(self._encode)
        self._program.finish(point.y)

    def _multiply_base(self) -> None:
        self._edwards.fixed_base(self._scalar)

    def _keep_encoding(self) -> None:
        """It shares no step with the result, so a flip after the checks there hits only one."""
        x, y, inverse = self._edwards.point[:3]
        self._encoding.set(encode(XY(x * inverse, y * inverse), self._curve))
