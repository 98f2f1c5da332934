"""The generated Verilog under Verilator, with each flip-flop and memory word in reach."""

import ctypes
import json
from ctypes import c_uint32, c_uint64, c_void_p
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from octacurve.sim.core.model import TOP, core_verilog
from octacurve.spec.build import Build
from octacurve.tools.cache import cached
from octacurve.tools.toolchain import run_tool
from octacurve.tools.verilator import verilate

from .master import SIGNER, Master
from .netlist import Signal, signals

HEADER = Path(__file__).with_name("probe.h")
SEQUENCER = "core.worker.engine.sequencer"
MAILBOX = "core.worker.mailbox_ram"
FAULT = "core.worker.life.fault"
FAULT_WITH_HASH = "core.worker.life.signer__fault"  # the same flip-flop, named after its port
HOLDING = f"{SIGNER}.worker__holding"
_FLAGS = (
    "-fno-inline",  # which would leave a register that is also a port as a mere copy
    "-Wno-SYMRSVDWORD",  # a RAM is called `public`
    *("-CFLAGS", "-fPIC -fvisibility=hidden -ftls-model=local-dynamic -march=native"),
    *("-LDFLAGS", "-shared -static-libstdc++ -Wl,--exclude-libs,ALL"),
)
_Hook = ctypes.CFUNCTYPE(None)
_PROTOTYPES = {
    "run": (None, c_uint64),
    "read": (c_uint32, c_uint32),
    "write": (None, c_uint32, c_uint32),
    "peek": (c_uint64, c_uint32, c_uint32),
    "poke": (None, c_uint32, c_uint32, c_uint64),
    "flip": (None, c_uint32, c_uint32),
    "after_each_edge": (None, _Hook),
    "digest": (c_uint64,),
    "record": (None, c_void_p, c_void_p),
    "stop_recording": (c_uint64,),
}


class Model(NamedTuple):
    library: Path  # with the functions of probe.h
    signals: list[Signal]


@cache
def build_model(build: Build) -> Model:
    verilog = core_verilog(build)
    listed = signals(verilog)
    rules = "\n".join(["`verilator_config", *map(_rule, listed), ""])
    rows = "\n".join(map(_row, listed))

    def write(folder: Path) -> None:
        (folder / "signals.vlt").write_text(rules)
        (folder / "signals.inc").write_text(rows)

    folder = cached("probe-signals", [rules, rows], write, "Choosing the signals to probe")
    sources = [folder / "signals.vlt", verilog, HEADER.with_suffix(".cpp")]
    flags = [*_FLAGS, "-CFLAGS", f"-I{folder}"]
    processor = run_tool("g++", "-march=native", "-Q", "--help=target")
    library = verilate(f"probed-{build.label}", TOP, sources, flags, [HEADER, processor])
    return Model(library, listed)


def _module(signal: Signal) -> str:
    """Amaranth names each module after the path to its one instance."""
    return ".".join([TOP, *signal.path[:-1]])


def _rule(signal: Signal) -> str:
    return f'public_flat_rd -module "{_module(signal)}" -var "{signal.path[-1]}"'


def _row(signal: Signal) -> str:
    name = signal.path[-1]
    names = f"TOP.{_module(signal)}", name if name.isidentifier() else f"\\{name} "
    numbers = signal.kind.is_state, signal.width, signal.words, signal.address_bits
    return f"{{{', '.join(map(json.dumps, [*names, *numbers]))}}},"


class Probe(Master):
    """A core that is out of reset and idle. A new one ends the last of the same build."""

    def __init__(self, build: Build) -> None:
        super().__init__(build)
        library, self.signals = build_model(build)
        self._index = {signal.name: index for index, signal in enumerate(self.signals)}
        self._model = ctypes.CDLL(str(library))
        for name, (result, *arguments) in _PROTOTYPES.items():
            function = getattr(self._model, f"probe_{name}")
            function.restype, function.argtypes = result, arguments
        self._model.probe_power_up()
        self.finish()

    def read_word(self, offset: int) -> int:
        return int(self._model.probe_read(offset))

    def write_word(self, offset: int, word: int) -> None:
        self._model.probe_write(offset, word)

    def run(self, cycles: int) -> None:
        self._model.probe_run(cycles)

    def names(self) -> list[str]:
        return list(self._index)

    def peek(self, name: str, word: int = 0) -> int:
        return int(self._model.probe_peek(self._index[name], word))

    def poke(self, name: str, value: int, word: int = 0) -> None:
        self._model.probe_poke(self._index[name], word, value)

    def flip(self, name: str, bit: int) -> None:
        self._model.probe_flip(self._index[name], bit)

    def flip_in_write(self, name: str, bit: int, edge: int, offset: int, word: int) -> None:
        """The write's first edge is 0, and those after it has ended count too."""
        edges = count()
        hook = _Hook(lambda: self.flip(name, bit) if next(edges) == edge else None)
        self._model.probe_after_each_edge(hook)
        self.write_word(offset, word)
        self.run(edge)
        self._model.probe_after_each_edge(_Hook())

    def save(self) -> None:
        self._model.probe_save()

    def restore(self) -> None:
        self._model.probe_restore()

    def digest(self) -> int:
        return int(self._model.probe_digest())

    def record(self, all_at: int, addresses_at: int) -> None:
        """From now on, fill the two arrays of 16-bit counts that stand at those addresses."""
        self._model.probe_record(all_at, addresses_at)

    def stop_recording(self) -> int:
        """Return the number of cycles."""
        return int(self._model.probe_stop_recording())
