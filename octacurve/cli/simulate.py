"""`octacurve simulate`: a program of the host's, beside the simulated core."""

import argparse

from octacurve.errors import UserError
from octacurve.sim.core.lending import run_beside_core

from .arguments import Parser, chosen_build
from .side_port import add_side_port, side_port_words


def add_command(parser: Parser) -> None:
    command = parser.add_command(
        "simulate",
        _simulate,
        "run a Linux program that has the simulator's adaptor, beside the simulated core",
        "octacurve simulate --hash -- ./server",
    )
    command.add_argument(
        "program", nargs="+", metavar="PROGRAM", help="with its arguments, after --"
    )
    command.add_profile()
    command.add_curve()
    command.add_hash()
    command.add_subset()
    add_side_port(command)


def _simulate(options: argparse.Namespace) -> int:
    try:
        return run_beside_core(chosen_build(options), options.program, side_port_words(options))
    except (FileNotFoundError, PermissionError) as error:
        raise UserError(f"cannot run {options.program[0]}: {error.strerror}") from error
