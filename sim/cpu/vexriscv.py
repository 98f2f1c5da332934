"""The C library on the simulated VexRiscv SoC, as a target for requests."""

from collections.abc import Sequence

from octacurve.soc.demo import CPU_OF_VARIANT
from octacurve.spec.build import Build

from .server import SERVER_SOURCES, ServerTarget, patience
from .soc_model import SocSimulation, build_demo_soc
from .vexriscv_firmware import build_firmware

# Over twice the longest 25519 request: a signature of the longest message, in software.
WATCHDOG_CYCLES = 60_000_000


class VexRiscvTarget(ServerTarget):
    """`cycles` is the whole C call, by the CPU's own counter."""

    variant, slowness = "full", 1

    def _boot(self, build: Build, flags: Sequence[str]) -> SocSimulation:
        # Software leaves the core idle, so one model serves every curve.
        model = build_demo_soc(self._build if self._in_software else build, self.variant)
        firmware = build_firmware(
            SERVER_SOURCES,
            model.include_dir,
            flags,
            self._tables,
            with_hash=build.with_hash,
            cpu=CPU_OF_VARIANT[self.variant],
        )
        return SocSimulation(
            model, firmware, WATCHDOG_CYCLES * self.slowness * patience(build.curve)
        )


class SmallVexRiscvTarget(VexRiscvTarget):
    """The CPU of the small boards, which has no multiplier and no cache."""

    variant, slowness = "minimal", 20
