"""The core as a peripheral on the CSR bus of a LiteX SoC."""

from pathlib import Path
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

from octacurve.firmware.generate.library import write_driver
from octacurve.rtl.control.crossing import crossing_constraints
from octacurve.rtl.signer.slots import KeyPort
from octacurve.rtl.verilog import generate_verilog
from octacurve.spec.build import LITEX_BUS, Build
from octacurve.spec.regmap import ADDRESS_BITS, MAP_BYTES, WORD_BITS
from octacurve.tools import released
from octacurve.tools.manifest import GeneratedFolder

from .csrs import RegisterWindow

_MAKE_FRAGMENT = """\
# Links Octacurve's driver into LiteX firmware. Include it after common.mak and after OBJECTS is
# set, and before the rule that links them.

include $(dir $(lastword $(MAKEFILE_LIST)))octacurve.mk

OCTACURVE_OBJECTS := $(patsubst $(OCTACURVE_DIR)/src/%.c,octacurve-objects/%.o, \\
\t$(OCTACURVE_SOURCES) $(OCTACURVE_SOFTWARE_SOURCES) \\
\t$(OCTACURVE_448_SOURCES) $(OCTACURVE_MOTE_SOURCES))

INCLUDES += $(OCTACURVE_INCLUDES)
OBJECTS += $(OCTACURVE_OBJECTS)

# A section for each function, so that --gc-sections drops the calls that are never made.
octacurve-objects/%.o: $(OCTACURVE_DIR)/src/%.c
\t@mkdir -p $(@D)
\t$(call compile,-ffunction-sections -fdata-sections)
"""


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
) -> None:
    """Add a core to `soc`, with its CSRs and, if the CPU takes any, its interrupt.

    `digits` overrides the profile. `curve` may also be "448", or a mote curve such as "mote159".
    The mote curves are not interoperable with X25519, and those under 255 bits are below today's
    security levels.

    `with_hash` adds SHA-512 and key slots to the 25519 core. Their side port is the record
    `soc.<name>.key_port`, in the `sys` domain. Inputs that nothing drives stay low.

    The registers stay in the `sys` domain. The arithmetic runs in `clock_domain`, which may be
    unrelated to `sys`, but must be at least a quarter as fast. Vivado and Quartus get the
    constraints of the crossing; for other tools they are in `gateware/<name>_core_crossing.sdc`.
    That clock may stop while `soc.<name>.clock_request` is low.

    `family` maps the memories. Under Yosys and nextpnr it is "ecp5", "ice40" or "gowin" on those
    chips, and otherwise "generic". `commands` may be "exchange" or "verify", to have only those.

    LiteX's `Builder` then also writes the C driver to `software/octacurve`.
    """
    family = family_of(soc.platform) if family is None else family
    build = Build.named(
        profile, curve, digits=digits, with_hash=with_hash, family=family, commands=commands
    )
    add_core(soc, name, build, clock_domain)


def add_core(soc: SoC, name: str, build: Build, clock_domain: str) -> None:
    if soc.csr.data_width != WORD_BITS:
        raise ValueError(
            f"Octacurve needs csr_data_width={WORD_BITS}: its registers take whole words, at fixed"
            f" offsets, and {soc.csr.data_width}-bit CSRs would split and move them."
        )
    if soc.csr.paging < MAP_BYTES:
        raise ValueError(f"Octacurve needs csr_paging={MAP_BYTES:#x} or more for its registers.")
    if hasattr(soc, name):
        raise ValueError(f"The SoC already has something called {name!r}: pass another name.")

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

        gateware = Path(soc.platform.output_dir or "build", "gateware")
        if builder := getattr(soc, "builder", None):
            gateware = Path(builder.gateware_dir)
            _write_software(Path(builder.software_dir, "octacurve"), soc)
        files = {f"{module}.v": generate_verilog(build, module)}
        if build.core_clock:
            files[f"{module}_crossing.sdc"] = _constrain_crossing(soc)
        GeneratedFolder(
            gateware,
            module,
            released=released.litex_core(gateware, module),
            remedy="move that out of the way",
        ).write(files)
        soc.platform.add_source(str(gateware / f"{module}.v"))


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


def _write_software(folder: Path, soc: SoC) -> None:
    """One driver serves all of the SoC's cores."""
    cores = (getattr(soc, owner, None) for owner, *_ in soc.csr_bankarray.banks)
    with_hash = any(isinstance(core, _Peripheral) and hasattr(core, "key_port") for core in cores)
    write_driver(folder, with_hash=with_hash, others={"litex.mk": _MAKE_FRAGMENT})
