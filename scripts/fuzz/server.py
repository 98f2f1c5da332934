"""Builds serial_target.c and the firmware's server into one libFuzzer program."""

import struct
from pathlib import Path

from octacurve.protocol.wire import curve_flag
from octacurve.sim.cpu.cross_compile import APPS, library_includes
from octacurve.spec.curves import CURVES
from octacurve.tools.cache import cached
from octacurve.tools.toolchain import run_tool
from octacurve.tools.toolsets import LLVM

CURVE_NAMES = ("25519", "448", "mote159")  # the mote curves share their code

_HERE = Path(__file__).parent
_FLAGS = ("-O2", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
_FRAMED_AND_STRETCHED = 3
_IN_SLOT_0, _HEDGED_OR_GUARDED = 4, 8


def command(apps: Path = APPS, curve: str = "25519") -> list[str | Path]:
    harness = sorted(_HERE.glob("*.c"))
    includes = [f"-I{folder}" for folder in (apps, *library_includes())]
    flags = [*_FLAGS, curve_flag(CURVES[curve]), *includes]

    def build(folder: Path) -> None:
        # Only the firmware's own branches guide the search.
        server = [apps / "frame.c", apps / "requests.c"]
        run_tool("clang", *flags, "-fsanitize=fuzzer-no-link", "-c", *server, cwd=folder)
        run_tool("clang", *flags, "-c", *harness, cwd=folder)
        linking = ["-fsanitize=fuzzer", "-Wl,--wrap=frame_read", "-o", "fuzzer"]
        run_tool("clang", *flags, *sorted(folder.glob("*.o")), *linking, cwd=folder)

    headers = [*sorted(_HERE.glob("*.h")), *library_includes()]
    key = [Path(__file__), LLVM.identity, curve, apps, *harness, *headers]
    program = cached("serial-fuzzer", key, build, "Compiling the serial fuzzer") / "fuzzer"
    return [program, "-max_len=1024", "-use_value_profile=1"]


def seeds(curve: str = "25519") -> list[bytes]:
    """A request for each kind of operation, whether or not the curve has it."""
    first = 16 * (CURVES[curve].code - 1)
    return [
        bytes([_FRAMED_AND_STRETCHED, 17])
        + struct.pack("<cB6xBBBBIB", b"Q", 1, first + kind, flags, 0, 3, 5, last)
        for kind in range(13)
        for flags, last in ((0, 2), (_IN_SLOT_0, 0), (_IN_SLOT_0 | _HEDGED_OR_GUARDED, 0))
    ]
