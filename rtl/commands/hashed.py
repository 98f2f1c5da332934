"""The stream's jobs that begin with a digest, which the port leaves in the mailbox."""

from octacurve.spec.curves import EdwardsCurve
from octacurve.spec.packets import DIGEST

from ..microcode.trace import Program
from .edwards import EdwardsCommands
from .scalars import ScalarArithmetic


class HashedJobs(EdwardsCommands):
    def __init__(self, program: Program, curve: EdwardsCurve, combs: int) -> None:
        super().__init__(program, curve, combs)
        self._scalars = ScalarArithmetic(program, curve)

    def seed_public(self) -> None:
        self._finish_base_multiple(self._load_clamped())

    def verify_message(self) -> None:
        self._verify(lambda: self._scalars.reduce(*map(self._program.load, DIGEST)))
