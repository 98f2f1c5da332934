"""Run clang-tidy, with the compiler's warnings as errors, on firmware/ and examples/."""

import logging
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import litex

from octacurve.firmware.generate.headers import write_headers
from octacurve.firmware.generate.library import FIRMWARE, INCLUDE_DIRS
from octacurve.sim.cpu.cross_compile import APPS, CPUS
from octacurve.soc.simulated import SimulatedSoC
from octacurve.spec.build import PLAIN_BUILDS
from octacurve.tools.toolchain import run_tool

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
ADAPTORS = FIRMWARE / "adaptors"
LITEX = Path(litex.__path__[0], "soc")
RUST_STRUCTS = ("device", "job", "key", "hedge")
WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror")


def flags_for(source: Path) -> list[str]:
    """The compiler's flags for the machine and the C library that `source` runs on."""
    hosted = [f"--sysroot={host_sysroot()}", "-std=c99"]
    if source.is_relative_to(EXAMPLES / "litex"):
        # The host's headers stand in for picolibc's, which only a LiteX build configures.
        folders = ("software/include", "software", "cores/cpu/vexriscv")
        if source.stem == "stream":  # only its own SoC declares the DMA cores' registers
            hosted.append("-Wno-implicit-function-declaration")
        return [*hosted, "-std=gnu99", *(f"-isystem{LITEX / folder}" for folder in folders)]
    if source.parent.name == "rust":  # build.rs gives the real sizes
        return [*hosted, *(f"-DWORDS_{name}=999" for name in RUST_STRUCTS)]
    if source.parent.name in ("crypto-library", "simulator"):
        return hosted
    if source.parent.name == "linux" or source.stem == "kernel_portable":
        return [*hosted, "-ffreestanding"]
    cpu = CPUS["cortex-m3" if source.parent.name == "cortex_m" else "vexriscv"]
    return [*cpu.clang.split(), "-std=c99", "-ffreestanding"]


@cache
def host_sysroot() -> str:
    return run_tool("gcc", "-print-sysroot").strip()


def sources() -> list[Path]:
    """Leave out the copies of the library that an example's build makes."""
    examples = (f for f in EXAMPLES.rglob("*.c") if "build" not in f.relative_to(EXAMPLES).parts)
    return sorted([*FIRMWARE.rglob("*.c"), *examples])


def needs_a_stack(source: Path) -> bool:
    """`make test-stacks` has their headers, and lints these."""
    return source.parent.name in ("wolfssl", "psa", "identity")


def main() -> None:
    clang_tidy = Path(sys.executable).with_name("clang-tidy")
    if not clang_tidy.exists():
        sys.exit("clang-tidy is missing: run `make lint`, which installs it")
    files = [source for source in sources() if not needs_a_stack(source)]
    with tempfile.TemporaryDirectory() as folder:
        generated = Path(folder)
        write_headers(generated)
        logging.disable(logging.INFO)  # LiteX narrates every step
        soc = SimulatedSoC(PLAIN_BUILDS["compact"])
        soc.write_verilog(generated)  # which also fixes its addresses
        soc.write_headers(generated)
        includes = [f"-I{each}" for each in (*INCLUDE_DIRS, APPS, ADAPTORS)]

        def has_faults(source: Path) -> bool:
            flags = [*WARNINGS, *flags_for(source), *includes, "-isystem", folder]
            command = [str(clang_tidy), "--quiet", str(source), "--", *flags]
            return subprocess.run(command, check=False).returncode != 0

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            if sum(pool.map(has_faults, files)):  # not `any`, which would hide the later ones
                sys.exit("clang-tidy found faults")
    print(f"{len(files)} C files: no warnings")


if __name__ == "__main__":
    main()
