"""Builds injector.cpp with the C library, and says what became of each flip."""

import subprocess
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from octacurve.errors import ToolError
from octacurve.firmware.generate.headers import write_headers
from octacurve.firmware.generate.library import INCLUDE_DIRS, driver_files, library_sources
from octacurve.rtl.commands.compiler import compile_commands
from octacurve.spec.build import Build
from octacurve.tools.cache import KeyPart, cached
from octacurve.tools.toolchain import run_tool

from ..probe.model import FAULT, FAULT_WITH_HASH, HEADER, HOLDING, build_model
from ..probe.netlist import Kind
from .calls import Call
from .outcomes import Effect

_SOURCE = Path(__file__).with_suffix(".cpp")
_CYCLES_PER_POLL = 200  # fewer than it takes, which leaves the longest command a margin


class Status(IntEnum):
    """Those of `octa_status` that are more than a report of a failure."""

    OK = 0
    BAD_SIGNATURE = -1
    BAD_POINT = -2
    ZERO_RESULT = -3
    TIMEOUT = -8


class Flip(NamedTuple):
    fraction: float  # of the call's cycles
    signal: int
    bit: int


class Aftermath(NamedTuple):
    effect: Effect
    output_left: bool = False  # by a call that failed
    next_call_failed: bool = False


def inject(
    build: Build,
    call: Call,
    flips: Sequence[Flip],
    *,
    protect: bool,
    stop_early: bool = True,
    keeps: bool = False,
) -> list[Aftermath]:
    """Make the call once for each of `flips`, which must be sorted.

    With the hash option the key is in a slot, and the cycles in which a script works count more.
    If it `keeps` the answers, the cache has them for the next time.
    """
    signals = build_model(build).signals
    names = [signal.name for signal in signals]
    focus = names.index(HOLDING) if build.with_hash else -1
    watched = focus, names.index(FAULT_WITH_HASH if build.with_hash else FAULT)
    longest = max(map(compile_commands(build).cycles, build.commands))
    options = build.curve.code, int(protect), longest // _CYCLES_PER_POLL, int(stop_early)
    command = [str(build_injector(build)), call.function, *map(str, options + watched)]
    command += map(bytes.hex, call.inputs)
    text = "".join(
        f"{fraction} {signal} {bit} {signals[signal].kind is Kind.ROM:d}\n"
        for fraction, signal, bit in flips
    )

    def run() -> str:
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        if done.returncode or len(done.stdout.splitlines()) != 1 + len(flips):
            raise ToolError(f"the injector failed on {call.function}: {done.stderr.strip()}")
        return done.stdout

    def kept() -> str:
        doing = f"Flipping {len(flips)} bits in {call.function} on {build.label}"
        folder = cached("flips", [*command, text], lambda to: (to / "log").write_text(run()), doing)
        return (folder / "log").read_text()

    lines = (kept if keeps else run)().splitlines()
    right = (Status.BAD_SIGNATURE, b"") if call.output is None else (Status.OK, call.output)
    if _parse(lines[0])[:2] != right:
        raise ToolError(f"{call.function} is wrong without a fault: {lines[0]}")
    return [judge(line, right) for line in lines[1:]]


def judge(line: str, right: tuple[int, bytes]) -> Aftermath:
    if line == "hang":
        return Aftermath(Effect.UNREPORTED_HANG)
    status, output, next_is_right = _parse(line)
    if (status, output) == right:
        effect = Effect.NONE
    elif status == Status.OK:
        effect = Effect.WRONG_RESULT
    elif status == Status.TIMEOUT:
        effect = Effect.TIME_OUT
    else:
        effect = Effect.WRONG_REFUSAL if status in set(Status) else Effect.DETECTED
    return Aftermath(effect, status != Status.OK and any(output), not next_is_right)


def _parse(line: str) -> tuple[int, bytes, int]:
    status, output, last = line.split()
    return int(status), bytes.fromhex(output.removeprefix("x")), int(last)


@cache
def build_injector(build: Build) -> Path:
    model, sources = build_model(build).library, library_sources()

    def compile_in(folder: Path) -> None:
        write_headers(folder)
        flags = ["-O2", *(f"-I{each}" for each in (*INCLUDE_DIRS, HEADER.parent, folder))]
        library = folder / "library.o"  # one object, since sources in two folders may share a name
        run_tool("gcc", "-std=c99", "-r", *flags, *sources, "-o", library)
        run_tool("g++", "-std=c++17", *flags, _SOURCE, library, model, "-o", folder / "injector")

    key: list[KeyPart] = [Path(__file__), _SOURCE, HEADER, str(model)]
    key += driver_files().values()
    return cached("injector", key, compile_in, "Compiling the fault injector") / "injector"
