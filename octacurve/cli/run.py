"""`octacurve run`: the user's own C on the simulated demo SoC."""

import argparse
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from octacurve.errors import UserError
from octacurve.sim.core.lending import shell_status
from octacurve.sim.cpu.server import patience
from octacurve.tools.cache import cached, is_cached
from octacurve.tools.files import check_writable, is_stream, write_file

from .arguments import Parser, chosen_build
from .side_port import add_side_port, side_port_words

_NOTE = "written-image"


def add_command(parser: Parser) -> None:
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
        "--overwrite", action="store_true", help="with -o: replace a file that `run` did not write"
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
    add_side_port(command)


def address(text: str) -> int:
    """argparse puts this function's name in its error."""
    return int(text, 0)


def _run(options: argparse.Namespace) -> int:
    _check(options)
    # These need the `sim` extra.
    from octacurve.sim.cpu.soc_model import build_demo_soc  # noqa: PLC0415
    from octacurve.sim.cpu.vexriscv import WATCHDOG_CYCLES  # noqa: PLC0415
    from octacurve.sim.cpu.vexriscv_firmware import build_user_program, rom_text  # noqa: PLC0415
    from octacurve.soc.simulated import ROM_FILE, SIDE_PORT_FILE  # noqa: PLC0415

    build, words = chosen_build(options), side_port_words(options)
    model = build_demo_soc(build)
    flags = [*(f"-D{each}" for each in options.macros), *(f"-I{each}" for each in options.includes)]
    image = build_user_program(
        options.sources, flags, model.include_dir, options.load_address, with_hash=build.with_hash
    )
    if options.output:
        _write_image(image, options)
        return 0
    watchdog = WATCHDOG_CYCLES * patience(build.curve)
    files = {ROM_FILE: rom_text(image), SIDE_PORT_FILE: "\n".join(words)}
    with ExitStack() as stack:
        folder, descriptors = stack.enter_context(tempfile.TemporaryDirectory()), []
        for name, text in files.items():  # they have no names, so a kill leaves no key behind
            file = stack.enter_context(tempfile.TemporaryFile("w"))
            print(text, end="", file=file, flush=True)
            Path(folder, name).symlink_to(f"/dev/fd/{file.fileno()}")
            descriptors.append(file.fileno())
        command = [str(model.program), str(watchdog)]
        return shell_status(subprocess.call(command, cwd=folder, pass_fds=descriptors))


def _write_image(image: bytes, options: argparse.Namespace) -> None:
    path = options.output
    write_file(path, image, is_secret=True, overwrite=_may_replace(options))
    if not is_stream(path):
        cached(_NOTE, [_identity(path)], lambda _: None, f"Noting that {path} is an image of ours")


def _may_replace(options: argparse.Namespace) -> bool:
    """A Makefile writes its image again and again, which needs no leave while nobody edits it."""
    path = options.output
    return options.overwrite or (path.is_file() and is_cached(_NOTE, [_identity(path)]))


def _identity(path: Path) -> str:
    """It says nothing of the content, which may be secret."""
    status = path.lstat()
    return ascii((path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns))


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
    if options.side_port and options.output:
        raise UserError("-o runs nothing, so it takes no --side-port")
    if options.output:
        check_writable(options.output, overwrite=_may_replace(options))
