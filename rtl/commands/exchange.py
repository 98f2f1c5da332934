"""The commands that every curve has."""

from octacurve.spec.curves import Curve
from octacurve.spec.regmap import POINT, SCALAR, SIGNATURE_R, VERDICT_VALID, Register

from ..microcode.trace import PLANE, TABLE_BANKS, Element, Program, assign
from ..pointmul.blinding import Limb, add_limbs, limb_lengths, multiply_order
from ..pointmul.integers import canonical, low_bits, require_below, require_nonzero
from ..pointmul.masked_ladder import MaskedLadder
from ..pointmul.montgomery import XZ, Ladder, clamp
from .constants import ConstantCheck
from .inverter import Inverter
from .shares import KEPT, Shares


class ExchangeCommands:
    """A requirement that fails only decides the outcome at the end, unless it is for randomness."""

    def __init__(
        self, program: Program, curve: Curve, spare: dict[int, Element] | None = None
    ) -> None:
        self._program, self._curve = program, curve
        self._invert, self._check_constants = Inverter(program), ConstantCheck(program)
        self._kept = kept = spare or program.array(KEPT)
        self._ladder = Ladder(program, curve, kept)
        self._masked_ladder = MaskedLadder(self._ladder, kept)
        self._shares = Shares(program, kept)
        self._blinded = [*map(Limb, program.variables(3), limb_lengths(curve))]
        self._clamped = self._shares.used  # which saves a copy

    def exchange(self) -> None:
        self._exchange(self._load_masked(POINT))

    def protected_exchange(self) -> None:
        self._program.call(self._blind_scalar)
        self._masked_exchange(self._load_masked(POINT))

    def exchange_public(self) -> None:
        self._exchange(self._program.copy(self._curve.base_u))

    def protected_exchange_public(self) -> None:
        self._program.call(self._blind_scalar)
        self._masked_exchange(self._program.copy(self._curve.base_u))

    def exchange_confirm(self) -> None:
        """It reads registers that an earlier command left. The outcome says only if all fits."""
        program, ladder = self._program, self._masked_ladder
        result = program.load(SIGNATURE_R)
        require_below(result, self._curve.field.p)
        ladder.require_neighbour(low_bits(result), self._load_masked(POINT))
        program.call(self._blind_scalar)
        ladder.require_scalar(self._blinded, self._shares.scale)
        program.finish(program.copy(VERDICT_VALID))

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

    def _masked_exchange(self, u: Element) -> None:
        shares = self._shares
        self._program.call(shares.read_blind)
        seed = shares.scale * shares.blind
        self._finish_exchange(self._masked_ladder.multiply(self._blinded, u, shares.scale, seed))

    def _blind_scalar(self) -> None:
        """Add the scalar to a random multiple of the order.

        No limb may lie where a confirmation looks: software, which chooses the multiple, could
        then ask for the carry, and so compare a slot's key with any number.
        """
        program, shares = self._program, self._shares
        low, middle, top = shares.total, self._kept[PLANE + 3], self._kept[0]
        self._check_constants()
        program.call(shares.read_scale)
        program.call(shares.read_blind)
        multiply_order([low, middle, top], shares.blind, self._curve)
        program.call(shares.subtract_mask)
        shares.add_scalar(self._load_clamped())
        shares.carry_into(middle, program.constant(1))
        carried = add_limbs([middle, top], [], self._curve.field.bits)
        assign([limb.value for limb in self._blinded], [low, *carried])

    def _load_clamped(self) -> Element:
        self._program.call(self._clamp)
        return self._clamped

    def _clamp(self) -> None:
        self._clamped.set(clamp(self._program.load(SCALAR), self._curve))

    def _load_masked(self, register: Register) -> Element:
        return low_bits(self._program.load(register))

    def _finish_exchange(self, product: XZ) -> None:
        self._finish_u(product.x * self._invert(product.z))

    def _finish_u(self, u: Element) -> None:
        u = canonical(u)
        require_nonzero(u)
        self._program.finish(u)
