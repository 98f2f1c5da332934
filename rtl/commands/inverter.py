"""The routine that inverts."""

from ..inversion.fermat import FermatChain
from ..microcode.trace import Element, Program, Test
from ..pointmul.integers import canonical, flag_if_below


class Inverter:
    """One copy for every command, by divsteps if the machine has them. Zero's inverse is zero."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._input, self._output = program.variables(2)

    def __call__(self, z: Element) -> Element:
        self._input.set(z)
        by_divsteps = self._program.machine.has_divsteps
        self._program.call(self._invert_by_divsteps if by_divsteps else self._invert_by_fermat)
        return self._output

    def _invert_by_fermat(self) -> None:
        p = self._program.element_format.field.p
        (inverse,) = FermatChain(self._program, 1).power([self._input], p - 2)
        self._output.set(inverse)

    def _invert_by_divsteps(self) -> None:
        program, element, z = self._program, self._program.element_format, self._input
        zz, reduced = z.square(), canonical(z)
        signed = program.divsteps(reduced.plus_integer(reduced))
        signed.test(Test.FLAG, element.bits - 1)
        either = signed.plus_integer(program.constant(element.field.p).masked())
        inverse = either * (either * z)  # the bracket is its sign
        self._output.set(inverse)
        flag_if_below(canonical(zz * inverse - z), 1, Test.REQUIRE_SOUND)
