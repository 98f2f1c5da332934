"""The program of a build."""

from functools import cache

from octacurve.spec.build import BUSES, FAMILIES, STREAM_BUS, Build
from octacurve.spec.commands import Command
from octacurve.spec.curves import EdwardsCurve

from ..machine import Machine
from ..microcode.assemble import Microcode
from ..microcode.trace import Program
from .confirmed import ConfirmedCommands
from .edwards import EdwardsCommands
from .exchange import ExchangeCommands
from .hashed import HashedJobs
from .signing import SigningCommands


def compile_commands(build: Build) -> Microcode:
    """The family, the clocks, the engines and the kind of register bus make no difference."""
    bus = STREAM_BUS if build.is_stream else BUSES[0]
    return _compile(build.but(bus=bus, family=FAMILIES[0], core_clock=False, engines=1))


@cache
def _compile(build: Build) -> Microcode:
    return assemble(Program(Machine.of(build)), build)


def assemble(program: Program, build: Build) -> Microcode:
    routines = routines_of(program, build)
    return Microcode(
        program, {each: getattr(routines, each.name.lower()) for each in build.entries}
    )


def routines_of(program: Program, build: Build) -> ExchangeCommands:
    """Return an object with a routine for each of the build's commands, named after it."""
    if isinstance(build.curve, EdwardsCurve) and not build.has_only_ladder:
        options = program, build.curve, build.profile.combs
        if build.has_signer:
            return SigningCommands(*options, masked=build.masked)
        if build.with_hash:
            return HashedJobs(*options)
        return (ConfirmedCommands if Command.CONFIRM in build.entries else EdwardsCommands)(
            *options
        )
    return ExchangeCommands(program, build.curve)
