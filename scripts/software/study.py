"""Our library is compiled as `octacurve batch` compiles it, and the others as suits them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from octacurve.sim.cpu.cross_compile import Compilation
from octacurve.spec.build import Build
from octacurve.spec.curves import CURVE448, CURVE25519, MOTE_CURVES, Curve
from octacurve.tools.markdown import table

from ..report.sources import COMPILER, CORTEX_M, SERVER, VEXRISCV, c_library, files, verilog
from ..report.study import Bar, Figures, Job, Study
from ..report.workload import OPERATIONS
from . import libraries, mote
from .libraries import Library
from .timing import time_library

_CPUS = {"vexriscv": "VexRiscv", "cortex-m4": "M4", "cortex-m3": "M3"}
# With clang, or at the other level, both of the others are slower on the whole.
_THEIR_BEST = {"vexriscv": "-Os", "cortex-m4": "-O2", "cortex-m3": "-O2"}
_HARNESS = files("harness", "scripts/software/subjects/*.[ch]")
_MOST = {
    "VexRiscv, `large`": {"exchange": 2_500_000, "sign": 800_000, "verify": 2_800_000},
    "M4, `large`": {"exchange": 366_933, "sign": 280_000, "verify": 750_000},
    "M4, `small`": {"flash": 12_000, "stack": 2_400},
    "M4, 448": {"sign": 2_000_000, "verify": 4_500_000},
    "M4, driver": {"flash": 7_000},
    "M3, `large`": {"exchange": 2_800_000},
}


class Subject(NamedTuple):
    compilation: Compilation
    library: Callable[[Compilation], Library] = libraries.octacurve
    curve: Curve = CURVE25519
    core: Build | None = None

    def measure(self) -> dict[str, Any]:
        compilation, library = self.compilation, self.library(self.compilation)
        compiler = compilation.compiler, compilation.compiler_version, compilation.optimisation
        return time_library(compilation, library, self.curve, self.core) | {
            "flash": libraries.flash(compilation, library),
            "compiler": " ".join(compiler),
        }


def _subjects(cpu: str) -> Iterator[tuple[str, Subject]]:
    ours, theirs = Compilation(cpu), Compilation(cpu, compiler="gcc", optimisation=_THEIR_BEST[cpu])
    yield "`large`", Subject(ours)
    if cpu == "cortex-m4":
        yield "`small`", Subject(Compilation(cpu, "small"))
        yield "protected", Subject(ours, partial(libraries.octacurve, protect=True))
        yield "448", Subject(ours, partial(libraries.octacurve, curve=CURVE448), CURVE448)
        driver = partial(libraries.octacurve, software=False)
        for name, with_hash in (("driver", False), ("driver, `--hash`", True)):
            core = Build.named("fast", with_hash=with_hash)
            yield name, Subject(Compilation(cpu, with_hash=with_hash), driver, core=core)
    yield "Monocypher", Subject(theirs, libraries.monocypher)
    yield "ref10", Subject(theirs, libraries.ref10)


def _jobs(_effort: float) -> dict[str, Job]:
    jobs = {}
    for cpu, title in _CPUS.items():
        for name, subject in _subjects(cpu):
            sources = [_HARNESS, *COMPILER, *(VEXRISCV if cpu == "vexriscv" else CORTEX_M)]
            sources += [c_library] if subject.library is not libraries.ref10 else []
            sources += [verilog(subject.core)] if subject.core else []
            jobs[f"{title}, {name}"] = Job(subject.measure, sources)
    for curve in MOTE_CURVES:
        sources = [c_library, SERVER, *COMPILER, *CORTEX_M]
        jobs[f"M3, {curve.name}"] = Job(partial(mote.measure, curve), sources)
    return jobs


def _bars(figures: Figures) -> Iterator[Bar]:
    for name, limits in _MOST.items():
        for key, limit in limits.items():
            yield Bar(f"{name}, {key}", figures[name][key], "<=", limit)
    for curve, cycles in mote.PAPER_CYCLES.items():
        name = f"M3, {curve}"
        yield Bar(f"{name}, exchange", figures[name]["exchange"], "<", cycles)
        yield Bar(f"{name}, flash", figures[name]["flash"], "<=", mote.MOST_FLASH)


def _tables(figures: Figures) -> dict[str, str]:
    columns = OPERATIONS | {"flash": "Flash", "stack": "Stack"}
    rows = ((name, *map(own.get, columns)) for name, own in figures.items() if "sign" in own)
    return {"software": table(("CPU, library", *columns.values()), rows)}


STUDY = Study("software", _jobs, _bars, _tables, is_published=True)
