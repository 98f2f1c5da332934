"""Which cycles of a command's run a trace has."""

from bisect import bisect
from typing import NamedTuple

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.microcode.isa import PRODUCTS, Opcode
from octacurve.spec.build import Build
from octacurve.spec.commands import Command

_LAST_MASKED = ("_invert_by_divsteps", "_invert_by_fermat", "_multiply_add")
_SHORT_LOOP, _LONG_LOOP = 8, 128  # a short one may fill a table, which must be whole


class Route(NamedTuple):
    """Times count from the first instruction."""

    routines: list[str]  # for each cycle
    cuts: dict[int, int]  # what to write to the loop counter, and when


def plan(build: Build, command: Command, *, whole: bool) -> Route:
    """It ends as the last routine returns whose result is still masked.

    Unless it is `whole`, a loop of products keeps only two turns at each end, or a long one four.
    """
    microcode = compile_commands(build)
    listing = microcode.listing
    starts, names = zip(
        *sorted((listing.addresses[b], n) for n, b in microcode.routines), strict=True
    )
    name_of = {step: names[bisect(starts, at) - 1] for at, step in enumerate(listing.instructions)}
    routines: list[str] = []
    cuts, end, first, multiplies, resumes_at = {}, None, 0, False, None
    for step, counter in listing.walk(microcode.entries[command], bool):
        if step.target and step.counted:
            first, multiplies = step.number, False
        multiplies |= step.opcode in PRODUCTS
        if resumes_at is not None:
            resumes_at = (
                None if step.opcode is Opcode.LOOP and counter == resumes_at else resumes_at
            )
            continue
        turns = 4 if first > _LONG_LOOP else 2
        is_due = step.opcode is Opcode.LOOP and counter == first + 1 - turns
        if is_due and first > _SHORT_LOOP and multiplies and not whole:
            cuts[len(routines) + 1], resumes_at = turns - 1, turns
        routines += [name_of[step].strip("_")] * step.cycles
        if step.opcode is Opcode.RETURN and name_of[step] in _LAST_MASKED:
            end = len(routines)
    return Route(routines[:end], {at: n for at, n in cuts.items() if at < len(routines[:end])})
