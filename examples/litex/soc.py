"""An ordinary LiteX SoC for the ULX3S board, with an Octacurve core."""

import argparse
from typing import Any

from litex.build.io import CRG
from litex.soc.integration.builder import Builder, builder_argdict, builder_args
from litex.soc.integration.soc_core import SoCCore, soc_core_argdict, soc_core_args
from litex_boards.platforms import radiona_ulx3s

from octacurve.soc import add_octacurve


class ExampleSoC(SoCCore):
    def __init__(self, device: str, **options: Any) -> None:
        platform = radiona_ulx3s.Platform(device)
        self.crg = CRG(platform.request("clk25"))
        super().__init__(platform, clk_freq=25e6, **options)
        self.add_accelerator()

    def add_accelerator(self) -> None:
        add_octacurve(self)


def main(kind: type[ExampleSoC]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", action="store_true", help="Also make the bitstream.")
    parser.add_argument("--device", default="LFE5U-85F", help="The board's FPGA.")
    builder_args(parser)
    soc_core_args(parser)
    parser.set_defaults(
        output_dir="build", integrated_main_ram_size=64 * 1024, uart_baudrate=1_000_000
    )
    arguments = parser.parse_args()

    soc = kind(arguments.device, **soc_core_argdict(arguments))
    Builder(soc, **builder_argdict(arguments)).build(build_name="soc", run=arguments.build)


if __name__ == "__main__":
    main(ExampleSoC)
