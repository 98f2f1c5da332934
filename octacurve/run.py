"""`octacurve run`: the user's own C on the simulated demo SoC."""

import argparse
import shutil
import subprocess
from pathlib import Path

from octacurve.arguments import Parser, chosen_profile
from octacurve.sim.errors import UserError
from octacurve.sim.server import patience

_KILLED = 128  # a shell adds the signal's number to this


def add_run_command(parser: Parser) -> None:
    command = parser.add_command(
        "run",
        _run,
        "run your C on the simulated VexRiscv SoC, with its UART on standard input and output",
        "octacurve run main.c < input.bin",
    )
    command.add_argument(
        "sources", nargs="+", type=Path, metavar="FILE", help="C or assembly; one defines main"
    )
    for flag, name, metavar, meaning in (
        ("-D", "macros", "NAME[=VALUE]", "define a macro"),
        ("-I", "includes", "DIR", "look for headers here too"),
    ):
        command.add_argument(
            flag, dest=name, action="append", default=[], metavar=metavar, help=meaning
        )
    command.add_argument(
        "-o", "--output", type=Path, metavar="IMAGE", help="write the raw image, and do not run it"
    )
    command.add_argument(
        "--load-address",
        type=address,
        metavar="ADDRESS",
        help="with -o: link the image to start at this address in RAM",
    )
    command.add_profile()
    command.add_curve()
    command.add_hash()


def address(text: str) -> int:
    """argparse puts this function's name in its error."""
    return int(text, 0)


def _run(options: argparse.Namespace) -> int:
    _check(options)
    # These need the `sim` extra.
    from octacurve.sim.soc_model import build_demo_soc  # noqa: PLC0415
    from octacurve.sim.vexriscv import WATCHDOG_CYCLES  # noqa: PLC0415
    from octacurve.sim.vexriscv_firmware import IMAGE_FILE, build_user_program  # noqa: PLC0415

    profile = chosen_profile(options)
    model = build_demo_soc(profile)
    flags = [*(f"-D{each}" for each in options.macros), *(f"-I{each}" for each in options.includes)]
    folder = build_user_program(
        options.sources, flags, model.include_dir, options.load_address, with_hash=profile.with_hash
    )
    if options.output:
        shutil.copyfile(folder / IMAGE_FILE, options.output)
        return 0
    watchdog = WATCHDOG_CYCLES * patience(profile.curve)
    simulation = subprocess.run([model.program, str(watchdog)], cwd=folder, check=False)
    return simulation.returncode if simulation.returncode >= 0 else _KILLED - simulation.returncode


def _check(options: argparse.Namespace) -> None:
    for source in options.sources:
        if source.suffix not in (".c", ".S"):
            raise UserError(f"{source} is neither a .c nor a .S file")
        if not source.is_file():
            raise UserError(f"there is no file {source}")
        if options.output and options.output.exists() and options.output.samefile(source):
            raise UserError(f"the image would overwrite {source}: give -o another name")
    if "" in (*options.macros, *options.includes):
        raise UserError("-D and -I need a value that is not empty")
    if options.load_address is not None and not options.output:
        raise UserError("the SoC starts from its ROM, so --load-address needs -o")
