"""The `octacurve` command."""

import re
from collections.abc import Sequence
from importlib.metadata import version

from amaranth.back.verilog import YosysError

from octacurve.errors import UserError

from . import batch, build, demo, doctor, generate, run, simulate
from .arguments import Parser
from .doctor import extra_with, how_to_install
from .failures import exit_status
from .keys import derive, keygen, pubkey, sign, slot, verify

_KEY_COMMANDS = keygen, pubkey, sign, verify, derive, slot
_COMMANDS = demo, generate, batch, build, *_KEY_COMMANDS, run, simulate, doctor


def run_command(arguments: Sequence[str]) -> int:
    """Return the exit status."""
    return exit_status(lambda: _dispatch(arguments))


def _dispatch(arguments: Sequence[str]) -> int:
    options = _parser().parse(arguments)
    try:
        status: int = options.run(options)
    except ModuleNotFoundError as error:
        name = error.name or str(error)
        raise UserError(f"{name} is missing: {how_to_install(extra_with(name))}") from error
    except YosysError as error:
        if folder := re.search("cache directory: (.*)", str(error)):
            raise UserError(
                f"Amaranth's Yosys cannot write to its cache {folder[1]}:"
                " set XDG_CACHE_HOME to another folder"
            ) from error
        raise
    return status


def _parser() -> Parser:
    parser = Parser(
        prog="octacurve",
        description="A Curve25519 and Curve448 accelerator for FPGAs that uses no DSP block.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('octacurve')}")
    for command in _COMMANDS:
        command.add_command(parser)
    return parser
