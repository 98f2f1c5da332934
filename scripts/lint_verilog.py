"""Run Verilator's lint on the Verilog of every build, and of every bus."""

import sys
import tempfile
from itertools import product
from pathlib import Path

from octacurve.rtl.component import BUSES
from octacurve.rtl.curves import CURVES
from octacurve.rtl.profiles import PROFILES, as_profile
from octacurve.rtl.verilog import generate_verilog
from octacurve.sim.errors import UserError
from octacurve.sim.toolchain import run_tool


def main() -> None:
    profiles = [as_profile(name, curve) for curve, name in product(CURVES, PROFILES)]
    profiles += [as_profile(name, with_hash=True) for name in PROFILES]
    for profile, bus in product(profiles, BUSES):
        if profile.label not in PROFILES and bus != "wishbone":  # no adaptor depends on the build
            continue
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "octacurve.v")
            file.write_text(generate_verilog(profile, bus))
            try:
                run_tool("verilator", "--lint-only", file)
            except UserError as error:
                sys.exit(f"{profile.label}, {bus}: {error}")
        print(f"{profile.label}, {bus}: no warnings")


if __name__ == "__main__":
    main()
