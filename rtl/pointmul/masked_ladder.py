"""The ladder of a protected exchange, and the checks that take the place of a second run."""

from ..microcode.trace import PLANE, Element, Test, assign
from .blinding import Limb
from .integers import canonical, require_zero
from .montgomery import XZ, Ladder, ladder_step


class MaskedLadder:
    """After each step the points change places at random, so no address shows a scalar's bit.

    From Itoh, Izu and Takenaka, "A Practical Countermeasure against Address-Bit Differential Power
    Analysis". Each point has a *shadow*: its multiple of `scale`, which gets the same swaps. A
    wrong coordinate parts the two points for good, and a wrong swap changes the shadows.
    """

    def __init__(self, ladder: Ladder, spare: dict[int, Element]) -> None:
        """It shares the registers of `ladder`, and borrows the fourth of two planes of `spare`."""
        self._program = program = ladder.program
        self._curve = ladder.curve
        self._p, self._q, self._unshuffled = ladder.p, ladder.q, ladder.unshuffled
        self._shadows = [*program.array([0, PLANE]).values()]
        self._new_shadows = [spare[3], spare[PLANE + 3]]
        self._u, self._limb, self._masks = program.variables(3)

    def multiply(self, scalar: list[Limb], u: Element, scale: Element, seed: Element) -> XZ:
        """For an even scalar, whose lowest limb is first. The squares of `seed` are the masks."""
        # Scaling both points randomises every later value, and leaves u affine.
        assign([self._u, *self._p, *self._q], [u, scale, 0, u * scale, scale])
        assign([self._masks, *self._shadows], [seed, 0, scale])
        scalar[0].value.test(Test.FLAG, 0)  # which is clear
        for limb in reversed(scalar):
            assign([self._limb, self._masks], [limb.value, self._masks.square()])
            self._program.call(self._masked_steps, counter=limb.bits - 1)
        return self._unshuffled[0]

    def require_neighbour(self, x: Element, u: Element) -> None:
        """Require the last ladder's other point to be u's point away from x's.

        This is Semaev's third summation polynomial. It has no y, and so holds on the twist too.
        """
        other, ux = self._unshuffled[1], u * x
        cubic = (other.x + other.z).square() + 4 * self._curve.a24 * (other.x * other.z)
        line = other.x * (x + u) - other.z * (ux + 1)
        require_zero(canonical(line.square() - 2 * (2 * ux) * cubic))

    def require_scalar(self, scalar: list[Limb], scale: Element) -> None:
        """Require the last ladder to have used that scalar, mod p."""
        *lower, total = (limb.value for limb in scalar)
        for limb in reversed(lower):
            total = (1 << self._curve.field.bits) * total + limb
        require_zero(canonical(total * scale - self._new_shadows[0]))

    def _masked_steps(self) -> None:
        """Between steps, the flag is set if `_q` holds the lower multiple.

        A step's results wait in registers of their own. Shuffled in place, they would overwrite
        themselves or each other, and the RAM's activity would show the mask in a single trace.
        The shadows are read after a point and shuffled before one, so no flip of the flag can
        swap the points alone.
        """
        (doubled, added), shadows = self._unshuffled, self._shadows
        with self._program.loop():
            self._limb.test(Test.TOGGLE, 0, counted=True)
            p, q = ladder_step(self._p.swapped(), self._q.swapped(), self._u, self._curve.a24)
            assign([*doubled, *added], [*p.finished(), *q.finished()])
            assign(self._new_shadows, [2 * shadows[0].swapped(), shadows[0] + shadows[1]])
            self._masks.test(Test.FLAG, 0, counted=True)
            assign(shadows, [shadow.swapped() for shadow in self._new_shadows])
            assign([*self._p, *self._q], [*doubled.swapped(), *added.swapped()])
            self._limb.test(Test.TOGGLE, 0, counted=True)
