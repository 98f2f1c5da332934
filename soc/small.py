"""The demo SoC for a small chip: the smallest VexRiscv, and all on the board's oscillator."""

from typing import Any

from litex.build.generic_platform import GenericPlatform, Pins, Subsignal
from litex.build.gowin.platform import GowinPlatform
from litex.build.lattice import LatticeiCE40Platform
from litex.soc.cores.ram import Up5kSPRAM
from litex.soc.integration.soc import SoCRegion
from migen import ClockDomain, If, Signal
from migen.genlib.cdc import MultiReg

from octacurve.spec.build import Build

from .demo import DemoSoC
from .flash_rom import ROM_BYTES, FlashRom

_RESET_CYCLES = 255  # an iCE40's block RAM needs some microseconds after the chip has loaded


def _port(name: str, *parts: str) -> tuple[Any, ...]:
    return name, 0, *([Subsignal(part, Pins(1)) for part in parts] or [Pins(1)])


_PORTS = _port("clk"), _port("reset_n"), _port("serial", "tx", "rx")


class SmallSoC(DemoSoC):
    """Its ports are `clk`, `reset_n`, `serial_tx` and `serial_rx`."""

    def __init__(self, platform: GenericPlatform, mhz: int, build: Build, **options: Any) -> None:
        super().__init__(
            platform, mhz * 10**6, build, cpu_variant="minimal", bus_timeout=None, **options
        )
        self.cd_sys, self.cd_boot = ClockDomain("sys"), ClockDomain("boot", reset_less=True)
        clock, is_pressed, waited = platform.request("clk"), Signal(), Signal(max=_RESET_CYCLES + 1)
        has_waited = Signal()
        self.specials += MultiReg(~platform.request("reset_n"), is_pressed, "boot")
        self.sync.boot += [
            If(is_pressed, waited.eq(0)).Elif(waited != _RESET_CYCLES, waited.eq(waited + 1)),
            has_waited.eq(waited == _RESET_CYCLES),
        ]
        self.comb += [
            self.cd_boot.clk.eq(clock),
            self.cd_sys.clk.eq(clock),
            self.cd_sys.rst.eq(~has_waited),
        ]


class GowinSoC(SmallSoC):
    def __init__(self, mhz: int, build: Build) -> None:
        platform = GowinPlatform("GW1N", list(_PORTS), toolchain="apicula", devicename="GW1N")
        super().__init__(platform, mhz, build, integrated_sram_size=8 * 1024)


class UltraPlusSoC(SmallSoC):
    """Its memories are the SPRAM, and its program comes from the ports `flash_*`."""

    def __init__(self, mhz: int, build: Build) -> None:
        flash = _port("flash", "cs_n", "clk", "mosi", "miso", "wp", "hold")
        platform = LatticeiCE40Platform("ice40-up5k", [*_PORTS, flash], toolchain="icestorm")
        memories = {"integrated_rom_size": 0, "integrated_sram_size": 0}
        super().__init__(platform, mhz, build, cpu_reset_address=0, **memories)
        self.rom, self.sram = FlashRom(platform.request("flash")), Up5kSPRAM(size=ROM_BYTES)
        for name in ("rom", "sram"):
            region = SoCRegion(self.mem_map[name], ROM_BYTES, "rx" if name == "rom" else "rwx")
            self.bus.add_slave(name, getattr(self, name).bus, region)

    def fill_rom(self, image: bytes) -> None:
        """It is not in the design, but in the flash beside it."""
