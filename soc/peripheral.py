"""The core as a peripheral on the CSR bus of a LiteX SoC."""

from types import SimpleNamespace

from amaranth.hdl import Shape
from amaranth.lib.wiring import Out
from litex.build.altera.quartus import AlteraQuartusToolchain
from litex.build.generic_platform import GenericPlatform
from litex.build.gowin.apicula import GowinApiculaToolchain
from litex.build.lattice.icestorm import LatticeIceStormToolchain
from litex.build.lattice.trellis import LatticeTrellisToolchain
from litex.build.xilinx.vivado import XilinxVivadoToolchain
from litex.soc.integration.soc import SoC
from migen import ClockSignal, If, Instance, Record, ResetSignal, Signal

from octacurve.rtl.control.crossing import crossing_constraints
from octacurve.rtl.signer.slots import KeyPort
from octacurve.spec.build import LITEX_BUS, STREAM_BUS, Build, BuildError
from octacurve.spec.regmap import ADDRESS_BITS, MAP_BYTES, WORD_BITS

from .csrs import RegisterWindow
from .files import write_core
from .stream import StreamCore


def add_octacurve(
    soc: SoC,
    name: str = "octacurve",
    *,
    profile: str = "fast",
    digits: int | None = None,
    curve: str = "25519",
    with_hash: bool = False,
    clock_domain: str = "sys",
    family: str | None = None,
    commands: str = "all",
    bus: str = "csr",
    engines: int = 1,
    masked: bool = False,
) -> None:
    """Add a core to `soc`, with its CSRs and, if the CPU takes any, its interrupt.

    `digits` overrides the profile. `curve` may also be "448", or a mote curve such as "mote159".
    The mote curves are not interoperable with X25519, and those under 255 bits are below today's
    security levels.

    `with_hash` adds SHA-512 and key slots to the 25519 core. Their side port is the record
    `soc.<name>.key_port`, in the `sys` domain. Inputs that nothing drives stay low. If the slots
    are `masked`, their keys are stored and hashed as shares.

    The registers stay in the `sys` domain. The arithmetic runs in `clock_domain`, which may be
    unrelated to `sys`, but must be at least a quarter as fast. Vivado and Quartus get the
    constraints of the crossing; for other tools they are in `gateware/<name>_core_crossing.sdc`.
    That clock may stop while `soc.<name>.clock_request` is low.

    `family` maps the memories. Under Yosys and nextpnr it is "ecp5", "ice40" or "gowin" on those
    chips, and otherwise "generic". `commands` may be "exchange" or "verify", to have only those.

    With `bus="axi4-stream"` there are no CSRs, and may be several `engines`. Packets then go to
    the endpoint `soc.<name>.sink` and come from `soc.<name>.source`, both in `clock_domain`.

    LiteX's `Builder` then also writes the C driver to `software/octacurve`.
    """
    family = family_of(soc.platform) if family is None else family
    if bus not in ("csr", STREAM_BUS):
        raise BuildError(f"there is no bus {bus!r} in LiteX: choose from csr, {STREAM_BUS}")
    if hasattr(soc, name):
        raise ValueError(f"The SoC already has something called {name!r}: pass another name.")
    build = Build.named(
        profile, curve, digits=digits, with_hash=with_hash, family=family, commands=commands
    ).but(bus=LITEX_BUS if bus == "csr" else bus, engines=engines, masked=masked)
    if build.is_stream:
        soc.add_module(name, StreamCore(soc, name, build, clock_domain))
    else:
        add_core(soc, name, build, clock_domain)


