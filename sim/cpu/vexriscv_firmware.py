"""Compile an application and the library into an image for a VexRiscv SoC."""

import re
import shutil
import struct
from collections.abc import Sequence
from pathlib import Path

from octacurve.errors import UserError
from octacurve.firmware.generate.library import FIRMWARE
from octacurve.soc.simulated import ROM_FILE
from octacurve.tools.cache import cached, private_entries, progress
from octacurve.tools.files import stop_signals_held
from octacurve.tools.toolchain import run_program

from .cross_compile import (
    APPS,
    MEMORY_FUNCTIONS,
    Compilation,
    compile_application,
    compile_library,
    library_includes,
    link,
)

IMAGE_FILE = "firmware.bin"

_RUNTIME = FIRMWARE / "vexriscv"
_REGIONS = Path("generated", "regions.ld")
# The 4 KiB instruction cache makes -O2 and -flto no quicker than -Os, to within a few per cent.
_OPTIMISATION = "-Os"
_USER_FLAGS = (
    *(_OPTIMISATION, "-ffreestanding", "-ffunction-sections", "-fdata-sections", "-Wall"),
    "-fno-crash-diagnostics",  # which would leave the source in the system's temporary folder
)


def build_firmware(
    sources: Sequence[Path],
    soc_include_dir: Path,
    flags: Sequence[str] = (),
    tables: str = "large",
    *,
    with_hash: bool = False,
    cpu: str = "vexriscv",
) -> Path:
    """Return a cached folder with one program as `firmware.elf`, `IMAGE_FILE` and `ROM_FILE`."""
    compilation = Compilation(cpu, tables, optimisation=_OPTIMISATION, with_hash=with_hash)
    application = compile_application(compilation, sources, flags, [soc_include_dir])
    return link_for_soc(compilation, [*compile_library(compilation), *application], soc_include_dir)


def build_user_program(
    sources: Sequence[Path],
    flags: Sequence[str],
    soc_include_dir: Path,
    load_address: int | None = None,
    *,
    with_hash: bool = False,
) -> bytes:
    """Return the image of a user's files, linked for the ROM, or for `load_address` in RAM.

    They may hold a key, so nothing of them stays on the disk.
    """
    compilation = Compilation("vexriscv", optimisation=_OPTIMISATION, with_hash=with_hash)
    regions_dir = None if load_address is None else _split_ram(soc_include_dir, load_address)
    includes = [f"-I{each}" for each in (*library_includes(), APPS, soc_include_dir)]
    command = [*compilation.command, *_USER_FLAGS, *flags, *includes]
    library = compile_library(compilation)
    _compile_runtime(compilation, soc_include_dir)  # now, so that the cache keeps it
    with stop_signals_held(), private_entries() as folder:
        objects = [folder / f"{index}-{file.stem}.o" for index, file in enumerate(sources)]
        for source, target in zip(sources, objects, strict=True):
            if warnings := run_program(*command, "-c", source, "-o", target):
                progress(warnings.rstrip())
        linked = link_for_soc(compilation, [*library, *objects], soc_include_dir, regions_dir)
        return (linked / IMAGE_FILE).read_bytes()


def link_for_soc(
    compilation: Compilation,
    objects: Sequence[Path],
    soc_include_dir: Path,
    regions_dir: Path | None = None,
) -> Path:
    """Add the start-up code and the platform to an application's objects; return that folder."""
    runtime = _compile_runtime(compilation, soc_include_dir)
    search = f"-L{regions_dir or soc_include_dir}"
    program = link(compilation, [*runtime, *objects], _RUNTIME / "link.ld", [search])

    def write_rom(folder: Path) -> None:
        shutil.copy(program.elf, folder)
        shutil.copy(program.image, folder / IMAGE_FILE)
        (folder / ROM_FILE).write_text(rom_text(program.image.read_bytes()))

    return cached("vexriscv-rom", [Path(__file__), program.elf], write_rom, "Filling the ROM")


def rom_text(image: bytes) -> str:
    """Return the contents of `ROM_FILE`."""
    words = struct.iter_unpack("<I", image + bytes(-len(image) % 4))
    return "".join(f"{word:08x}\n" for (word,) in words)


def _compile_runtime(compilation: Compilation, soc_include_dir: Path) -> list[Path]:
    sources = [*sorted(_RUNTIME.glob("*.[cS]")), MEMORY_FUNCTIONS]
    return compile_application(compilation, sources, includes=[soc_include_dir])


def _split_ram(soc_include_dir: Path, address: int) -> Path:
    """Return a folder of regions in which the RAM from `address` up takes the place of the ROM."""
    ram = re.search(
        r"sram : ORIGIN = (\w+), LENGTH = (\w+)", (soc_include_dir / _REGIONS).read_text()
    )
    assert ram
    start = int(ram[1], 16)
    end = start + int(ram[2], 16)
    if not start < address < end or address % 4:
        raise UserError(
            f"the load address must be a multiple of 4, above {start:#x} and below {end:#x}"
        )
    regions = (
        "MEMORY {\n"
        f"    rom : ORIGIN = {address:#x}, LENGTH = {end - address:#x}\n"
        f"    sram : ORIGIN = {start:#x}, LENGTH = {address - start:#x}\n"
        "}\n"
    )

    def write(folder: Path) -> None:
        (folder / _REGIONS).parent.mkdir()
        (folder / _REGIONS).write_text(regions)

    return cached("vexriscv-regions", [regions], write, "Laying out the RAM")
