"""The engine's share of the hash option's commands. Scripts put their secrets in the mailbox."""

from octacurve.spec.curves import EdwardsCurve
from octacurve.spec.regmap import POINT, RANDOM_SCALE, SCALAR, SIGNATURE_R, SIGNATURE_S

from ..microcode.trace import Element, Program
from .confirmed import ConfirmedCommands
from .edwards import EdwardsCommands
from .scalars import ScalarArithmetic

# Where a signature's operands are in the mailbox.
DIGEST, SECOND_DIGEST, SECRET_SCALAR = (SCALAR, POINT), (SIGNATURE_R, SIGNATURE_S), RANDOM_SCALE


class SigningCommands(ConfirmedCommands):
    """The nonce is reduced once for R and again for S, so that it is never a result."""

    def __init__(self, program: Program, curve: EdwardsCurve, combs: int) -> None:
        super().__init__(program, curve, combs)
        self._scalars = ScalarArithmetic(program, curve)

    load_exchange_key = load_signing_key = erase_key = EdwardsCommands.wipe
    key_exchange = EdwardsCommands.exchange
    protected_key_exchange = EdwardsCommands.protected_exchange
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
        factor = scalars.fold(load(SCALAR))
        self._program.finish(scalars.multiply_add(load(SIGNATURE_S), factor, load(SIGNATURE_R)))

    def sign_begin(self) -> None:
        self._finish_base_multiple(self._reduced_digest())

    def protected_sign_begin(self) -> None:
        nonce = self._reduced_digest()
        self._load_randomness()
        self._finish_split_base_multiple(nonce)

    def sign_end(self) -> None:
        program = self._program
        nonce = program.copy(self._scalars.reduce(*map(program.load, SECOND_DIGEST)))
        challenge = self._reduced_digest()
        program.finish(self._scalars.multiply_add(program.load(SECRET_SCALAR), challenge, nonce))

    def sign_confirm(self) -> None:
        """S again, by the nonce that the comb has used."""
        load, challenge = self._program.load, self._reduced_digest()
        s = self._scalars.multiply_add(load(SECRET_SCALAR), challenge, self._used_scalar())
        self._finish_confirming(load(SIGNATURE_S), s)

    def _reduced_digest(self) -> Element:
        self._program.call(self._reduce_digest)
        return self._scalars.result

    def _reduce_digest(self) -> None:
        self._scalars.reduce(*map(self._program.load, DIGEST))
