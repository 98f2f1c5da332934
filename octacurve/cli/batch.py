"""`octacurve batch`."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from io import BufferedReader
from pathlib import Path

from octacurve.errors import UserError
from octacurve.firmware.generate.tables import TABLES
from octacurve.protocol.batch import OneAtATime, run_batch
from octacurve.protocol.request_json import OPERATIONS
from octacurve.protocol.requests import Pipeline, Target
from octacurve.sim.core.hash_target import HashCoreTarget
from octacurve.sim.core.stream_target import StreamTarget
from octacurve.sim.core.target import CoreTarget
from octacurve.sim.cpu.cross_compile import CPUS
from octacurve.sim.cpu.targets import cpu_target
from octacurve.spec.build import STREAM_BUS
from octacurve.tools.cache import progress

from .arguments import PROTECT_HELP, Parser, chosen_build

_ERROR_ANSWERS = 1  # an exit status


def add_command(parser: Parser) -> None:
    command = parser.add_command(
        "batch",
        _batch,
        "answer requests, one JSON object a line, in one simulation",
        f"""echo '{{"op": "ed25519_public", "seed": "{"07" * 32}"}}' | octacurve batch""",
    )
    command.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help=f"the requests (default: standard input); the ops are {', '.join(OPERATIONS)}",
    )
    command.add_choice("--on", ["core", *CPUS], "the core alone, or firmware on a SoC")
    command.add_choice("--path", ["accel", "software"], "what does the curve arithmetic on a SoC")
    command.add_profile()
    command.add_hash()
    command.add_engines("keep this many engines full behind the stream port")
    command.add_choice("--tables", TABLES, "the software path's trade of speed for flash")
    command.add_argument("--protect", action="store_true", help=PROTECT_HELP)


def _batch(options: argparse.Namespace) -> int:
    answers = sys.stdout
    with (
        redirect_stdout(sys.stderr),  # whatever a library prints must not pass for an answer
        _open_requests(options.file) as source,
        _pipeline(options) as target,
    ):
        if source.isatty():
            progress("Type one JSON request a line; Ctrl-D ends the batch.")
        return _ERROR_ANSWERS if run_batch(source, answers, target) else 0


def _open_requests(file: str) -> BufferedReader:
    try:
        return open(0, "rb") if file == "-" else Path(file).open("rb")
    except OSError as error:
        name = "standard input" if file == "-" else file
        raise UserError(f"cannot read {name}: {error.strerror}") from error


@contextmanager
def _pipeline(options: argparse.Namespace) -> Iterator[Pipeline]:
    from octacurve.keys.checked import CheckedTarget  # noqa: PLC0415 - needs the `keys` extra

    if options.engines is None:
        with closing(CheckedTarget(_target(options))) as target:
            yield OneAtATime(target)
        return
    if options.on in CPUS or options.path == "software":
        raise UserError(
            "the stream port has no CPU in the loop: drop --on and --path, or --engines"
        )
    if options.protect:
        raise UserError("the stream port has no protection: drop --protect or --engines")
    build = chosen_build(options).but(bus=STREAM_BUS, engines=options.engines)
    with closing(StreamTarget(build)) as stream:
        yield stream


def _target(options: argparse.Namespace) -> Target:
    build = chosen_build(options)
    if options.hash and options.path == "software":
        raise UserError("the software path leaves the core idle: drop --hash or --path software")
    if options.on in CPUS:
        return cpu_target(options.on, build, options.path, options.tables, protect=options.protect)
    if options.path == "software":
        raise UserError("the software path needs a CPU: add --on vexriscv")
    return (HashCoreTarget if options.hash else CoreTarget)(build, protect=options.protect)
