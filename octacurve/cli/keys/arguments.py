"""The arguments that the key commands share."""

import argparse
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NoReturn

from octacurve.errors import UserError
from octacurve.keys.names import SSH_NAMESPACE
from octacurve.spec.build import PROFILES

from ..arguments import PROTECT_HELP, Parser, add_digits
from .streams import Streams

if TYPE_CHECKING:
    from .session import Session

BINARY_DEFAULT = "raw, or hex on a terminal"


def add_key_command(
    parser: Parser,
    name: str,
    act: Callable[[argparse.Namespace, "Session"], int],
    summary: str,
    example: str,
) -> Parser:
    def run(options: argparse.Namespace) -> int:
        from .session import Session  # noqa: PLC0415

        with Streams(overwrite=options.overwrite) as streams:
            return act(options, Session(options, streams))

    command = parser.add_command(name, run, summary, example)
    command.add_argument("--overwrite", action="store_true", help="replace files that exist")
    _add_device(command)
    return command


def add_file(command: Parser, metavar: str, content: str) -> None:
    command.add_argument(metavar.lower(), metavar=metavar, help=f"a file, or -, with {content}")


def add_output(command: Parser, formats: Sequence[str], default: str) -> None:
    command.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="(default: standard output)"
    )
    command.add_argument("--format", choices=formats, help=f"of the output (default: {default})")


def add_variants(command: Parser) -> None:
    group = command.add_argument_group("kinds of signature")
    context = group.add_mutually_exclusive_group()
    context.add_argument("--context", metavar="TEXT", help="Ed25519ctx or Ed448, with this context")
    context.add_argument("--context-hex", metavar="HEX", help="the same, for any bytes")
    group.add_argument(
        "--prehash", action="store_true", help="Ed25519ph or Ed448ph, with any context"
    )
    group.add_argument(
        "--namespace", metavar="NAME", help=f"that of an SSH signature (default: {SSH_NAMESPACE})"
    )


def add_passphrase(command: Parser) -> None:
    group = command.add_argument_group("the key's passphrase, in place of a prompt")
    source = group.add_mutually_exclusive_group()
    source.add_argument("--passphrase-file", metavar="FILE", help="the first line of a file")
    source.add_argument("--passphrase-env", metavar="NAME", help="an environment variable")
    # Left unknown, these would be quoted in the error, with their values.
    group.add_argument("--passphrase", "--password", type=_refuse, help=argparse.SUPPRESS)


def _refuse(_passphrase: str) -> NoReturn:
    raise UserError("other users can see arguments: use --passphrase-file or --passphrase-env")


def _add_device(command: Parser) -> None:
    group = command.add_argument_group("the device, by default the simulated core")
    group.add_argument("--port", help="a board's serial port, such as /dev/ttyUSB0 or /dev/ttyACM0")
    group.add_argument("--profile", choices=PROFILES, help="the core to simulate (default: fast)")
    add_digits(group)
    group.add_argument("--protect", action="store_true", help=PROTECT_HELP)
    group.add_argument(
        "--trace", metavar="FILE", help="write a VCD waveform, which holds any private key"
    )
