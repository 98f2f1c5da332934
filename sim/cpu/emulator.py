"""A CPU in Unicorn, with memory and the core's RTL. It counts instructions: it has no cycles."""

import ctypes
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import unicorn
from unicorn import arm_const, riscv_const

from octacurve.errors import ToolError
from octacurve.spec import regmap
from octacurve.tools.cache import KeyPart, cached
from octacurve.tools.toolchain import run_tool
from octacurve.tools.toolsets import VERILATOR

from ..core.model import CoreModel
from .cross_compile import Program

# As in firmware/cortex_m/link.ld and board.h. The flash is at address 0.
FLASH_BYTES = 256 * 1024
RAM_ADDRESS, RAM_BYTES = 0x2000_0000, 128 * 1024
CORE_ADDRESS = 0x4100_0000

RETURN_ADDRESS = FLASH_BYTES - 4  # `run` ends here

_PAGE_BYTES = 0x1000
_HOOKS = Path(__file__).with_name("emulator_hooks.cpp")
_ARM_MODELS = {
    "cortex-m0": arm_const.UC_CPU_ARM_CORTEX_M0,
    "cortex-m3": arm_const.UC_CPU_ARM_CORTEX_M3,
    "cortex-m4": arm_const.UC_CPU_ARM_CORTEX_M4,
}


class MemoryMap(NamedTuple):
    flash_bytes: int = FLASH_BYTES
    ram_bytes: int = RAM_BYTES
    core_address: int = CORE_ADDRESS


LARGE_MAP = MemoryMap()


class Probe(ctypes.Structure):
    """What the hooks have seen; emulator_hooks.cpp explains the members."""

    _fields_ = (
        ("flash", ctypes.c_char_p),
        ("executed", ctypes.c_void_p),
        ("flash_size", ctypes.c_uint64),
        ("is_thumb", ctypes.c_uint64),
        ("instructions", ctypes.c_uint64),
        ("deadline", ctypes.c_uint64),
        ("stopped_at", ctypes.c_uint64),
        ("code_digest", ctypes.c_uint64),
        ("data_digest", ctypes.c_uint64),
    )


class Emulator:
    """Without a `core`, the core's registers read as zero.

    The CPU and the core share no clock. A poll that finds the core busy says so, and the core then
    runs to its end, or until it wants more of a message, while the CPU stands still. So each wait
    takes the CPU one turn of its loop, and the time spent waiting goes to `core_cycles`.
    """

    def __init__(
        self,
        cpu: str,
        program: Program,
        core: CoreModel | None = None,
        memory: MemoryMap = LARGE_MAP,
    ) -> None:
        self.is_thumb = cpu in _ARM_MODELS
        if self.is_thumb:
            # UC_MODE_MCLASS would make any model a Cortex-M33.
            self.uc = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB, _ARM_MODELS[cpu])
        else:
            self.uc = unicorn.Uc(unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32)

        flash = program.image.read_bytes().ljust(FLASH_BYTES, b"\0")
        self.uc.mem_map(0, memory.flash_bytes, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self.uc.mem_write(0, program.image.read_bytes())
        self.uc.mem_map(RAM_ADDRESS, memory.ram_bytes, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        self.map_registers(memory.core_address, self._read_core, self._write_core)
        self._core = core
        self.core_cycles = 0

        self.executed = ctypes.create_string_buffer(FLASH_BYTES)
        self.probe = Probe(flash, ctypes.addressof(self.executed), FLASH_BYTES, self.is_thumb)
        self._attach(_hooks().watch_code)

    def watch_data(self) -> None:
        """Keep `probe.data_digest` too, at a price in speed. Call this before the first `run`."""
        self._attach(_hooks().watch_data)

    def map_registers(
        self, address: int, read: Callable[[int], int], write: Callable[[int, int], None]
    ) -> None:
        """Serve one page of addresses by `read(offset)` and `write(offset, word)`."""
        self.uc.mmio_map(
            address,
            _PAGE_BYTES,
            lambda _uc, offset, _size, _data: read(offset),
            None,
            lambda _uc, offset, _size, word, _data: write(offset, word),
            None,
        )

    def run(self, address: int, instruction_limit: int) -> None:
        """Run until the code returns to `RETURN_ADDRESS`, or a peripheral calls `pause`."""
        deadline = self.probe.deadline = self.probe.instructions + instruction_limit
        try:
            self.uc.emu_start(address | self.is_thumb, RETURN_ADDRESS)
        except unicorn.UcError as error:
            counter = arm_const.UC_ARM_REG_PC if self.is_thumb else riscv_const.UC_RISCV_REG_PC
            place = self.uc.reg_read(counter)
            raise ToolError(f"the firmware crashed near {place:#010x}: {error}") from error
        if self.probe.instructions >= deadline:
            raise ToolError(
                f"the firmware was still running after {instruction_limit} instructions"
            )

    def pause(self) -> None:
        """Make `run` return at the next branch. It can go on from `probe.stopped_at`."""
        self.probe.deadline = 0

    def _attach(self, watch: Callable[..., int]) -> None:
        if status := watch(self.uc._uch, ctypes.byref(self.probe)):
            raise ToolError(f"Unicorn refused a hook with status {status}")

    def _read_core(self, offset: int) -> int:
        if not self._core:
            return 0
        word = self._core.read_word(offset)
        if offset == regmap.STATUS.offset and regmap.STATUS.field("busy").extract(word):
            self.core_cycles += self._core.wait_for_software()
        return word

    def _write_core(self, offset: int, word: int) -> None:
        if self._core:
            self._core.write_word(offset, word)


@cache
def _hooks() -> ctypes.CDLL:
    package, file = Path(unicorn.__file__).parent, "hooks.so"

    def build(folder: Path) -> None:
        flags = ("-O2", "-shared", "-fPIC", "-nostdlib", f"-I{package / 'include'}")
        run_tool("g++", *flags, _HOOKS, package / "lib" / "libunicorn.so.2", "-o", folder / file)

    key: list[KeyPart] = [Path(__file__), _HOOKS, VERILATOR.identity, unicorn.__version__]
    return ctypes.CDLL(
        str(cached("emulator-hooks", key, build, "Compiling Unicorn's hooks") / file)
    )
