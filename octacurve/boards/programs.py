"""The program of a board: firmware/apps/board.c, which tests the core and then serves."""

from collections.abc import Sequence
from pathlib import Path

from octacurve.protocol.wire import curve_flag
from octacurve.sim.cpu.cross_compile import APPS
from octacurve.sim.cpu.vexriscv_firmware import IMAGE_FILE, build_firmware
from octacurve.soc.demo import CPU_OF_VARIANT, DemoSoC
from octacurve.spec.build import Build

SOURCES = tuple(APPS / name for name in ("board.c", "self_test.c", "requests.c", "frame.c"))
WITHOUT_SOFTWARE = "-DWITHOUT_SOFTWARE"  # nor the requests on slots and points


def core_flags(build: Build) -> list[str]:
    return [curve_flag(build.curve), f"-DCOMMANDS_{build.subset.name}"]


def write_soc(
    soc: DemoSoC, build: Build, folder: Path, flags: Sequence[str] = (), tables: str = "large"
) -> bytes:
    """Write the SoC's Verilog and the contents of its ROM under `folder`, and return that image."""
    soc.write_headers(folder / "include")
    flags = [f"-DTICKS_PER_MICROSECOND={soc.sys_clk_freq // 10**6}U", *core_flags(build), *flags]
    cpu = CPU_OF_VARIANT[soc.cpu.variant]
    program = build_firmware(
        SOURCES, folder / "include", flags, tables, with_hash=build.with_hash, cpu=cpu
    )
    image = (program / IMAGE_FILE).read_bytes()
    soc.fill_rom(image)
    soc.write_verilog(folder)
    return image


def design_files(folder: Path) -> list[Path]:
    return sorted([*folder.rglob("*.v"), *folder.glob("*.init")])
