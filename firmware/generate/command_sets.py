"""The table of commands, as the driver reads it."""

from collections.abc import Iterable, Iterator, Mapping

from octacurve.spec.commands import SUBSET_COMMANDS, TWINS, Command, Result
from octacurve.spec.regmap import CAPABILITIES, OPERANDS

from .c_text import define


def command_macros() -> Iterator[str]:
    assert list(Command) == list(range(1, len(Command) + 1)), "they are looked up by code"
    assert [c for c in Command if c >= 32] == [Command.PROTECTED_SIGN_END], "a set is one word"

    def mask(commands: Iterable[Command]) -> str:
        return f"{sum(1 << command for command in commands) % 2**32:#010x}UL"

    def set_of(name: str, commands: Iterable[Command]) -> str:
        return define(f"commands_{name}", mask(commands))

    yield "\n/* Sets of commands, with a bit for each code that a job can begin with */"
    yield set_of("using_slot", (c for c in Command if c.uses_slot))
    for operand in OPERANDS:
        yield set_of(f"taking_{operand.name}", (c for c in Command if operand in c.operands))
    for result in Result:
        yield set_of(f"giving_{result.name}", (c for c in Command if c.result is result))

    yield "\n/* The set that a core has, for each value of `capabilities.commands` */"
    subsets = {int(n): each for n, each in SUBSET_COMMANDS.items()}
    values = range(1 << CAPABILITIES.field("commands").width)
    yield define("commands_by_subset", f"{{{', '.join(mask(subsets.get(n, ())) for n in values)}}}")

    def by_code(name: str, values: Mapping[Command, int]) -> str:
        column = (f"{values.get(command, 0):d}" for command in Command)
        return define(f"command_{name}", f"{{0, {', '.join(column)}}}")

    yield "\n/* By code: the protected twin, and the outcome for refused operands; or zero */"
    yield by_code("twins", TWINS)
    yield by_code("refusals", {command: command.refusal for command in Command})
