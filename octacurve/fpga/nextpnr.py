"""Place and route by nextpnr, for any family. Each run is cached by content."""

import json
import math
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from octacurve.errors import ToolError, UserError
from octacurve.tools.cache import KeyPart, cached
from octacurve.tools.toolchain import run_program

from .yosys import NETLIST_FILE, Netlist

CONFIG_FILE = "routed.config"
_LOG, _REPORT = "nextpnr.log", "report.json"
_RESOURCES = {"ICESTORM_LC": "logic cells", "ICESTORM_RAM": "block RAMs", "BSRAM": "block RAMs"}


@dataclass(frozen=True)
class Usage:
    used: int
    available: int


@dataclass(frozen=True)
class Clock:
    """The critical path runs from the cell `path_start` to the cell `path_end`.

    `rated_mhz` is what the block RAMs on this clock allow, which nextpnr does not check.
    """

    routed_mhz: float
    rated_mhz: float
    target_mhz: float
    path_start: str
    path_end: str

    @property
    def fmax_mhz(self) -> float:
        return min(self.routed_mhz, self.rated_mhz)


@dataclass(frozen=True)
class Crossing:
    """The slowest path from one clock to another. nextpnr reports it, but sets it no limit."""

    source: str
    sink: str
    delay_ns: float
    path_start: str
    path_end: str


@dataclass(frozen=True)
class Report:
    """`usage` has nextpnr's cell types, and "LUT4" for logic, carry and RAM together."""

    usage: dict[str, Usage]
    clocks: dict[str, Clock]
    crossings: list[Crossing]
    log: Path
    config: Path | None  # the input of the packer; a design routed out of context has none


class DoesNotFitError(ToolError):
    """The design needs more of some resource than the chip has."""

    def __init__(self, *shortages: str) -> None:
        super().__init__(f"the design does not fit the chip: it needs {', '.join(shortages)}")


@dataclass(frozen=True)
class Router:
    """YoWASP's build of nextpnr for one family, which Octacurve's `extra` installs."""

    architecture: str
    extra: str

    @property
    def package(self) -> str:
        return f"yowasp-nextpnr-{self.architecture}"

    def require(self) -> None:
        if not find_spec(self.package.replace("-", "_")):
            raise UserError(f"nextpnr is missing: install Octacurve with its `{self.extra}` extra")

    def route(
        self,
        netlist: Netlist,
        design: Sequence[str],
        effort: Sequence[str],
        inputs: Mapping[str, Path],
        rated_mhz: Mapping[str, float],
    ) -> Report:
        """`design` has the options that name the chip and `inputs`, and `effort` the rest, which
        may write CONFIG_FILE. Missing a target is no error here."""
        design = [*design, "--json", NETLIST_FILE, "--report", _REPORT, "--log", _LOG, "--quiet"]
        options, inputs = [*design, *effort, "--timing-allow-fail"], {**inputs}
        inputs[NETLIST_FILE] = netlist.file

        def build(folder: Path) -> None:
            for name, file in inputs.items():  # a YoWASP tool can't see every absolute path
                shutil.copy(file, folder / name)
            self._run([*design, "--pack-only"], folder)  # a placer may never give up on too much
            self._run(options, folder)
            (folder / NETLIST_FILE).unlink()

        key: list[KeyPart] = [version(self.package), *options, *inputs.values()]
        folder = cached("routed", key, build, f"Placing and routing {netlist.top}")
        report, config = json.loads((folder / _REPORT).read_text()), folder / CONFIG_FILE
        return Report(
            _usage((folder / _LOG).read_text()),
            _clocks(report, rated_mhz),
            _crossings(report),
            folder / _LOG,
            config if config.exists() else None,
        )

    def command(self, tool: str) -> list[str]:
        """Of nextpnr, or of a tool that comes with it."""
        module, function = (name.replace("-", "_") for name in (self.package, f"run_{tool}"))
        program = f"import sys, {module}; sys.exit({module}.{function}(sys.argv[1:]))"
        return [sys.executable, "-c", program]

    def _run(self, options: list[str], folder: Path) -> None:
        command = [*self.command(f"nextpnr-{self.architecture}"), *options]
        finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        log = folder / _LOG
        shortages = [
            describe(name, usage)
            for name, usage in _usage(log.read_text() if log.exists() else "").items()
            if usage.used > usage.available
        ]
        if shortages:
            raise DoesNotFitError(*shortages)
        if finished.returncode:
            raise ToolError(
                f"nextpnr failed with status {finished.returncode}:\n{finished.stderr.strip()}"
            )


def describe(resource: str, usage: Usage) -> str:
    return f"{usage.used:,} {_RESOURCES.get(resource, resource)} of {usage.available:,}"


def pack(config: Path, package: str, command: Sequence[str]) -> Path:
    """Return the bitstream of a routed design. `command` ends where the output's name goes."""
    name = "bitstream"

    def build(folder: Path) -> None:
        shutil.copy(config, folder / CONFIG_FILE)
        run_program(*command, name, cwd=folder)
        (folder / CONFIG_FILE).unlink()

    key: list[KeyPart] = [version(package), *command[1:], config]
    return cached("bitstream", key, build, "Packing the bitstream") / name


def _usage(log: str) -> dict[str, Usage]:
    lines = re.findall(r"^Info:\s+(?:Total (LUT4)s|(\w+)): +(\d+)/ *(\d+) ", log, re.MULTILINE)
    return {luts or cell: Usage(int(used), int(available)) for luts, cell, used, available in lines}


def _paths(report: Any) -> dict[tuple[str, str], Any]:
    """The slowest path for each pair of clocks. An end is "posedge clk", or "<async>" for a pin."""
    return {
        (path["from"].partition(" ")[2], path["to"].partition(" ")[2]): path["path"]
        for path in sorted(report["critical_paths"], key=lambda path: _delay_ns(path["path"]))
    }


def _delay_ns(path: Any) -> float:
    return float(sum(step["delay"] for step in path))


def _ends(path: Any) -> tuple[str, str]:
    return path[0]["to"]["cell"], path[-1]["to"]["cell"]


def _clocks(report: Any, rated_mhz: Mapping[str, float]) -> dict[str, Clock]:
    paths = _paths(report)
    return {
        name: Clock(
            clock["achieved"],
            rated_mhz.get(re.sub(r"^\$glbnet\$|\$TRELLIS_IO_IN$", "", name), math.inf),
            clock["constraint"],
            *_ends(paths[name, name]),
        )
        for name, clock in report["fmax"].items()
    }


def _crossings(report: Any) -> list[Crossing]:
    return [
        Crossing(source, sink, _delay_ns(path), *_ends(path))
        for (source, sink), path in _paths(report).items()
        if source and sink and source != sink
    ]
