"""A folder for Vivado. A Zynq's also has the self-test for Linux."""

import math
import tempfile
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from octacurve import constraints
from octacurve.firmware.generate.library import FIRMWARE, driver_files, library_sources
from octacurve.rtl.control.crossing import crossing_constraints
from octacurve.rtl.verilog import generate_verilog
from octacurve.soc import artix, demo, zynq
from octacurve.spec.build import Build
from octacurve.tools import released
from octacurve.tools.manifest import GeneratedFolder

from .advice import what_would_fit
from .catalogue import VivadoBoard
from .programs import core_flags, design_files, write_soc

_TEMPLATES = Path(__file__).with_name("templates")
_PROGRAM = ("apps/compare.c", "apps/self_test.c", "linux/platform.c")
_HEADERS = ("apps/curve.h", "apps/known_answers.h", "apps/platform.h", "apps/self_test.h")
_JITTER = 0.03  # of the period


def write_project(
    board: VivadoBoard, build: Build, clock_mhz: float, folder: Path, *, force: bool
) -> None:
    if board.is_zynq:
        earlier = released.zynq_files(folder)
        ours = GeneratedFolder(folder, "octacurve-zynq", force, released=earlier)
        ours.write(_zynq_files(board, build, clock_mhz))
    else:
        GeneratedFolder(folder, "octacurve-artix", force).write(
            _artix_files(board, build, clock_mhz)
        )


def _artix_files(board: VivadoBoard, build: Build, clock_mhz: float) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        write_soc(artix.ArtixSoC(build, clock_mhz), build, Path(scratch))
        files = {file.name: file.read_text("utf-8") for file in design_files(Path(scratch))}
    crossing = crossing_constraints(f"{1000 / artix.CPU_MHZ:.3f}", vivado=True)
    return files | {
        "octacurve.xdc": _fill(constraints.ROOT / board.constraints),
        "vivado.tcl": _script(board, build, demo.TOP, files, "clk100", CROSSING=crossing),
    }


def _script(
    board: VivadoBoard, build: Build, top: str, files: Iterable[str], clock: str, **values: object
) -> str:
    return _fill(
        _TEMPLATES / "vivado.tcl",
        TOP=top,
        PART=board.part,
        SOURCES=" ".join(name for name in files if name.endswith(".v")),
        CLOCK=clock,
        SMALLER=what_would_fit(build, board.default_profile),
        **{"FIRMWARE": None, "CROSSING": ()} | values,
    )


def _zynq_files(board: VivadoBoard, build: Build, clock_mhz: float) -> dict[str, str]:
    period_ns = round(1000 / clock_mhz)  # the divisor of the PLL's 1,000 MHz
    values = {
        "ADDRESS": f"{zynq.BASE_ADDRESS:x}",
        "INTERRUPT": zynq.SHARED_INTERRUPT,
        "PERIOD_NS": f"{period_ns:.3f}",
        "JITTER_NS": f"{period_ns * _JITTER:.3f}",
        "CLOCK_HZ": math.ceil(1e9 / period_ns),
        "FIRMWARE": f"octacurve-{period_ns}ns.bin",
    }
    files = {
        "octacurve.v": generate_verilog(build.but(bus="axi4-lite")),
        f"{zynq.TOP}.v": zynq.generate_top(with_hash=build.with_hash),
    }
    return files | {
        "octacurve.xdc": _fill(constraints.ROOT / board.constraints, **values),
        "vivado.tcl": _script(board, build, zynq.TOP, files, "fclk0", **values),
        "octacurve.dtso": _fill(_TEMPLATES / "octacurve.dtso", **values),
        **{f"software/{name}": text for name, text in _program_files(build).items()},
    }


def _program_files(build: Build) -> dict[str, str]:
    library = [source.relative_to(FIRMWARE).as_posix() for source in library_sources()]
    sources = " \\\n\t".join([*_PROGRAM, *library])
    return {
        **driver_files(with_hash=build.with_hash),
        **{name: (FIRMWARE / name).read_text("utf-8") for name in (*_PROGRAM, *_HEADERS)},
        "Makefile": _fill(
            _TEMPLATES / "Makefile", SOURCES=sources, CORE=" ".join(core_flags(build))
        ),
    }


def _fill(template: Path, **values: object) -> str:
    source = template.read_text("utf-8")
    jinja = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    return jinja.from_string(source).render(values)
