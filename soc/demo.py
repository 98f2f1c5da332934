"""The demo SoC: a VexRiscv, on-chip memory, a UART and the core."""

import logging
import re
import shutil
import struct
from pathlib import Path
from typing import Any

from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.soc.integration import export
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect.csr import CSRStatus

from octacurve.spec.build import Build

from .peripheral import add_core, family_of

TOP = "soc"
CPU_OF_VARIANT = {"full": "vexriscv", "minimal": "rv32i"}  # as the cross compiler knows each

# LiteX's logs
_NARRATORS = ("SoC", "SoCBusHandler", "SoCCSRHandler", "SoCIRQHandler", "ECP5PLL", "S7PLL")


class _CycleCounter(LiteXModule):
    def __init__(self) -> None:
        self.count = CSRStatus(32, name="count")
        self.sync += self.count.status.eq(self.count.status + 1)


class DemoSoC(SoCCore):
    """The caller supplies the `sys` clock domain and `core_domain`. `options` go to `SoCCore`."""

    def __init__(
        self,
        platform: GenericPlatform,
        clock_hz: int,
        build: Build,
        core_domain: str = "sys",
        **options: Any,
    ) -> None:
        for logger in _NARRATORS:
            logging.getLogger(logger).setLevel(logging.WARNING)
        defaults = {
            "cpu_type": "vexriscv",
            "cpu_variant": "full",
            "integrated_rom_size": 128 * 1024,
            "integrated_sram_size": 128 * 1024,
            "with_timer": False,
        }
        super().__init__(platform, clock_hz, **(defaults | options))
        add_core(self, "octacurve", build.but(family=family_of(platform)), core_domain)
        if self.cpu.variant != "full":  # the others have no counter of their own
            self.cycles = _CycleCounter()

    def fill_rom(self, image: bytes) -> None:
        """The ROM shrinks to fit."""
        words = struct.iter_unpack("<I", image + bytes(-len(image) % 4))
        self.init_rom("rom", [word for (word,) in words], auto_size=True)

    def write_verilog(self, folder: Path) -> None:
        """Write all the design's sources under `folder`."""
        self._finalize_in(folder)
        fragment = self.get_fragment()
        self.platform.finalize(fragment)
        output = self.platform.get_verilog(fragment, name=TOP)
        # LiteX's comments hold the date, which would make every copy of a design look new.
        verilog = re.sub(r"(?m)^//.*\n", "", output.main_source)
        for name, text in {f"{TOP}.v": verilog, **output.data_files}.items():
            (folder / name).write_text(text, encoding="utf-8")
        for source, *_ in self.platform.sources:
            if not Path(source).is_relative_to(folder):
                shutil.copy(source, folder)

    def write_headers(self, folder: Path) -> None:
        """Write what firmware needs to know of the SoC into `folder`/generated."""
        self._finalize_in(folder)
        files = {
            "soc.h": export.get_soc_header(self.constants, with_access_functions=False),
            "csr.h": export.get_csr_header(
                self.csr.regions,
                self.constants,
                csr_base=self.bus.regions["csr"].origin,
                with_access_functions=False,
            ),
            "regions.ld": export.get_linker_regions(self.bus.regions),
        }
        (folder / "generated").mkdir(parents=True)
        for name, text in files.items():
            (folder / "generated" / name).write_text(text)

    def _finalize_in(self, folder: Path) -> None:
        """The first call writes the core's Verilog under `folder`; later ones do nothing."""
        self.platform.output_dir = str(folder)
        self.finalize()
