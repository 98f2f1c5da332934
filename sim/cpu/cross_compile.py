"""Compile and link C for the embedded CPUs, with the pinned clang or the system's GCC."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from octacurve import spec
from octacurve.errors import UserError
from octacurve.firmware.generate.headers import write_headers
from octacurve.firmware.generate.library import (
    FIRMWARE,
    INCLUDE_DIRS,
    library_flags,
    library_sources,
)
from octacurve.tools.cache import KeyPart, cached
from octacurve.tools.toolchain import run_program, run_tool, tool
from octacurve.tools.toolsets import LLVM

APPS = FIRMWARE / "apps"
MEMORY_FUNCTIONS = FIRMWARE / "runtime" / "memory.c"
FLAT_SCRIPT = Path(__file__).with_name("flat.ld")
COMPILERS = ("clang", "gcc")


@dataclass(frozen=True)
class _Cpu:
    gcc_triplet: str
    gcc: str
    clang: str


def _cortex_m(name: str) -> _Cpu:
    flags = f"-mcpu={name} -mthumb -mfloat-abi=soft"
    # The GNU ABI calls memcpy and memset by those names.
    return _Cpu("arm-none-eabi", flags, f"--target=arm-none-eabi -meabi gnu {flags}")


def _riscv(isa: str) -> _Cpu:
    return _Cpu(
        "riscv64-unknown-elf",
        gcc=f"-march={isa} -misa-spec=2.2 -mabi=ilp32",  # the spelling that finds its libgcc
        clang=f"--target=riscv32-unknown-elf -march={isa}_zicsr -mabi=ilp32",
    )


# Each of these has a simulated board.
CPUS = {
    "vexriscv": _riscv("rv32im"),
    "cortex-m4": _cortex_m("cortex-m4"),
    "cortex-m3": _cortex_m("cortex-m3"),
}
EVERY_CPU = CPUS | {"rv32i": _riscv("rv32i"), "cortex-m0": _cortex_m("cortex-m0")}

_FLAGS = (
    *("-std=c99", "-ffreestanding", "-fomit-frame-pointer"),
    *("-ffunction-sections", "-fdata-sections"),
)
_WARNINGS = ("-Wall", "-Wextra", "-Werror")
_LINK_FLAGS = {"clang": "-fuse-ld=lld", "gcc": "-lgcc"}


@dataclass(frozen=True)
class Compilation:
    """One way to compile firmware."""

    cpu: str
    tables: str = "large"
    compiler: str = "clang"
    optimisation: str = "-Os"
    with_hash: bool = False  # the driver of a core with that option

    def __str__(self) -> str:
        return f"{self.cpu}, {self.tables} tables, {self.compiler} {self.optimisation}"

    @property
    def command(self) -> list[str]:
        """The compiler, and the flags that choose the CPU."""
        cpu = EVERY_CPU[self.cpu]
        if self.compiler == "clang":
            return [str(tool("clang")), *cpu.clang.split()]
        if program := shutil.which(f"{cpu.gcc_triplet}-gcc"):
            return [program, *cpu.gcc.split()]
        raise UserError(f"{cpu.gcc_triplet}-gcc is missing: install gcc-{cpu.gcc_triplet}")

    @property
    def compiler_version(self) -> str:
        return _version(self.command[0])


@dataclass(frozen=True)
class Program:
    elf: Path
    image: Path  # the contents of the ROM or flash


def compile_library(compilation: Compilation, *, software: bool = True) -> list[Path]:
    """Return the objects of the C library, with or without the software path."""
    sources = library_sources()
    flags = [*_WARNINGS, *library_flags(compilation.tables, with_hash=compilation.with_hash)]
    objects = compile_objects(
        compilation, "the library", sources, flags, library_includes(), [FIRMWARE / "src"]
    )
    wanted = library_sources(software=software)
    return [file for source, file in zip(sources, objects, strict=True) if source in wanted]


def compile_application(
    compilation: Compilation,
    sources: Sequence[Path],
    flags: Sequence[str] = (),
    includes: Sequence[Path] = (),
) -> list[Path]:
    """Return the objects of code that may use the library and `platform.h`."""
    headers = [header for source in sources for header in sorted(source.parent.glob("*.h"))]
    includes = [*includes, APPS, *library_includes()]
    return compile_objects(
        compilation, sources[0].name, sources, [*_WARNINGS, *flags], includes, headers
    )


def compile_objects(
    compilation: Compilation,
    title: str,
    sources: Sequence[Path],
    flags: Sequence[str],
    includes: Sequence[Path],
    also_read: Iterable[KeyPart] = (),
) -> list[Path]:
    """Return a cached object for each source."""
    command = [*compilation.command, *_FLAGS, compilation.optimisation, *flags]
    names = [f"{index}-{source.stem}.o" for index, source in enumerate(sources)]

    def compile_all(folder: Path) -> None:
        for source, name in zip(sources, names, strict=True):
            run_program(*command, *(f"-I{i}" for i in includes), "-c", source, "-o", folder / name)

    key = [compilation.compiler_version, *command, *names, *sources, *includes, *also_read]
    folder = cached("objects", key, compile_all, f"Compiling {title} for {compilation.cpu}")
    return [folder / name for name in names]


def link(
    compilation: Compilation, objects: Sequence[Path], script: Path, flags: Sequence[str] = ()
) -> Program:
    """Return a cached program of whatever its entry point needs from `objects`."""
    command = [*compilation.command, "-nostdlib", "-Wl,--gc-sections", *flags]

    def program(folder: Path) -> Program:
        return Program(folder / "firmware.elf", folder / "firmware.bin")

    def link_in(folder: Path) -> None:
        elf = program(folder).elf
        run_program(*command, "-T", script, *objects, _LINK_FLAGS[compilation.compiler], "-o", elf)
        run_tool("llvm-objcopy", "-O", "binary", elf, program(folder).image)

    key: list[KeyPart] = [Path(__file__), LLVM.identity, *command, script, *objects]
    return program(cached("firmware", key, link_in, f"Linking for {compilation.cpu}"))


@cache
def _version(compiler: str) -> str:
    return run_program(compiler, "-dumpversion").strip()


@cache
def library_includes() -> list[Path]:
    generators = [*sorted(FIRMWARE.rglob("*.py")), Path(spec.__path__[0])]
    generated = cached("headers", generators, write_headers, "Generating the C headers")
    return [*INCLUDE_DIRS, generated]
