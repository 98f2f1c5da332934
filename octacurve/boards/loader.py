"""Loads a bitstream into a board's FPGA, through openFPGALoader."""

import shutil
import subprocess
from pathlib import Path

from octacurve.errors import ToolError, UserError

from .catalogue import Ecp5Board, SmallBoard

_PROGRAM = "openFPGALoader"


def find_loader() -> str:
    if program := shutil.which(_PROGRAM):
        return program
    raise UserError(
        f"--load needs {_PROGRAM}, which is not on PATH:"
        " install it (`apt install openfpgaloader`), or leave out --load"
    )


def load(program: str, board: Ecp5Board | SmallBoard, bitstream: Path, *firmware: Path) -> None:
    """An iCE40, and a chip with `firmware` for its own processor, can be loaded only through their
    flash. Any other keeps the bitstream until the power goes."""
    command = [program, "--board", board.loader_name, str(bitstream.absolute())]
    for image in firmware:
        command += ["--write-flash", f"--mcufw={image.absolute()}"]
    if status := subprocess.run(command, check=False).returncode:
        raise ToolError(
            f"{_PROGRAM} failed with status {status}: check the cable and its permissions;"
            f" the bitstream is {bitstream}"
        )
