"""The commands that every curve has."""

from octacurve.spec.curves import Curve
from octacurve.spec.regmap import POINT, RANDOM_BLIND, RANDOM_SCALE, SCALAR, Register

from ..microcode.trace import PLANE, TABLE_BANKS, Element, Program, Test, assign
from ..pointmul.blinding import blind
from ..pointmul.integers import canonical, flag_if_below, low_bits, require_nonzero
from ..pointmul.montgomery import XZ, Ladder, clamp
from .inverter import Inverter


class ExchangeCommands:
    """A requirement that fails only decides the outcome at the end, unless it is for randomness."""

    def __init__(
        self, program: Program, curve: Curve, spare: dict[int, Element] | None = None
    ) -> None:
        self._program, self._curve = program, curve
        self._invert = Inverter(program)
        self._ladder = Ladder(program, curve, spare)
        self._scale, self._blind, self._clamped = program.variables(3)

    def exchange(self) -> None:
        self._exchange(self._load_masked(POINT))

    def protected_exchange(self) -> None:
        self._protected_exchange(self._load_masked(POINT))

    def exchange_public(self) -> None:
        self._exchange(self._program.copy(self._curve.base_u))

    def protected_exchange_public(self) -> None:
        self._protected_exchange(self._program.copy(self._curve.base_u))

    def wipe(self) -> None:
        """Zero every register, then run zeros through the multiplier's banks and the result."""
        program = self._program
        planes = list(program.every_register().values())[::PLANE]
        with program.loop(PLANE):
            assign([plane.indexed() for plane in planes], [0] * len(planes))
        zero = program.copy(0)
        for _ in range(TABLE_BANKS):
            zero = zero.square()
        program.finish(program.copy(0))  # a product need only be zero mod p

    def _exchange(self, u: Element) -> None:
        self._finish_exchange(self._ladder.multiply(self._load_clamped(), u))

    def _protected_exchange(self, u: Element) -> None:
        scale, random = self._load_randomness()
        scalar = blind(self._load_clamped(), random, self._curve)
        self._finish_exchange(self._ladder.multiply_masked(scalar, u, scale, scale * random))

    def _load_clamped(self) -> Element:
        self._program.call(self._clamp)
        return self._clamped

    def _clamp(self) -> None:
        self._clamped.set(clamp(self._program.load(SCALAR), self._curve))

    def _load_masked(self, register: Register) -> Element:
        return low_bits(self._program.load(register))

    def _load_randomness(self) -> tuple[Element, Element]:
        self._program.call(self._read_randomness)
        return self._scale, self._blind

    def _read_randomness(self) -> None:
        self._scale.set(canonical(self._load_masked(RANDOM_SCALE)))
        self._blind.set(self._load_masked(RANDOM_BLIND))
        for value in (self._scale, self._blind):
            flag_if_below(value, 1, Test.REQUIRE_RANDOM)

    def _finish_exchange(self, product: XZ) -> None:
        self._finish_u(product.x * self._invert(product.z))

    def _finish_u(self, u: Element) -> None:
        u = canonical(u)
        require_nonzero(u)
        self._program.finish(u)
