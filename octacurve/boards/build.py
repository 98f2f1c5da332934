"""Runs the flow that suits the board."""

from pathlib import Path

from octacurve.errors import UserError
from octacurve.fpga.ecp5 import ROUTER
from octacurve.fpga.ratings import ram_rating_mhz
from octacurve.soc import artix, ecp5, zynq
from octacurve.spec.build import Build
from octacurve.spec.curves import CURVE448
from octacurve.tools.cache import progress

from . import loader
from .bitstream import build_bitstream
from .catalogue import Board, Ecp5Board, SmallBoard, VivadoBoard
from .clocks import choose_clock
from .small import build_images
from .vivado import write_project

_DEFAULT_MHZ_LARGE = 100  # a wide or a 448 core has longer wires


def build_for_board(
    board: Board,
    build: Build,
    core_mhz: float | None,
    folder: Path,
    *,
    load: bool,
    force: bool = False,
) -> None:
    """Whatever can be refused at once is, since a bitstream takes minutes."""
    core_mhz = _core_clock(board, build, core_mhz)
    beginning = f"Building the {build.label} core for a clock of {core_mhz:.1f} MHz"
    if isinstance(board, VivadoBoard):
        if load:
            raise UserError("--load has nothing to load: this board's bitstream comes from Vivado")
        progress(beginning)
        write_project(board, build, core_mhz, folder, force=force)
        progress(f"Wrote {folder}; next, run `vivado -mode batch -source {folder / 'vivado.tcl'}`")
        return

    program = loader.find_loader() if load else None
    (ROUTER if isinstance(board, Ecp5Board) else board.chip.router).require()
    progress(beginning)
    if isinstance(board, Ecp5Board):
        images = [build_bitstream(board, build, core_mhz, folder, force=force)]
    else:
        images = build_images(board, build, folder, force=force)
    progress(f"Wrote {' and '.join(map(str, images))}")
    if program:
        loader.load(program, board, *images)
        progress(f"It serves on its serial port, usually {board.serial_port}, at 115,200 baud")


def _core_clock(board: Board, build: Build, wanted_mhz: float | None) -> float:
    if isinstance(board, SmallBoard):
        if wanted_mhz not in (None, board.mhz):
            raise UserError(f"--core-mhz must be {board.mhz} on this board: it runs on its crystal")
        return board.mhz
    if wanted_mhz is None:
        is_large = build.curve == CURVE448 or build.profile.is_wide
        wanted_mhz = _DEFAULT_MHZ_LARGE if is_large else board.default_core_mhz
    if isinstance(board, VivadoBoard):
        return choose_clock((zynq if board.is_zynq else artix).CORE_CLOCKS_MHZ, wanted_mhz)
    return choose_clock(ecp5.CORE_CLOCKS_MHZ, wanted_mhz, ram_rating_mhz(board.device.speed_grade))
