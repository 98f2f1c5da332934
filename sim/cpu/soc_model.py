"""Build a simulated SoC once, and run any firmware on it."""

import re
import subprocess
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from octacurve import soc
from octacurve.errors import ToolError
from octacurve.rtl.verilog import generator_key
from octacurve.soc.demo import TOP
from octacurve.soc.simulated import SimulatedSoC
from octacurve.spec.build import Build
from octacurve.tools.cache import KeyPart, cached
from octacurve.tools.verilator import verilate

_HARNESS = Path(__file__).with_name("soc_harness.cpp")
_GENERATORS = ("litex", "migen", "pythondata-cpu-vexriscv")
# Only this is quoted from an unfinished reply, since the rest might be a secret.
_CRASH_REPORT = rb"exception 0x[0-9a-f]{8} at 0x[0-9a-f]{8}"
_VERILATOR_FLAGS = (
    *("-Wno-COMBDLY", "-Wno-INITIALDLY"),  # LiteX writes <= in every process
    *("--timescale", "1ns/1ps"),  # and states a time scale, which the other sources don't
)


@dataclass(frozen=True)
class SocModel:
    program: Path
    include_dir: Path  # holds generated/csr.h, soc.h and regions.ld


def build_soc(make: Callable[[], SimulatedSoC], key: Iterable[KeyPart]) -> SocModel:
    """Return the cached model of the SoC that `make` creates. `key` tells it from other SoCs."""

    def generate(folder: Path) -> None:
        design = make()
        design.write_verilog(folder)
        design.write_headers(folder / "include")

    key = [
        *key,
        Path(__file__),
        Path(soc.__path__[0]),
        *generator_key(),
        *map(version, _GENERATORS),
    ]
    design = cached("soc-design", key, generate, "Generating the SoC with LiteX and Amaranth")
    sources = [*sorted(design.rglob("*.v")), _HARNESS]
    return SocModel(verilate("soc", TOP, sources, _VERILATOR_FLAGS), design / "include")


def build_demo_soc(build: Build, cpu_variant: str = "full") -> SocModel:
    key = [repr(build), cpu_variant]
    return build_soc(lambda: SimulatedSoC(build, cpu_variant=cpu_variant), key)


class SocSimulation:
    """A running SoC, seen through its UART.

    It stops, and `exchange` fails, if the firmware halts or stays silent for `watchdog_cycles`.
    """

    def __init__(self, model: SocModel, firmware: Path, watchdog_cycles: int) -> None:
        self._process = subprocess.Popen(
            [model.program, str(watchdog_cycles)],
            cwd=firmware,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def exchange(self, request: bytes, reply_bytes: int) -> bytes:
        """Send `request`, which the firmware must read before it replies, and return the reply."""
        process = self._process
        assert process.stdin
        assert process.stdout
        assert process.stderr
        with suppress(BrokenPipeError):  # what it printed as it stopped says more
            process.stdin.write(request)
            process.stdin.flush()
        reply: bytes = process.stdout.read(reply_bytes)
        if len(reply) == reply_bytes:
            return reply

        cause = process.stderr.read().decode(errors="replace").strip()
        cause = cause or f"the simulation ended with status {process.wait()}"
        if crash := re.search(_CRASH_REPORT, reply):
            cause = f"the firmware crashed with {crash[0].decode()}"
        raise ToolError(cause)

    def close(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()
