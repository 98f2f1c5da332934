"""A bitstream for an ECP5 board: the demo SoC, with the board's program in its ROM."""

import tempfile
from pathlib import Path

from octacurve import constraints
from octacurve.errors import UserError
from octacurve.fpga import ecp5
from octacurve.fpga.nextpnr import DoesNotFitError, describe
from octacurve.soc.demo import TOP
from octacurve.soc.ecp5 import CPU_MHZ, Ecp5SoC
from octacurve.spec.build import Build
from octacurve.tools import released
from octacurve.tools.cache import progress
from octacurve.tools.manifest import GeneratedFolder

from .advice import what_would_fit
from .catalogue import Ecp5Board
from .programs import WITHOUT_SOFTWARE, design_files, write_soc
from .timing import SMALLER, check_clocks, check_crossings

_BITSTREAM, _LOG = "octacurve.bit", "nextpnr.log"


def build_bitstream(
    board: Ecp5Board, build: Build, core_mhz: float, folder: Path, *, force: bool
) -> Path:
    """Return `folder`/octacurve.bit. After a failure, an earlier one is still there."""
    ours = GeneratedFolder(folder, "octacurve-ecp5", force, released=released.ecp5_files(folder))
    ours.check([_BITSTREAM, _LOG])
    with tempfile.TemporaryDirectory() as scratch:
        netlist = ecp5.synthesise(write_design(board, build, core_mhz, Path(scratch)), TOP)
    try:
        report = ecp5.place_and_route(
            netlist, board.device, constraints=constraints.ROOT / board.constraints
        )
    except DoesNotFitError as error:
        raise UserError(f"{error}; try {what_would_fit(build, board.default_profile)}") from error
    for resource in ("LUT4", "DP16KD"):
        progress(f"The SoC uses {describe(resource, report.usage[resource])}")
    log = {_LOG: report.log.read_bytes()}
    try:
        remedies = {CPU_MHZ: SMALLER, core_mhz: "a lower --core-mhz"}
        check_clocks(report.clocks.values(), remedies, folder / _LOG)
        check_crossings(report.crossings, CPU_MHZ, folder / _LOG)
    except UserError:
        ours.write(log, prune=False)
        raise
    assert report.config
    ours.write({_BITSTREAM: ecp5.pack(report.config).read_bytes()} | log)
    return folder / _BITSTREAM


def write_design(board: Ecp5Board, build: Build, core_mhz: float, folder: Path) -> list[Path]:
    soc = Ecp5SoC(build, core_mhz, board.reset_port, board.pulled)
    if board.is_short_of_ram:
        write_soc(soc, build, folder, [WITHOUT_SOFTWARE] * build.with_hash, "small")
    else:
        write_soc(soc, build, folder)
    return design_files(folder)
