"""Firmware on an emulated Cortex-M3 or Cortex-M4, beside the core's RTL."""

import struct
from collections import deque
from collections.abc import Sequence
from pathlib import Path

import unicorn
from unicorn import arm_const

from octacurve.errors import ToolError
from octacurve.firmware.generate.library import FIRMWARE
from octacurve.protocol.requests import Answer, Request
from octacurve.spec.build import Build

from ..core.model import CoreModel
from .cross_compile import (
    MEMORY_FUNCTIONS,
    Compilation,
    Program,
    compile_application,
    compile_library,
    link,
)
from .emulator import Emulator
from .server import SERVER_SOURCES, ServerTarget, patience

_RUNTIME = FIRMWARE / "cortex_m"

# As in firmware/cortex_m/
_UART, _UART_DATA, _UART_STATE, _UART_RX_FULL = 0x4000_4000, 0x0, 0x4, 0b10
_DWT, _DWT_CYCCNT = 0xE000_1000, 0x4
_SYSTEM_CONTROL = 0xE000_E000
_BREAKPOINT = 7  # Unicorn's number for that exception

# Over twice the longest 25519 request: a signature of the longest message, in software.
_WATCHDOG_INSTRUCTIONS = 60_000_000


def link_for_board(
    compilation: Compilation, objects: Sequence[Path], flags: Sequence[str] = (), **sizes: int
) -> Program:
    """Add the start-up code and the platform to an application's objects.

    `flags` choose the board in board.h, and `sizes` are those of link.ld.
    """
    sources = [*sorted(_RUNTIME.glob("*.c")), MEMORY_FUNCTIONS]
    runtime = compile_application(compilation, sources, flags)
    symbols = [f"-Wl,--defsym={name}={size}" for name, size in sizes.items()]
    return link(compilation, [*runtime, *objects], _RUNTIME / "link.ld", symbols)


class CortexMBoard:
    """A `Machine` with the CPU, a UART, and the core if there is a `profile`.

    Where a chip's DWT counts cycles, this one counts instructions. There is no NVIC.
    """

    def __init__(
        self,
        cpu: str,
        program: Program,
        build: Build | None,
        watchdog_instructions: int = _WATCHDOG_INSTRUCTIONS,
    ) -> None:
        self._core = CoreModel(build) if build else None
        self._emulator = emulator = Emulator(cpu, program, self._core)
        self._watchdog_instructions = watchdog_instructions
        self._input: deque[int] = deque()
        self._output = bytearray()
        self._reply_bytes = 0
        self._core_cycles_at_ticks = 0
        self.timed_core_cycles = 0  # between the firmware's last two readings of its ticks

        emulator.map_registers(_UART, self._read_uart, self._write_uart)
        emulator.map_registers(_DWT, self._read_dwt, lambda _offset, _word: None)
        emulator.map_registers(_SYSTEM_CONTROL, lambda _offset: 0, lambda _offset, _word: None)
        emulator.uc.hook_add(unicorn.UC_HOOK_INTR, self._on_exception)
        stack, emulator.probe.stopped_at = struct.unpack_from("<2I", program.image.read_bytes())
        emulator.uc.reg_write(arm_const.UC_ARM_REG_SP, stack)

    def exchange(self, request: bytes, reply_bytes: int) -> bytes:
        self._input += request
        self._reply_bytes = reply_bytes
        if len(self._output) < reply_bytes:
            self._emulator.run(self._emulator.probe.stopped_at, self._watchdog_instructions)
        if len(self._output) < reply_bytes:
            raise ToolError("the firmware stopped before the end of its reply")
        reply = bytes(self._output[:reply_bytes])
        del self._output[:reply_bytes]
        return reply

    def close(self) -> None:
        if self._core:
            self._core.close()

    def _read_uart(self, offset: int) -> int:
        if not self._input:
            return 0
        if offset == _UART_DATA:
            return self._input.popleft()
        return _UART_RX_FULL if offset == _UART_STATE else 0

    def _write_uart(self, offset: int, word: int) -> None:
        if offset == _UART_DATA:
            self._output.append(word & 0xFF)
            if len(self._output) == self._reply_bytes:
                self._emulator.pause()

    def _read_dwt(self, offset: int) -> int:
        if offset != _DWT_CYCCNT:
            return 0
        self.timed_core_cycles = self._emulator.core_cycles - self._core_cycles_at_ticks
        self._core_cycles_at_ticks = self._emulator.core_cycles
        return int(self._emulator.probe.instructions) % 2**32

    def _on_exception(self, _uc: object, number: int, _data: object) -> None:
        registers = [arm_const.UC_ARM_REG_R0, arm_const.UC_ARM_REG_PC]
        status, place = map(self._emulator.uc.reg_read, registers)
        if number == _BREAKPOINT:
            raise ToolError(f"the firmware halted with status {status}")
        raise ToolError(f"the firmware crashed near {place:#010x}: exception {number}")


class CortexMTarget(ServerTarget):
    """`instructions` is the whole C call, and `cycles` the time that it waited for the core."""

    def __init__(
        self, cpu: str, build: Build, path: str, tables: str = "large", *, protect: bool = False
    ) -> None:
        super().__init__(build, path, tables, protect=protect)
        self._cpu = cpu

    def run(self, request: Request) -> Answer:
        in_ticks = super().run(request)
        board = self._machines[request.curve]
        assert isinstance(board, CortexMBoard)
        return Answer(in_ticks.result, board.timed_core_cycles, in_ticks.cycles)

    def _boot(self, build: Build, flags: Sequence[str]) -> CortexMBoard:
        compilation = Compilation(self._cpu, self._tables, with_hash=build.with_hash)
        objects = [
            *compile_library(compilation),
            *compile_application(compilation, SERVER_SOURCES, flags),
        ]
        core = None if self._in_software else build
        watchdog = _WATCHDOG_INSTRUCTIONS * patience(build.curve)
        return CortexMBoard(self._cpu, link_for_board(compilation, objects), core, watchdog)
