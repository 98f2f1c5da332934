"""The program ROM as text, for reading what the compiler made."""

from collections.abc import Iterator

from octacurve.spec.regmap import OPERANDS

from .assemble import Microcode
from .isa import Instruction, Opcode, Operand, Test, Unit, Use

_USES = {Use.DIRECT: "{}", Use.SWAPPED: "swap({})", Use.MASKED: "mask({})", Use.SIGNED: "±{}"}


def disassemble(microcode: Microcode) -> Iterator[str]:
    """Yield a line for each word: its address, its cycles and its instruction."""
    names = {microcode.listing.addresses[block]: name for name, block in microcode.routines}
    for address, step in enumerate(microcode.listing.instructions):
        if address in names:
            yield f"{names[address]}:"
        operands = ", ".join(_operands(microcode, step))
        yield f"{address:5} {step.cycles:4}  {step.opcode.name:<15}{operands}".rstrip()


def _operands(microcode: Microcode, step: Instruction) -> Iterator[str]:
    for operand in filter(None, (step.destination, step.a, step.b)):
        yield _spell(microcode, operand)
    if step.target:
        yield str(microcode.listing.addresses[step.target])
    if step.opcode is Opcode.TEST:
        yield f"bit {step.number}{' + counter' * step.counted}, {Test(step.code).name}"
    elif step.opcode.unit is Unit.MAILBOX:
        if step.opcode is Opcode.LOAD:
            yield OPERANDS[step.code].name if step.code < len(OPERANDS) else f"m{step.code}"
        yield f"from bit {step.number}"
    elif step.counted:
        yield f"counter = {step.number}"


def _spell(microcode: Microcode, operand: Operand) -> str:
    address = microcode.addresses[operand.storage] + operand.offset
    name = f"{'c' if operand.storage.constants else 'r'}{address}{'[i]' * operand.indexed}"
    return _USES[operand.use].format(name)
