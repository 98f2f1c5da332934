"""The generated Verilog under Verilator, seen through its registers."""

import struct
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from octacurve.errors import ToolError
from octacurve.rtl.verilog import generate_verilog, generator_key
from octacurve.spec import regmap
from octacurve.spec.build import Build
from octacurve.spec.regmap import Code, Register
from octacurve.tools import forks
from octacurve.tools.cache import cached
from octacurve.tools.verilator import verilate

from .hash_registers import HashRegisters

TOP = "octacurve"
HARNESS = Path(__file__).with_name("harness.cpp")
_COMMAND_CYCLE_LIMIT = 20_000_000
_TRACE_FLAGS = ("--trace", "--timescale", "1ns/1ns")
# With the multiplier's inside and the nets that Yosys names, one command would write 700 MB.
_UNTRACED = """`verilator_config
tracing_off -scope "*.multiplier.*"
tracing_off -scope "*$*"
"""
_WORD_BYTES = regmap.WORD_BITS // 8


def core_verilog(build: Build) -> Path:
    """Return the cached Verilog of the core."""
    file = f"{TOP}.v"
    folder = cached(
        f"core-{build.label}-verilog",
        [*generator_key(), repr(build)],
        lambda folder: (folder / file).write_text(generate_verilog(build, TOP)),
        f"Generating the {build.label} core",
    )
    return folder / file


def _trace_rules() -> Path:
    def write(folder: Path) -> None:
        (folder / "trace.vlt").write_text(_UNTRACED)

    return cached("trace-rules", [_UNTRACED], write, "Choosing the signals to trace") / "trace.vlt"


def core_program(build: Build, *, traces: bool = False) -> Path:
    """Return the cached harness around the core."""
    name, sources = f"core-{build.label}", [core_verilog(build), HARNESS]
    if traces:
        return verilate(f"traced-{name}", TOP, [_trace_rules(), *sources], _TRACE_FLAGS)
    return verilate(name, TOP, sources)


class Completion(NamedTuple):
    outcome: Code
    result: bytes
    cycles: int


class CoreModel:
    """One running simulation of the core, out of reset and idle."""

    _is_tracing = False

    def __init__(self, build: Build, waveform: IO[bytes] | None = None) -> None:
        """Tracing slows a model down even while it is off, so a `waveform` gets a model apart."""
        self._build = build
        self._is_tracing = bool(waveform)
        program = core_program(build, traces=self._is_tracing)
        descriptors = [waveform.fileno()] if waveform else []
        self._process = subprocess.Popen(
            [program, *(f"/dev/fd/{descriptor}" for descriptor in descriptors)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=descriptors,
            text=True,
        )
        forks.in_each_child(self._leave_to_parent)
        self.wait_while_busy()
        self._write(regmap.EV_ENABLE, regmap.EV_ENABLE.field("done").mask)

    def execute(
        self, command: Code, operands: dict[Register, bytes], *messages: bytes
    ) -> Completion:
        """A short operand is padded with zeros. The result is the whole register.

        `messages` are for the hash option's commands, and are written as fast as the bus allows.
        """
        words = struct.Struct(f"<{self._build.operand_words}I")
        for register, string in operands.items():
            self._write(register, *words.unpack(string.ljust(words.size, b"\0")))
        self._write(regmap.COMMAND, command)
        cycles = self._send(messages) if messages else 0
        cycles += self._ask(f"wait {_COMMAND_CYCLE_LIMIT}")
        self._write(regmap.EV_PENDING, regmap.EV_PENDING.field("done").mask)
        code = regmap.STATUS.field("outcome").extract(self._read(regmap.STATUS)[0])
        (outcome,) = (each for each in self._build.outcomes if each == code)
        result = words.pack(*self._read(self._build.sized(regmap.RESULT)))
        return Completion(outcome, result, cycles)

    def reset(self) -> None:
        self._tell("reset")

    def interrupts(self) -> bool:
        return bool(self._ask("irq"))

    def read_word(self, offset: int) -> int:
        return self._ask(f"read {offset // _WORD_BYTES}")

    def write_word(self, offset: int, word: int) -> None:
        self._tell(f"write {offset // _WORD_BYTES} {word}")

    def wait_while_busy(self) -> int:
        """Poll, and return the cycles since the last write."""
        return self._ask(f"poll {regmap.STATUS.address} {regmap.STATUS.field('busy').mask}")

    def wait_for_software(self) -> int:
        """Poll until the core is idle or wants more of a message, and return the cycles taken."""
        if not self._build.with_hash:
            return self.wait_while_busy()
        busy = f"{regmap.STATUS.address} {regmap.STATUS.field('busy').mask}"
        return self._ask(
            f"serve {busy} {regmap.MESSAGE_ROOM.address} {regmap.MESSAGE_QUEUE_WRITES}"
        )

    def close(self) -> None:
        if not self._is_tracing:
            self._process.kill()
        self._process.communicate()  # at the end of its input, the harness completes the waveform
        if self._is_tracing and self._process.returncode:
            raise ToolError("the simulation could not complete its waveform: is the disk full?")

    def _leave_to_parent(self) -> None:
        """While a child held its input open, the harness would never complete a waveform."""
        for pipe in (self._process.stdin, self._process.stdout, self._process.stderr):
            assert pipe
            forks.drop(pipe)
        self._process.poll()  # which finds that it is no child of ours

    def _send(self, messages: Iterable[bytes]) -> int:
        """Return the cycles that it took."""
        began = self._ask("clock")
        HashRegisters(self).send(*messages)
        return self._ask("clock") - began

    def _write(self, register: Register, *words: int) -> None:
        for address, word in enumerate(words, register.address):
            self._tell(f"write {address} {word:d}")

    def _read(self, register: Register) -> list[int]:
        return [self._ask(f"read {register.address + index}") for index in range(register.words)]

    def _tell(self, order: str) -> None:
        with suppress(BrokenPipeError):  # the next reply is then missing, and `_ask` says why
            print(order, file=self._process.stdin, flush=True)

    def _ask(self, order: str) -> int:
        self._tell(order)
        assert self._process.stdout is not None
        assert self._process.stderr is not None
        reply: str = self._process.stdout.readline().strip()
        if reply.isdecimal():
            return int(reply)
        # Verilator prints its own errors on standard output.
        reason = reply or self._process.stderr.read().strip() or f"status {self._process.wait()}"
        raise ToolError(f"the simulation of the core ended early: {reason}")
