"""A bitstream for an ECP5 board: the demo SoC, with firmware/apps/board.c in its ROM."""

import math
import tempfile
from collections.abc import Collection
from pathlib import Path

from octacurve import constraints
from octacurve.errors import ToolError, UserError
from octacurve.fpga import ecp5
from octacurve.protocol.wire import curve_flag
from octacurve.sim.cpu.cross_compile import APPS
from octacurve.sim.cpu.vexriscv_firmware import build_firmware
from octacurve.soc.demo import TOP
from octacurve.soc.ecp5 import CPU_MHZ, Ecp5SoC
from octacurve.soc.simulated import ROM_FILE
from octacurve.spec.build import PROFILES, Build
from octacurve.tools import released
from octacurve.tools.cache import progress
from octacurve.tools.manifest import GeneratedFolder

from .catalogue import Ecp5Board

_PROGRAM = tuple(APPS / name for name in ("board.c", "self_test.c", "requests.c", "frame.c"))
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
    except ecp5.DoesNotFitError as error:
        smaller = "" if build.profile.name == "compact" else f"{_smaller(build)}, or "
        raise UserError(f"{error}; try {smaller}a board with a larger chip") from error
    for resource in ("LUT4", "DP16KD"):
        usage = report.usage[resource]
        progress(f"The SoC uses {usage.used:,} {resource} of {usage.available:,}")
    log = {_LOG: report.log.read_bytes()}
    try:
        _check_clocks(report.clocks.values(), core_mhz, folder / _LOG)
        _check_crossings(report.crossings, folder / _LOG)
    except UserError:
        ours.write(log, prune=False)
        raise
    assert report.config
    ours.write({_BITSTREAM: ecp5.pack(report.config).read_bytes()} | log)
    return folder / _BITSTREAM


def _smaller(build: Build) -> str:
    if build.profile.name not in PROFILES:
        return "fewer --digits"
    return "--profile fast" if build.profile.is_wide else "--profile compact"


def write_design(board: Ecp5Board, build: Build, core_mhz: float, folder: Path) -> list[Path]:
    """Write the SoC's Verilog and the contents of its ROM under `folder`, and return the files."""
    soc = Ecp5SoC(build, core_mhz, board.reset_port, board.pulled)
    soc.write_headers(folder / "include")
    flags = [f"-DTICKS_PER_MICROSECOND={CPU_MHZ}U", curve_flag(build.curve)]
    program = build_firmware(_PROGRAM, folder / "include", flags, with_hash=build.with_hash)
    rom = program / ROM_FILE
    soc.init_rom("rom", [int(word, 16) for word in rom.read_text().split()], auto_size=True)
    soc.write_verilog(folder)
    return sorted([*folder.rglob("*.v"), *folder.glob("*.init")])


def _check_clocks(clocks: Collection[ecp5.Clock], core_mhz: float, log: Path) -> None:
    # nextpnr rounds the periods that it derives from the PLL.
    def runs_at(clock: ecp5.Clock, mhz: float) -> bool:
        return math.isclose(clock.target_mhz, mhz, rel_tol=1e-3)

    for mhz in (CPU_MHZ, core_mhz):
        if not any(runs_at(clock, mhz) for clock in clocks):
            raise ToolError(f"nextpnr did not time the {mhz:.1f} MHz clock: see {log}")
    for clock in clocks:
        finding = f"{clock.target_mhz:.1f} MHz clock may run at up to {clock.fmax_mhz:.1f} MHz"
        if clock.rated_mhz < min(clock.routed_mhz, clock.target_mhz):
            raise UserError(
                f"timing failed: the {finding}, the rating of its block RAMs; lower --core-mhz"
            )
        if clock.fmax_mhz < clock.target_mhz:
            change = "a lower --core-mhz" if runs_at(clock, core_mhz) else "a smaller core"
            raise UserError(
                f"timing failed: the {finding}, because of the path from {clock.path_start}"
                f" to {clock.path_end} (in full in {log}); try {change}"
            )
        progress(f"The {finding}")


def _check_crossings(crossings: Collection[ecp5.Crossing], log: Path) -> None:
    """nextpnr sets no limit between clocks. The core's is one cycle of the bus."""
    if len({crossing.source for crossing in crossings}) < 2:
        raise ToolError(f"nextpnr did not time both ways between the clocks: see {log}")
    slowest, limit_ns = max(crossings, key=lambda crossing: crossing.delay_ns), 1000 / CPU_MHZ
    finding = f"crossing between the clocks takes {slowest.delay_ns:.1f} ns of {limit_ns:.1f}"
    if slowest.delay_ns > limit_ns:
        raise UserError(
            f"timing failed: the {finding}, from {slowest.path_start} to {slowest.path_end}"
            f" (in full in {log}); try another --core-mhz, which is placed afresh"
        )
    progress(f"The {finding}")
