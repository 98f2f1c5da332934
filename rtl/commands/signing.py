"""The engine's share of the hash option's commands. Scripts put their secrets in the mailbox."""

from collections.abc import Sequence
from typing import NamedTuple

from octacurve.spec.curves import EdwardsCurve
from octacurve.spec.regmap import POINT, SCALAR, SIGNATURE_R, SIGNATURE_S

from ..microcode.trace import PLANE, Element, Program
from ..pointmul.integers import flag_if_below
from .confirmed import ConfirmedCommands
from .edwards import EdwardsCommands
from .scalars import ScalarArithmetic


class Secret(NamedTuple):
    """The mailbox's operands that hold an integer, and any mask to take off it; lowest first."""

    value: range
    mask: range = range(0)


class Secrets(NamedTuple):
    nonce: Secret
    scalar: Secret

    @classmethod
    def of(cls, *, masked: bool) -> "Secrets":
        """A mask is an operand longer than its secret, so that their sum cannot show it."""
        if masked:
            return cls(Secret(range(8, 11), range(12, 15)), Secret(range(6, 8), range(2, 4)))
        return cls(Secret(range(2, 4)), Secret(range(6, 7)))


DIGEST = SCALAR, POINT


class SigningCommands(ConfirmedCommands):
    """The nonce is reduced once for R and again for S, so that it is never a result."""

    def __init__(self, program: Program, curve: EdwardsCurve, combs: int, *, masked: bool) -> None:
        super().__init__(program, curve, combs)
        self._scalars = ScalarArithmetic(program, curve)
        self._nonce, self._secret = Secrets.of(masked=masked)

    load_exchange_key = load_signing_key = erase_key = EdwardsCommands.wipe
    key_exchange = EdwardsCommands.exchange
    protected_key_exchange = EdwardsCommands.protected_exchange
    key_exchange_confirm = EdwardsCommands.exchange_confirm
    key_exchange_public = ConfirmedCommands.exchange_public
    protected_key_exchange_public = EdwardsCommands.protected_exchange_public
    key_public = EdwardsCommands.base_multiply
    protected_key_public = EdwardsCommands.protected_base_multiply
    key_confirm = ConfirmedCommands.confirm

    def hash_resume(self) -> None:
        self._program.finish(self._program.copy(0))

    hash = hash_resume

    def reduce(self) -> None:
        self._program.finish(self._reduced_digest())

    def multiply_add(self) -> None:
        load, scalars = self._program.load, self._scalars
        self._check_constants()
        factor = scalars.fold(load(SCALAR))
        self._program.finish(scalars.multiply_add(load(SIGNATURE_S), factor, load(SIGNATURE_R)))

    def sign_begin(self) -> None:
        self._program.call(self._reduce_nonce)
        self._finish_base_multiple(self._scalars.result)

    def protected_sign_begin(self) -> None:
        """L keeps the difference of the shares positive."""
        program, total, share = self._program, self._shares.total, self._scalars.result
        program.call(self._begin_split)
        self._shares.cover()
        program.call(self._reduce_masked_nonce)
        total.set(total.plus_integer(share).plus_integer(self._curve.order))
        program.call(self._change_shares)
        program.call(self._reduce_nonce_mask)
        total.set(total.minus_integer(share))
        self._finish_split_base_multiple()

    def sign_end(self) -> None:
        program = self._program
        program.call(self._reduce_nonce)
        nonce = program.copy(self._scalars.result)
        challenge = self._reduced_digest()
        program.finish(self._scalars.multiply_add(self._load_secret(), challenge, nonce))

    def protected_sign_end(self) -> None:
        """r + k * a for each share. Only their difference, S, is free of the masks."""
        program, scalars, challenge = self._program, self._scalars, self._kept[PLANE]
        challenge.set(self._reduced_digest())
        program.call(self._shares.read_scale)
        secret = program.copy(self._reduced(self._masked(self._secret)))
        program.call(self._reduce_masked_nonce)
        self._shares.total.set(
            scalars.multiply_add(secret, challenge, program.copy(scalars.result))
        )
        program.call(self._change_shares)
        secret = program.copy(self._reduced(self._mask(self._secret)))
        program.call(self._reduce_nonce_mask)
        of_masks = scalars.multiply_add(secret, challenge, program.copy(scalars.result))
        s = flag_if_below(self._shares.total, of_masks)
        program.finish(s.plus_integer(program.constant(self._curve.order).masked()))

    def sign_confirm(self) -> None:
        """S again, by the nonce that the comb has used."""
        self._check_constants()
        challenge = self._reduced_digest()
        s = self._scalars.multiply_add(self._load_secret(), challenge, self._used_scalar())
        self._finish_confirming(self._program.load(SIGNATURE_S), s)

    def _load_secret(self) -> Element:
        return self._program.load(self._secret.value[0])

    def _change_shares(self) -> None:
        self._shares.erase()
        self._program.call(self._shares.read_scale)

    def _masked(self, secret: Secret) -> list[Element]:
        """Where it has come without a mask, each limb gets `scale`."""
        limbs = [*map(self._program.load, secret.value)]
        if secret.mask:
            return limbs
        return [self._scalars.fold(limb).plus_integer(self._shares.scale) for limb in limbs]

    def _mask(self, secret: Secret) -> list[Element]:
        return [*map(self._program.load, secret.mask)] or [self._shares.scale] * len(secret.value)

    def _reduced(self, limbs: Sequence[Element]) -> Element:
        *lower, total = limbs
        for limb in reversed(lower):
            total = self._scalars.reduce(limb, total)
        return total

    def _reduce_masked_nonce(self) -> None:
        self._reduced(self._masked(self._nonce))

    def _reduce_nonce_mask(self) -> None:
        self._reduced(self._mask(self._nonce))

    def _reduce_nonce(self) -> None:
        self._scalars.reduce(*map(self._program.load, self._nonce.value[:2]))

    def _reduced_digest(self) -> Element:
        self._program.call(self._reduce_digest)
        return self._scalars.result

    def _reduce_digest(self) -> None:
        self._scalars.reduce(*map(self._program.load, DIGEST))
