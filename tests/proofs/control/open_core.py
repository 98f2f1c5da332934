"""A Verilated core whose every flip-flop and RAM word can be read."""

import re
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
from core_builds import REAL, CheckedBuild

from octacurve.tools.cache import cached
from octacurve.tools.verilator import verilate

WHOLE_WORD = 0b1111
SAME, SLOW_ENGINE, FAST_ENGINE = (1, 1), (1, 4), (29, 4)  # periods of the bus and the engine
SETUPS = [
    pytest.param(build, periods, id=f"{build}-{periods[0]}:{periods[1]}", marks=pytest.mark.full)
    for build in REAL
    for periods in ([SLOW_ENGINE, FAST_ENGINE] if build.core.core_clock else [SAME])
]
_HARNESS = Path(__file__).with_suffix(".cpp")
_QUICK_TO_COMPILE = ("--output-split", "0")
_LONGEST_WAIT = 3_000_000
# Logic must follow a flip at once, which costs time in every cycle. So only these can be flipped.
_FLIPPABLE = re.compile(r"plant_\w+|(signer__)?awaiting|counter")


def _expose_state(verilog: str) -> str:
    """Mark whatever a clock edge assigns: Yosys writes `<=` for that alone."""
    stored = re.compile(r"^ +(?:(?:if \(.*\)|else) )?(\\\S+ |\w+)(?:\[.*\])? +<= ", re.MULTILINE)
    modules = []
    for module in re.split(r"(?m)^(?=module )", verilog):
        names = stored.findall(module)
        assert len(names) == len(re.findall(r"(?m)^(?!.*\bassign\b).* <= ", module))
        for name in set(names):
            access = "rw" if _FLIPPABLE.fullmatch(name) else "rd"
            declaration = (
                rf"(?m)^( +reg (?:signed )?(?:\[\d+:\d+\] )?{re.escape(name)}(?: +\[\d+:\d+\])?)"
                r"(?= *[=;])"
            )
            text, count = re.subn(declaration, rf"\1 /*verilator public_flat_{access}*/", module)
            assert count == 1, name
            module = text  # noqa: PLW2901
        modules.append(module)
    return "".join(modules)


@cache
def _program(build: CheckedBuild) -> Path:
    source = build.verilog()
    folder = cached(
        f"open-{build}-verilog",
        [source, Path(__file__)],
        lambda folder: (folder / source.name).write_text(_expose_state(source.read_text())),
        f"Exposing the state of {build}",
    )
    options = f"-DOWN_CLOCK={build.core.core_clock:d} -DWITH_HASH={build.core.has_signer:d}"
    options += f" -DSTREAM={build.core.is_stream:d}"
    flags = ["-CFLAGS", options, "-Wno-SYMRSVDWORD", *_QUICK_TO_COMPILE]  # a RAM is called `public`
    sources = [folder / source.name, _HARNESS]
    return verilate(f"open-{build}", "octacurve", sources, flags, optimisation="-O1")


class OpenCore:
    """Starts in its first reset. `cycle` and `irq` are as the last order left them."""

    def __init__(
        self, build: CheckedBuild, periods: tuple[int, int], plant: str | None = None
    ) -> None:
        self._process = subprocess.Popen(
            [_program(build)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._names = self._ask("names")
        self.order("clocks", *periods)
        if plant:
            self.order("flip", f"plant_{plant}", 0)
        self.order("reset")

    def __enter__(self) -> "OpenCore":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def order(self, *words: object) -> int:
        value, self.cycle, self.irq = map(int, self._ask(*words))
        return value

    def read(self, address: int) -> int:
        return self.order("access", address, -1, 0)

    def write(self, address: int, word: int, strobes: int = WHOLE_WORD) -> None:
        self.order("access", address, strobes, int(word))

    def settle(self) -> None:
        assert self.order("settle", _LONGEST_WAIT), "the core stays busy"

    def read_word(self, offset: int) -> int:
        return self.read(offset // 4)

    def write_word(self, offset: int, word: int) -> None:
        self.write(offset // 4, word)

    wait_while_busy = settle

    def offer(self, slot: int, key: bytes, *, signs=True, lock=False, guard=False, gap=0) -> None:
        """Queue a key, or some words of one, for the side port."""
        for (word,) in struct.iter_unpack("<I", key):
            self.order("offer", gap, word, slot, int(signs), int(lock), int(guard))

    def state(self) -> dict[str, str]:
        return dict(zip(self._names, self._ask("state"), strict=True))

    @contextmanager
    def branch(self) -> Iterator[None]:
        """Afterwards, the core is as it was before."""
        self.order("branch")
        try:
            yield
        finally:
            self.order("return")

    def _ask(self, *words: object) -> list[str]:
        print(*words, file=self._process.stdin, flush=True)
        return self._process.stdout.readline().split()