def add_core(soc: SoC, name: str, build: Build, clock_domain: str) -> None:
    if soc.csr.data_width != WORD_BITS:
        raise ValueError(
            f"Octacurve needs csr_data_width={WORD_BITS}: its registers take whole words, at fixed"
            f" offsets, and {soc.csr.data_width}-bit CSRs would split and move them."
        )
    if soc.csr.paging < MAP_BYTES:
        raise ValueError(f"Octacurve needs csr_paging={MAP_BYTES:#x} or more for its registers.")

    build = build.but(bus=LITEX_BUS, core_clock=clock_domain != "sys")
    soc.add_module(name, _Peripheral(soc, name, build, clock_domain))
    if soc.irq.enabled:
        soc.irq.add(name, use_loc_if_exists=True)


def family_of(platform: GenericPlatform) -> str:
    match platform.toolchain:
        case LatticeTrellisToolchain():
            return "ecp5"
        case LatticeIceStormToolchain():
            return "ice40"
        case GowinApiculaToolchain() if not platform.device.startswith("GW5"):  # other RAMs
            return "gowin"
    return "generic"


class _Peripheral(RegisterWindow):
    def __init__(self, soc: SoC, name: str, build: Build, clock_domain: str) -> None:
        super().__init__(build)
        # LiteX wants only `ev.irq`. An EventManager would duplicate the core's own ev_ registers.
        self.ev = SimpleNamespace(irq=Signal())
        if build.core_clock:
            self.clock_request = Signal(name=f"{name}_clock_request")
        if build.with_hash:
            widths = [(pin, Shape.cast(each.shape).width) for pin, each in KeyPort.members.items()]
            self.key_port = Record(widths, name=f"{name}_key_port")
        # In a tuple, or LiteX would take the SoC for a submodule.
        self._arguments = soc, name, build, clock_domain

    def do_finalize(self) -> None:
        """Instantiate the core, now that the CSR banks and the build folder exist."""
        soc, name, build, clock_domain = self._arguments
        module = f"{name}_core"

        # The bank's own address lines save encoding its one-hot strobes again.
        (bus,) = (bank.bus for owner, *_, bank in soc.csr_bankarray.banks if owner == name)
        ports = {
            "i_clk": ClockSignal("sys"),
            "i_rst": ResetSignal("sys"),
            "i_address": bus.adr[:ADDRESS_BITS],
            "i_write": self.write,
            "i_write_data": bus.dat_w,
            "o_read_data": self.read_data,
            "o_irq": self.ev.irq,
        }
        if build.core_clock:
            ports["i_core_clk"] = ClockSignal(clock_domain)
            ports["o_core_clk_request"] = self.clock_request
            ports["i_core_rst"] = ResetSignal(clock_domain, allow_reset_less=True)
        for pin, member in KeyPort.members.items() if build.with_hash else ():
            direction = "i" if member.flow == Out else "o"  # the signature is the key source's
            ports[f"{direction}_key_{pin}"] = getattr(self.key_port, pin)
        if build.has_late_result:  # as `with_late_result` has it, after the bank's register
            was_addressed, word = Signal(), Signal(WORD_BITS)
            ports |= {"o_late_was_addressed": was_addressed, "o_late_word": word}
            answers = [master.dat_r.eq(word) for master in soc.csr.masters.values()]
            soc.csr_interconnect.comb += If(was_addressed & bus.dat_r[0], *answers)
        self.specials += Instance(module, **ports)
        crossing = {f"{module}_crossing.sdc": _constrain_crossing(soc)} if build.core_clock else {}
        write_core(soc, name, build, crossing)


def _constrain_crossing(soc: SoC) -> str:
    """Tell the toolchains that take constraints, and return an SDC file for the others."""
    toolchain, period = soc.platform.toolchain, f"{1e9 / soc.sys_clk_freq:.3f}"
    commands = crossing_constraints(period, vivado=False)
    if isinstance(toolchain, AlteraQuartusToolchain):
        toolchain.additional_sdc_commands += commands
    if isinstance(toolchain, XilinxVivadoToolchain):
        for command in crossing_constraints(period, vivado=True):  # LiteX formats them
            toolchain.pre_placement_commands.append(command.replace("{", "{{").replace("}", "}}"))
    return "".join(f"{command}\n" for command in commands)
