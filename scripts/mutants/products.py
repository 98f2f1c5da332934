"""What a source file becomes in each build: the Verilog, or the object code."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from octacurve.firmware.generate.library import INCLUDE_DIRS, library_flags, library_sources
from octacurve.sim.cpu.cross_compile import CPUS
from octacurve.spec.build import PLAIN_BUILDS
from octacurve.tools.toolchain import tool

from .quick_builds import compile_c, generated_headers

_C_FLAGS = ("-std=c99", "-ffreestanding", "-Os", "-Wall", "-Wextra", "-Wconversion", "-Werror")


def digests(path: str) -> Iterator[str]:
    """One for each build, made only when asked for. The likeliest to differ comes first."""
    products = _verilog(Path(path)) if path.endswith(".py") else _objects(Path(path))
    return (hashlib.sha256(product).hexdigest() for product in products)


def _verilog(source: Path) -> Iterator[bytes]:
    # Imported here because Amaranth is slow to load, and the C mutants do without it.
    from octacurve.rtl.verilog import generate_verilog  # noqa: PLC0415
    from octacurve.sim.core.model import core_verilog  # noqa: PLC0415

    compact = PLAIN_BUILDS["compact"]
    if bus := {"apb": "apb", "axi4lite": "axi4-lite", "native": "native"}.get(source.stem):
        yield generate_verilog(compact.but(bus=bus)).encode()
        return
    for build in (compact, PLAIN_BUILDS["fast"]):
        yield core_verilog(build).read_bytes()
    yield core_verilog(PLAIN_BUILDS["fast"].but(with_hash=True)).read_bytes()
    yield core_verilog(PLAIN_BUILDS["turbo"]).read_bytes()
    if source.stem in ("core", "component", "verilog", "crossing", "synchroniser"):
        yield generate_verilog(compact.but(bus="axi4-lite", core_clock=True)).encode()


def _objects(source: Path) -> Iterator[bytes]:
    includes = (*INCLUDE_DIRS, generated_headers())
    flags = [*_C_FLAGS, *(f"-I{folder}" for folder in includes)]
    sources = [source] if source.suffix == ".c" else library_sources()
    machines = [[], library_flags("small"), *(cpu.clang.split() for cpu in CPUS.values())]
    for machine in machines:
        for each in sources:
            yield compile_c(tool("clang"), [*machine, *flags], each).read_bytes()
