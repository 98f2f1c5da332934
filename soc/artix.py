"""The demo SoC on an Artix-7 board, with the core on a clock of its own."""

from litex.build.generic_platform import Pins, Subsignal
from litex.build.xilinx import Xilinx7SeriesPlatform
from litex.soc.cores.clock import S7PLL
from migen import ClockDomain

from octacurve.spec.build import Build

from .demo import DemoSoC

CPU_MHZ = 50
CORE_CLOCKS_MHZ = frozenset(1000 / divisor for divisor in range(4, 41))  # of the PLL's own clock

_OSCILLATOR_MHZ = 100
_RAM_BYTES = 32 * 1024


class ArtixSoC(DemoSoC):
    """Its ports are `clk100`, `cpu_reset_n`, `serial_tx` and `serial_rx`."""

    def __init__(self, build: Build, core_mhz: float) -> None:
        ports = [(name, 0, Pins(1)) for name in ("clk100", "cpu_reset_n")]
        serial = ("serial", 0, Subsignal("tx", Pins(1)), Subsignal("rx", Pins(1)))
        platform = Xilinx7SeriesPlatform("xc7a", [*ports, serial], toolchain="vivado")
        super().__init__(platform, CPU_MHZ * 10**6, build, "core", integrated_sram_size=_RAM_BYTES)

        self.cd_sys, self.cd_core = ClockDomain("sys"), ClockDomain("core")
        self.pll = pll = S7PLL(speedgrade=-1)
        pll.register_clkin(platform.request("clk100"), _OSCILLATOR_MHZ * 1e6)
        pll.create_clkout(self.cd_sys, CPU_MHZ * 1e6, margin=1e-9)
        pll.create_clkout(self.cd_core, core_mhz * 1e6, margin=1e-9)
        self.comb += pll.reset.eq(~platform.request("cpu_reset_n"))
