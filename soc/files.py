"""What a core adds to a LiteX build's folder."""

from pathlib import Path

from litex.soc.integration.soc import SoC

from octacurve.firmware.generate.library import write_driver
from octacurve.rtl.verilog import generate_verilog
from octacurve.spec.build import Build
from octacurve.tools import released
from octacurve.tools.manifest import GeneratedFolder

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


def write_core(soc: SoC, name: str, build: Build, others: dict[str, str]) -> None:
    """Write module `<name>_core` and the `others` of its files, and under a Builder the driver."""
    module, gateware = f"{name}_core", Path(soc.platform.output_dir or "build", "gateware")
    if builder := getattr(soc, "builder", None):
        gateware = Path(builder.gateware_dir)
        _write_software(Path(builder.software_dir, "octacurve"), soc)
    GeneratedFolder(
        gateware,
        module,
        released=released.litex_core(gateware, module),
        remedy="move that out of the way",
    ).write({f"{module}.v": generate_verilog(build, module)} | others)
    soc.platform.add_source(str(gateware / f"{module}.v"))


def _write_software(folder: Path, soc: SoC) -> None:
    """One driver serves all of the SoC's cores."""
    with_hash = any(hasattr(module, "key_port") for _, module in soc._submodules)
    write_driver(folder, with_hash=with_hash, others={"litex.mk": _MAKE_FRAGMENT})
