"""A folder for a Zynq board: the design for Vivado, and the self-test for Linux."""

import re
import shutil
from pathlib import Path

from octacurve import constraints, firmware
from octacurve.rtl.profiles import Profile
from octacurve.rtl.verilog import generate_verilog
from octacurve.sim.protocol import curve_flag
from octacurve.soc import zynq

from .catalogue import ZynqBoard

_TEMPLATES = Path(__file__).with_name("templates")
_PROGRAM = ("apps/compare.c", "apps/self_test.c", "linux/platform.c")
_HEADERS = ("apps/curve.h", "apps/known_answers.h", "apps/platform.h", "apps/self_test.h")


def write_project(board: ZynqBoard, profile: Profile, clock_mhz: float, folder: Path) -> None:
    (folder / "octacurve.v").write_text(generate_verilog(profile, "axi4-lite"))
    (folder / f"{zynq.TOP}.v").write_text(zynq.generate_top(with_hash=profile.with_hash))
    period = f"{1000 / clock_mhz:.3f}"
    _fill(constraints.ROOT / board.constraints, folder / "octacurve.xdc", PERIOD_NS=period)
    _fill(_TEMPLATES / "vivado.tcl", folder / "vivado.tcl", TOP=zynq.TOP, PART=board.part)
    _fill(
        _TEMPLATES / "octacurve.dtso",
        folder / "octacurve.dtso",
        ADDRESS=f"{zynq.BASE_ADDRESS:x}",
        INTERRUPT=zynq.SHARED_INTERRUPT,
        CLOCK_HZ=round(clock_mhz * 1e6),
    )
    _write_program(folder / "software", profile)


def _write_program(folder: Path, profile: Profile) -> None:
    firmware.write_driver(folder, with_hash=profile.with_hash)
    for file in (*_PROGRAM, *_HEADERS):
        (folder / file).parent.mkdir(exist_ok=True)
        shutil.copy(firmware.ROOT / file, folder / file)
    library = [str(source.relative_to(firmware.ROOT)) for source in firmware.library_sources()]
    sources = " \\\n\t".join([*_PROGRAM, *library])
    curve = curve_flag(profile.curve)
    _fill(_TEMPLATES / "Makefile", folder / "Makefile", SOURCES=sources, CURVE=curve)


def _fill(template: Path, file: Path, **values: object) -> None:
    """Replace each @NAME@."""
    file.write_text(re.sub(r"@([A-Z_]+)@", lambda name: str(values[name[1]]), template.read_text()))
