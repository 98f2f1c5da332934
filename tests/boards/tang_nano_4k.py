"""A Tang Nano 4K: its image on an emulated Cortex-M3, against the Verilog of its bitstream.

The addresses are from Gowin's gw1ns4c.h and Apicula's doc/emcu.md, and the peripherals are those of
Arm's CMSDK. The cycle counter counts instructions, and the cycles spent waiting for the core.
"""

import re
import struct
import subprocess
from collections import deque
from pathlib import Path

from unicorn import arm_const

from octacurve.boards.catalogue import BOARDS
from octacurve.boards.programs import design_files
from octacurve.boards.small import cortex_m_program, write_design
from octacurve.sim.core.model import HARNESS, CoreModel
from octacurve.sim.cpu.emulator import RETURN_ADDRESS, Emulator, MemoryMap
from octacurve.tools.toolchain import tool
from octacurve.tools.verilator import verilate

BOARD = BOARDS["tang-nano-4k"]
MAP = MemoryMap(flash_bytes=32 * 1024, ram_bytes=8 * 1024, core_address=0xA000_0000)
UART0, GPIO0, DWT, SYSTEM_CONTROL = 0x4000_4000, 0x4001_0000, 0xE000_1000, 0xE000_E000
UART_STATE, UART_CTRL, UART_BAUDDIV = 0x04, 0x08, 0x10
INTENSET, INTPOLSET, INTCLEAR = 0x20, 0x30, 0x38
NVIC_ISER, DEMCR, TRCENA = 0x100, 0xDFC, 1 << 24
PORT0_COMB_IRQ = 6
STACKED_BYTES = 36  # by an exception, at most


class Fabric(CoreModel):
    """The top module, whose processor's ports are those that Yosys declares."""

    def __init__(self, build, folder):
        self.image = write_design(BOARD, build, folder)
        cells = (tool("yosys").parents[1] / "share/yosys/gowin/cells_sim.v").read_text()
        ports = re.search(r"(?s)module EMCU \((.*?)\);", cells)[1]
        stand_in = (Path(__file__).parent / "stand_ins" / "tang-nano-4k.v").read_text()
        (folder / "stand_in.v").write_text(stand_in.replace("`EMCU_PORTS", ports))
        flags = ["--prefix", "Voctacurve", "-Wno-PINMISSING", "-Wno-TIMESCALEMOD"]
        program = verilate("board", "board", [*design_files(folder), HARNESS], flags)
        pipe = subprocess.PIPE
        self._build = build
        self._process = subprocess.Popen([program], stdin=pipe, stdout=pipe, stderr=pipe, text=True)


class Machine:
    def __init__(self, build, fabric):
        program = cortex_m_program(BOARD, build)
        assert program.image.read_bytes() == fabric.image
        self._fabric, self._emulator = fabric, Emulator("cortex-m3", program, fabric, MAP)
        self._written = {page: {} for page in (UART0, GPIO0, DWT, SYSTEM_CONTROL)}
        self._input, self._output = deque(), bytearray()
        self._is_latched = self._is_polled = self._is_waiting = False
        self.interrupts = 0
        for page in self._written:
            self._emulator.map_registers(
                page,
                lambda offset, page=page: self._read(page, offset),
                lambda offset, word, page=page: self._write(page, offset, word),
            )
        waits = fabric.wait_for_software

        def wait_for_software():
            cycles = waits()
            if self._is_pending():
                self._emulator.pause()
            return cycles

        fabric.wait_for_software = wait_for_software
        stack, self._emulator.probe.stopped_at = struct.unpack_from("<2I", fabric.image)
        self._emulator.uc.reg_write(arm_const.UC_ARM_REG_SP, stack)

    def exchange(self, sent=b""):
        """Return what it sends until it waits for more input."""
        self._input += sent
        self._output.clear()
        self._is_waiting = False
        while not self._is_waiting:
            self._emulator.run(self._emulator.probe.stopped_at, 20_000_000)
            while self._is_pending():
                self._take_interrupt()
        return bytes(self._output)

    def _is_pending(self):
        gpio = self._written[GPIO0]
        level = self._fabric.interrupts() == bool(gpio.get(INTPOLSET, 0) & 1)
        self._is_latched |= level and bool(gpio.get(INTENSET, 0) & 1)
        return (
            self._is_latched and self._written[SYSTEM_CONTROL].get(NVIC_ISER) == 1 << PORT0_COMB_IRQ
        )

    def _take_interrupt(self):
        self.interrupts += 1
        assert self.interrupts < 100
        uc, probe = self._emulator.uc, self._emulator.probe
        context, place = uc.context_save(), probe.stopped_at
        (handler,) = struct.unpack_from("<I", self._fabric.image, 4 * (16 + PORT0_COMB_IRQ))
        uc.reg_write(arm_const.UC_ARM_REG_SP, uc.reg_read(arm_const.UC_ARM_REG_SP) - STACKED_BYTES)
        uc.reg_write(arm_const.UC_ARM_REG_LR, RETURN_ADDRESS | 1)
        self._emulator.run(handler, 1000)
        uc.context_restore(context)
        probe.stopped_at = place

    def _read(self, page, offset):
        if (page, offset) == (UART0, 0):
            return self._input.popleft()
        if (page, offset) == (UART0, UART_STATE):
            was_polled, self._is_polled = self._is_polled, not self._input
            if was_polled and not self._input:
                self._is_waiting = True
                self._emulator.pause()
            return 0b10 * bool(self._input)
        if (page, offset) == (DWT, 4):
            counts = self._written[SYSTEM_CONTROL][DEMCR] & TRCENA and self._written[DWT][0] & 1
            return (self._emulator.probe.instructions + self._emulator.core_cycles) * bool(counts)
        return self._written[page].get(offset, 0)

    def _write(self, page, offset, word):
        self._written[page][offset] = word
        if (page, offset) == (UART0, 0):
            uart = self._written[UART0]
            assert uart[UART_CTRL] == 0b11
            assert abs(BOARD.mhz * 1e6 / uart[UART_BAUDDIV] / 115_200 - 1) < 0.01
            self._output.append(word)
            self._is_polled = False
        elif (page, offset) == (GPIO0, INTCLEAR) and word & 1:
            self._is_latched = False
