"""`octacurve generate`."""

import argparse
from pathlib import Path

from octacurve.integration.design import Design
from octacurve.integration.folder import design_files
from octacurve.integration.shared import write_generated
from octacurve.spec.build import BUSES, FAMILIES, STREAM_BUS, BuildError
from octacurve.spec.regmap import MAP_BYTES
from octacurve.tools.cache import progress

from .arguments import Parser, chosen_build

_BASE = 0x40000000


def add_command(parser: Parser) -> None:
    command = parser.add_command(
        "generate",
        _generate,
        "write the core as Verilog, with its driver, test bench and constraints",
        "octacurve generate --profile compact --bus apb -o gateware",
    )
    command.add_profile()
    command.add_curve()
    command.add_hash()
    command.add_subset()
    command.add_choice("--bus", [*BUSES, STREAM_BUS], "the bus")
    command.add_engines(f"on {STREAM_BUS}, how many work at a time")
    command.add_choice("--family", FAMILIES, "the chips that its memories are mapped for")
    command.add_argument(
        "--name", default="octacurve", help="of the top module and the files (default: %(default)s)"
    )
    command.add_argument(
        "--core-clock", action="store_true", help="give the arithmetic its own clock and reset"
    )
    command.add_argument(
        "--base-address",
        type=_base_address,
        metavar="ADDRESS",
        help=f"where the SVD file and the device tree put the registers (default: {_BASE:#x})",
    )
    command.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write to"
    )
    command.add_argument(
        "--force", action="store_true", help="replace even files that you wrote or edited"
    )


def _base_address(text: str) -> int:
    try:
        address = int(text, 0)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0x40000000") from None
    if address < 0 or address % MAP_BYTES:
        raise argparse.ArgumentTypeError(f"{text} is not a multiple of {MAP_BYTES:#x}, from 0 up")
    return address


def _generate(options: argparse.Namespace) -> int:
    build = chosen_build(options).but(
        bus=options.bus,
        family=options.family,
        core_clock=options.core_clock,
        engines=1 if options.engines is None else options.engines,
    )
    if build.bus == STREAM_BUS and options.base_address is not None:
        raise BuildError(f"{STREAM_BUS} has no addresses: drop --base-address")
    base = _BASE if options.base_address is None else options.base_address
    design, folder = Design(build, options.name), options.output
    write_generated(folder, design, design_files(design, base), force=options.force)
    progress(f"Wrote {folder / design.name}.v; {design.name}.md beside it describes the rest")
    return 0
