"""What a figure can depend on. A source returns its name, and its digest or its version.

Comments and layout are no part of a digest, so mending them makes no figure stale.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

from octacurve.firmware.generate.library import driver_files
from octacurve.sim.core.model import core_verilog
from octacurve.spec.build import Build

ROOT = Path(__file__).parents[2]

Source = Callable[[], tuple[str, str]]

_C_COMMENT = r"(?s)/\*.*?\*/"
_PYTHON_COMMENT = r'(?s)""".*?"""|#[^\n]*'


def digest(texts: Iterable[str]) -> str:
    return sha256("\0".join(texts).encode()).hexdigest()[:16]


def tokens(name: str, text: str) -> str:
    comment = _PYTHON_COMMENT if name.endswith(".py") else _C_COMMENT
    return " ".join(re.findall(r"\w+|\S", re.sub(comment, " ", text)))


def verilog(build: Build) -> Source:
    name = f"Verilog of {build.label}, {build.family}"
    return lambda: (name, digest([core_verilog(build).read_text()]))


@cache
def c_library() -> tuple[str, str]:
    """With its generated headers, and so with its tables and its assembly."""
    texts = sorted(driver_files().items())
    return "C library", digest(tokens(*f) for f in texts if f[0].startswith(("include/", "src/")))


def files(name: str, *patterns: str) -> Source:
    def source() -> tuple[str, str]:
        found = [sorted(ROOT.glob(pattern)) for pattern in patterns]
        assert all(found), f"a file of the {name} has moved"
        return name, digest(tokens(file.name, file.read_text()) for each in found for file in each)

    return source


def pinned(package: str) -> Source:
    """This reads the pins, so the tool need not be installed."""

    def source() -> tuple[str, str]:
        pins = [ROOT / "pins.txt", *ROOT.glob("octacurve/tools/pins/*.txt")]
        pattern = rf"(?m)(?:^{package}==|/{package}-)(\d+\.[\w.]+)"
        (version,) = set(re.findall(pattern, "".join(map(Path.read_text, pins))))
        return package, version

    return source


COMPILER = (
    pinned("clang"),
    files("compiler's flags", "sim/cpu/cross_compile.py"),
)
VEXRISCV = (
    pinned("litex"),
    pinned("pythondata-cpu-vexriscv"),
    files("SoC", "soc/demo.py", "soc/simulated.py", "firmware/vexriscv/*", "firmware/runtime/*"),
)
CORTEX_M = (files("Cortex-M board", "firmware/cortex_m/*", "firmware/runtime/*"),)
SERVER = files("serial server", "firmware/apps/*request*.[ch]", "firmware/apps/curve.h")
