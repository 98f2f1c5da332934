"""The images of a board with a small chip. Its program has no software path."""

import re
import tempfile
from pathlib import Path

from octacurve import constraints
from octacurve.errors import ToolError, UserError
from octacurve.fpga import yosys
from octacurve.fpga.ice40 import Ice40
from octacurve.fpga.nextpnr import DoesNotFitError, describe
from octacurve.rtl.verilog import generate_verilog
from octacurve.sim.cpu.cortex_m import link_for_board
from octacurve.sim.cpu.cross_compile import (
    Compilation,
    Program,
    compile_application,
    compile_library,
)
from octacurve.soc import gw1ns
from octacurve.soc.demo import TOP
from octacurve.soc.flash_rom import FLASH_OFFSET
from octacurve.soc.small import GowinSoC, UltraPlusSoC
from octacurve.spec.build import Build
from octacurve.tools.cache import progress
from octacurve.tools.manifest import GeneratedFolder

from .advice import what_would_fit
from .catalogue import SmallBoard
from .programs import SOURCES, WITHOUT_SOFTWARE, core_flags, design_files, write_soc
from .timing import SMALLER, check_clocks

_LOG = "nextpnr.log"
_GW1NS_STACK_BYTES = 6 * 1024


def image_names(board: SmallBoard) -> list[str]:
    """The bitstream comes first. An iCE40's has the program after it, as its flash must."""
    if isinstance(board.chip, Ice40):
        return ["octacurve.bin"]
    return ["octacurve.fs", *["firmware.bin"] * (board.cpu == "cortex-m3")]


def build_images(board: SmallBoard, build: Build, folder: Path, *, force: bool) -> list[Path]:
    """After a failure, any earlier images are still there."""
    chip, names = board.chip, image_names(board)
    ours = GeneratedFolder(folder, "octacurve-board", force)
    ours.check([*names, _LOG])
    try:
        with tempfile.TemporaryDirectory() as scratch:
            program = write_design(board, build, Path(scratch))
            netlist = yosys.synthesise(chip.script, design_files(Path(scratch)), TOP)
        report = chip.place_and_route(netlist, constraints.ROOT / board.constraints, board.mhz)
    except DoesNotFitError as error:
        raise UserError(f"{error}; try {what_would_fit(build, board.default_profile)}") from error
    for resource in chip.resources:
        progress(f"The design uses {describe(resource, report.usage[resource])}")
    log = {_LOG: report.log.read_bytes()}
    try:
        check_clocks(report.clocks.values(), {board.mhz: SMALLER}, folder / _LOG)
    except UserError:
        ours.write(log, prune=False)
        raise
    assert report.config
    bitstream = chip.pack(report.config).read_bytes()
    if isinstance(chip, Ice40):
        bitstream = bitstream.ljust(FLASH_OFFSET, b"\xff") + program
    ours.write(dict(zip(names, (bitstream, program), strict=False)) | log)
    return [folder / name for name in names]


def write_design(board: SmallBoard, build: Build, folder: Path) -> bytes:
    """Write the design's sources under `folder`, and return the image of its program."""
    try:
        if board.cpu == "rv32i":
            kind = UltraPlusSoC if isinstance(board.chip, Ice40) else GowinSoC
            return write_soc(kind(board.mhz, build), build, folder, _flags(board))
        image = cortex_m_program(board, build).image.read_bytes()
    except ToolError as error:
        if excess := re.findall(r"region '(\w+)': overflowed by (\d+)", str(error)):
            raise DoesNotFitError(f"{excess[-1][1]} more bytes of {excess[-1][0]}") from error
        raise
    (folder / "octacurve.v").write_text(generate_verilog(build.but(bus="ahb-lite", family="gowin")))
    (folder / f"{TOP}.v").write_text(gw1ns.generate_top(with_hash=build.with_hash))
    return image


def cortex_m_program(board: SmallBoard, build: Build) -> Program:
    compilation = Compilation(board.cpu, with_hash=build.with_hash)
    flags = [f"-DTICKS_PER_MICROSECOND={board.mhz}U", *core_flags(build), *_flags(board)]
    return link_for_board(
        compilation,
        [*compile_library(compilation), *compile_application(compilation, SOURCES, flags)],
        ["-DBOARD_GW1NS_4C"],
        flash_size=gw1ns.FLASH_BYTES,
        ram_size=gw1ns.RAM_BYTES,
        stack_size=_GW1NS_STACK_BYTES,
    )


def _flags(board: SmallBoard) -> list[str]:
    return [WITHOUT_SOFTWARE, f"-DMAX_MESSAGE_SIZE={board.max_message_bytes}U"]
