"""The core behind one of its buses: what a design instantiates."""

from collections.abc import Callable
from typing import Any

from amaranth.hdl import Fragment, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Member, Out

from octacurve.spec.build import LITEX_BUS, STREAM_BUS, Build
from octacurve.spec.regmap import WORD_BITS

from .bus.ahb_lite import AhbLite
from .bus.apb import Apb
from .bus.avalon import Avalon
from .bus.axi4lite import Axi4Lite
from .bus.axi4stream import signal_behind, stream_ports
from .bus.native import Native
from .bus.port import with_late_result
from .bus.wishbone import Wishbone
from .core import Core
from .lib.asic_memories import AsicMemories
from .lib.family import mapped_for
from .signer.slots import KeyPort
from .stream.pool import Pool
from .stream.ports import Packets

_ADAPTORS: dict[str, Callable[[], wiring.Component]] = {
    "wishbone": Wishbone,
    "axi4-lite": Axi4Lite,
    "apb": Apb,
    "ahb-lite": AhbLite,
    "avalon": Avalon,
    LITEX_BUS: Native,
}


def ports_of(build: Build) -> dict[str, Member]:
    """All but the clocks and the resets."""
    if build.is_stream:
        return stream_ports()
    members = {"irq": Out(1)} | ({"core_clk_request": Out(1)} if build.core_clock else {})
    if build.with_hash:
        members |= {f"key_{name}": member for name, member in KeyPort.flip().members.items()}
    if build.has_late_result and build.bus == LITEX_BUS:  # whose register is in the CSR bank
        members |= {"late_was_addressed": Out(1), "late_word": Out(WORD_BITS)}
    bus = _ADAPTORS[build.bus].__annotations__
    return {name: member for name, member in bus.items() if name != "port"} | members


def _mapped(build: Build, design: wiring.Component, platform: Any) -> Fragment:
    if build.family == "asic" and not isinstance(platform, AsicMemories):
        platform = AsicMemories()
    with mapped_for(build.family, shun_lut_ram=build.profile.is_narrow):
        return Fragment.get(design, platform)


class Peripheral(wiring.Component):
    def __init__(self, build: Build, core_domain: str) -> None:
        self._build, self._core_domain = build, core_domain
        super().__init__(ports_of(build))

    def elaborate(self, platform: Any) -> Module:
        return (self._with_streams if self._build.is_stream else self._with_registers)(platform)

    def _with_streams(self, platform: Any) -> Module:
        m, pool = Module(), Pool(self._build)
        m.submodules.core = _mapped(self._build, pool, platform)
        for name, member in self.signature.members.items():
            inner, outer = signal_behind(name, pool.requests, pool.answers), getattr(self, name)
            m.d.comb += outer.eq(inner) if member.flow == Out else inner.eq(outer)
        return m

    def _with_registers(self, platform: Any) -> Module:
        m, core = Module(), Core(self._build, self._core_domain)
        m.submodules.core = _mapped(self._build, core, platform)
        m.submodules.bus = adaptor = _ADAPTORS[self._build.bus]()
        wiring.connect(m, adaptor.port, core.port)
        joins_late_result = self._build.has_late_result and self._build.bus != LITEX_BUS
        for name, member in self.signature.members.items():
            prefix, _, rest = name.partition("_")
            if prefix in ("key", "late"):
                inner = getattr(getattr(core, prefix), rest)
            else:
                inner = getattr(core if name in core.signature.members else adaptor, name)
            if joins_late_result and member == Out(WORD_BITS):  # the bus's read data
                inner = with_late_result(inner, core.late)
                m.d.comb += core.late.holds.eq(getattr(adaptor, "holds_answer", 0))
            outer = getattr(self, name)
            m.d.comb += outer.eq(inner) if member.flow == Out else inner.eq(outer)
        return m


class Octacurve(Peripheral):
    """Its members are `irq` and the bus's signals, named as the Verilog's ports are.

    The bus is in the `sync` domain. The arithmetic runs in `core_domain`, whose clock may be
    unrelated, but must be at least a quarter as fast. It needs that clock only while
    `core_clk_request` is high. `digits` overrides the profile.
    `with_hash` adds SHA-512, the key slots and their side port's `key_` members, which are in
    `sync` too. If they are `masked`, their keys are stored and hashed as shares. `commands` may be
    "exchange" or "verify", which leave the others out. The bus "axi4-stream" has packets in place
    of registers and `irq`, and may have several `engines`.

    `family` maps the memories: "generic" leaves them to the synthesiser; "ecp5", "ice40" and
    "gowin" instantiate those chips' block RAMs; and "asic" makes logic of the ROMs.
    """

    def __init__(
        self,
        profile: str = "fast",
        bus: str = "wishbone",
        *,
        digits: int | None = None,
        curve: str = "25519",
        with_hash: bool = False,
        core_domain: str = "sync",
        family: str = "generic",
        commands: str = "all",
        engines: int = 1,
        masked: bool = False,
    ) -> None:
        options: dict[str, Any] = {
            "digits": digits,
            "with_hash": with_hash,
            "bus": bus,
            "family": family,
            "commands": commands,
            "engines": engines,
            "masked": masked,
        }
        build = Build.named(profile, curve, core_clock=core_domain != "sync", **options)
        super().__init__(build, core_domain)


class OctacurveStream(wiring.Component):
    """`Octacurve` on the stream bus, with Amaranth's streams: of `data`, `keep` and `last`."""

    requests: In(Packets)
    answers: Out(Packets)

    def __init__(self, profile: str = "fast", **options: Any) -> None:
        self._build = Build.named(profile, bus=STREAM_BUS, **options)
        super().__init__()

    def elaborate(self, platform: Any) -> Module:
        m, pool = Module(), Pool(self._build)
        m.submodules.core = _mapped(self._build, pool, platform)
        wiring.connect(m, wiring.flipped(self.requests), pool.requests)
        wiring.connect(m, pool.answers, wiring.flipped(self.answers))
        return m
