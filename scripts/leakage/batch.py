"""Many cores side by side, a bit of the host's vectors each, and their toggles in every cycle."""

import ctypes
import inspect
import json
import mmap
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from octacurve.sim.core.model import core_verilog
from octacurve.spec.build import Build
from octacurve.spec.regmap import WORD_BITS
from octacurve.tools.cache import cached
from octacurve.tools.toolchain import run_tool
from octacurve.tools.toolsets import YOSYS

from ..probe.master import Master
from .gates import Layout, translate

LANES = 256
CHANNELS = ("all", "addresses")
_SOURCE = Path(__file__).with_suffix(".cpp")
_FLAGS = ("-march=native", "-fPIC", "-Wno-psabi", f"-I{_SOURCE.parent}", f"-DLANES={LANES}")
_RESET_CYCLES = 4

Array = np.ndarray[Any, Any]
Words = int | Sequence[int]  # the same for all cores, or one for each


@cache
def build_model(build: Build) -> Path:
    """Return the folder with the library, and the layout of its rows."""
    verilog = core_verilog(build)

    def compile_it(folder: Path) -> None:
        source, layout = translate(verilog, folder)
        (folder / "gates.cpp").write_text(source)
        (folder / "layout.json").write_text(json.dumps(layout))
        run_tool("g++", *_FLAGS, "-O1", "-c", "gates.cpp", cwd=folder)
        run_tool("g++", *_FLAGS, "-O3", "-shared", _SOURCE, "gates.o", "-o", "batch.so", cwd=folder)

    sources = verilog, _SOURCE, _SOURCE.with_suffix(".h"), Path(inspect.getfile(translate))
    processor = run_tool("g++", "-march=native", "-Q", "--help=target")
    key = (*sources, *_FLAGS, processor, YOSYS.identity)
    return cached("batch", key, compile_it, f"Compiling the gates of the {build.label} core")


class Batch(Master):
    """They are out of reset and idle. They must keep step, so only the first is ever read."""

    def __init__(self, build: Build) -> None:
        super().__init__(build)
        folder = build_model(build)
        self._library = ctypes.CDLL(str(folder / "batch.so"))
        rows, ones, self._words = Layout(*json.loads((folder / "layout.json").read_text()))
        pages = mmap.mmap(-1, rows * LANES // 8)  # aligned, for vectors
        self._values = np.frombuffer(pages, np.uint8).reshape(rows, -1)
        self._values[ones] = 0xFF
        self._saved, self._counts = self._values.copy(), list[Array]()
        self.poke("rst", 1)
        self.run(_RESET_CYCLES)
        self.poke("rst", 0)
        self.finish()

    def run(self, cycles: int) -> None:
        counts: Array = np.zeros((cycles, len(CHANNELS), LANES), np.int16)
        self._counts.append(counts)
        self._library.run(self._values.ctypes, cycles, counts.ctypes)

    def take_toggles(self) -> Array:
        """By cycle, channel and core, since they were last taken or the cores restored."""
        counts: Array = np.concatenate(self._counts)
        self._counts = []
        return counts

    def read_word(self, offset: int) -> int:
        return self._transfer(offset, 0, writes=False)

    def write_word(self, offset: int, word: Words) -> None:
        self._transfer(offset, word, writes=True)

    def peek(self, name: str) -> int:
        bits = self._values[self._words[name][0], 0] & 1
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def poke(self, name: str, value: Words, word: int = 0) -> None:
        """The logic follows at the next `run`."""
        rows = self._words[name][word]
        bits = np.broadcast_to(value, LANES) >> np.arange(len(rows))[:, None] & 1
        self._values[rows] = np.packbits(bits, axis=1, bitorder="little")

    def names(self) -> list[str]:
        return list(self._words)

    def save(self) -> None:
        self._saved[:] = self._values

    def restore(self) -> None:
        self._values[:], self._counts = self._saved, []

    def _transfer(self, offset: int, word: Words, *, writes: bool) -> int:
        request: dict[str, Words] = {
            "adr": offset * 8 // WORD_BITS,
            "dat": word,
            "cyc": 1,
            "stb": 1,
        }
        for port, value in (request | {"we": writes, "sel": 0xF}).items():
            self.poke(f"wb_{port}_i", value)
        while not self.peek("wb_ack_o"):
            self.run(1)
        answer = self.peek("wb_dat_o")
        self.run(1)  # the edge on which a master sees the acknowledgement
        for port in request:
            self.poke(f"wb_{port}_i", 0)
        return answer
