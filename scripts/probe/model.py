"""The generated Verilog under Verilator, with each flip-flop and memory word in reach."""

import ctypes
import json
import re
from ctypes import c_uint32, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import NamedTuple

from octacurve.sim.core.model import TOP, core_verilog
from octacurve.spec import regmap
from octacurve.spec.build import Build
from octacurve.spec.regmap import WORD_BITS, Code, Register
from octacurve.tools.cache import cached
from octacurve.tools.toolchain import run_tool
from octacurve.tools.verilator import verilate

from .netlist import Signal, signals

HEADER = Path(__file__).with_name("probe.h")
SEQUENCER = "core.worker.engine.sequencer"
MAILBOX = "core.worker.mailbox_ram"
SIGNER = "core.signer"
HOLDING = f"{SIGNER}.worker__holding"
_WORD_BYTES = WORD_BITS // 8
_POLL_CYCLES = 64
_MOST_POLLS = 50_000
_FLAGS = (
    "-fno-inline",  # which would leave a register that is also a port as a mere copy
    "-Wno-SYMRSVDWORD",  # a RAM is called `public`
    *("-CFLAGS", "-fPIC -fvisibility=hidden -ftls-model=local-dynamic -march=native"),
    *("-LDFLAGS", "-shared -static-libstdc++ -Wl,--exclude-libs,ALL"),
)
_PROTOTYPES = {
    "run": (None, c_uint64),
    "read": (c_uint32, c_uint32),
    "write": (None, c_uint32, c_uint32),
    "peek": (c_uint64, c_uint32, c_uint32),
    "poke": (None, c_uint32, c_uint32, c_uint64),
    "flip": (None, c_uint32, c_uint32),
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


class Probe:
    """A core that is out of reset and idle. A new one ends the last of the same build."""

    def __init__(self, build: Build) -> None:
        library, self.signals = build_model(build)
        self._build = build
        self._index = {signal.name: index for index, signal in enumerate(self.signals)}
        self._model = ctypes.CDLL(str(library))
        for name, (result, *arguments) in _PROTOTYPES.items():
            function = getattr(self._model, f"probe_{name}")
            function.restype, function.argtypes = result, arguments
        self._model.probe_power_up()
        self.finish()

    def start(self, command: Code, operands: dict[Register, int]) -> None:
        for register, value in operands.items():
            for index, word in enumerate(self._words(value)):
                self._model.probe_write(register.offset + index * _WORD_BYTES, word)
        self._model.probe_write(regmap.COMMAND.offset, command)

    def read_word(self, offset: int) -> int:
        return int(self._model.probe_read(offset))

    def write_word(self, offset: int, word: int) -> None:
        self._model.probe_write(offset, word)

    def run(self, cycles: int) -> None:
        self._model.probe_run(cycles)

    def status(self, field: str) -> int:
        return regmap.STATUS.field(field).extract(self._model.probe_read(regmap.STATUS.offset))

    def wait_while_busy(self) -> None:
        for _ in range(_MOST_POLLS):
            if not self.status("busy"):
                return
            self.run(_POLL_CYCLES)
        raise TimeoutError("The core stays busy.")

    def finish(self) -> tuple[Code, int]:
        """Wait until the core is idle, and return the outcome and the result."""
        self.wait_while_busy()
        result = sum(
            self._model.probe_read(regmap.RESULT.offset + index * _WORD_BYTES) << index * WORD_BITS
            for index in range(self._build.operand_words)
        )
        return {each.value: each for each in self._build.outcomes}[self.status("outcome")], result

    def find(self, ending: str) -> str:
        """Return the signer's signal of that name, whatever numbers Amaranth has added to it."""
        wanted = f"{SIGNER}.{ending}"
        (name,) = (name for name in self._index if re.sub(r"\$\d+", "", name) == wanted)
        return name

    def peek(self, name: str, word: int = 0) -> int:
        return int(self._model.probe_peek(self._index[name], word))

    def poke(self, name: str, value: int, word: int = 0) -> None:
        self._model.probe_poke(self._index[name], word, value)

    def flip(self, name: str, bit: int) -> None:
        self._model.probe_flip(self._index[name], bit)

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

    def _words(self, value: int) -> list[int]:
        shifts = range(0, self._build.operand_words * WORD_BITS, WORD_BITS)
        return [(value >> shift) % (1 << WORD_BITS) for shift in shifts]
