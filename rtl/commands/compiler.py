"""The program of a build."""

from functools import cache

from octacurve.spec.build import Build
from octacurve.spec.curves import EdwardsCurve

from ..machine import Machine
from ..microcode.assemble import Microcode
from ..microcode.trace import Program
from .edwards import EdwardsCommands
from .exchange import ExchangeCommands
from .signing import SigningCommands


def compile_commands(build: Build) -> Microcode:
    """The bus, the family and the clocks make no difference to it."""
    return _compile(Build(build.profile, build.curve, build.with_hash, subset=build.subset))


@cache
def _compile(build: Build) -> Microcode:
    return assemble(Program(Machine.of(build)), build)


def assemble(program: Program, build: Build) -> Microcode:
    routines = routines_of(program, build)
    return Microcode(
        program, {each: getattr(routines, each.name.lower()) for each in build.commands}
    )


def routines_of(program: Program, build: Build) -> ExchangeCommands:
    """Return an object with a routine for each of the build's commands, named after it."""
    if isinstance(build.curve, EdwardsCurve) and not build.has_only_ladder:
        kind = SigningCommands if build.with_hash else EdwardsCommands
        return kind(program, build.curve, build.profile.combs)
    return ExchangeCommands(program, build.curve)
