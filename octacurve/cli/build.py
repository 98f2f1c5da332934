"""`octacurve build`."""

import argparse
from pathlib import Path

from octacurve.boards.catalogue import BOARDS
from octacurve.spec.build import PROFILES

from .arguments import Parser, add_digits, chosen_build


def add_command(parser: Parser) -> None:
    command = parser.add_command(
        "build",
        _build,
        "make a bitstream for a board, or for AMD's chips a Vivado build",
        "octacurve build --board ulx3s --load",
    )
    command.add_argument("--board", choices=BOARDS, required=True, help="the board")
    command.add_argument(
        "--core-mhz", type=float, metavar="MHZ", help="the core's clock, rounded down if need be"
    )
    command.add_argument("--load", action="store_true", help="load it, through openFPGALoader")
    command.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="where to write (default: build/BOARD)"
    )
    command.add_argument(
        "--force", action="store_true", help="replace even files that you wrote or edited"
    )
    command.add_argument(
        "--profile",
        choices=PROFILES,
        help="the core's trade of speed for area (default: fast, or the largest that fits)",
    )
    add_digits(command)
    command.add_hash()
    command.add_curve()
    command.add_subset()


def _build(options: argparse.Namespace) -> int:
    from octacurve.boards.build import build_for_board  # noqa: PLC0415 - needs the `sim` extra

    board = BOARDS[options.board]
    options.profile = options.profile or board.default_profile
    build = chosen_build(options)
    folder = options.output or Path("build", options.board)
    build_for_board(board, build, options.core_mhz, folder, load=options.load, force=options.force)
    return 0
