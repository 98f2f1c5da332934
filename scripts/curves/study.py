"""The proxy has no unit. It counts each change of a flip-flop, a RAM bit or a RAM's address line.

It leaves out the logic between flip-flops, the clock tree and static power. The cores for 25519
and 448 also sign and verify, and their area includes that.
"""

from array import array
from functools import partial

from octacurve.errors import ToolError
from octacurve.fpga.area import ECP5
from octacurve.protocol.requests import Exchange
from octacurve.sim.core.target import CoreTarget
from octacurve.sim.reference import to_int
from octacurve.spec.build import Build, every_curve_and_profile
from octacurve.spec.commands import Command
from octacurve.spec.regmap import POINT, SCALAR, Outcome
from octacurve.tools.markdown import table

from ..cores.measure import area
from ..probe.model import Probe
from ..report.sources import verilog
from ..report.study import Bar, Figures, Job, Study
from ..report.workload import cases, most_cycles


def _measure(build: Build) -> dict[str, int]:
    _, request, expected = case = next(cases(build.curve))
    assert isinstance(request, Exchange)
    assert isinstance(expected, bytes)
    cycles = most_cycles(CoreTarget(build), [case])["exchange"]
    probe = Probe(build)
    probe.start(Command.EXCHANGE, {SCALAR: to_int(request.scalar), POINT: to_int(request.u)})
    changes, of_addresses = (array("h", [0]) * cycles for _ in range(2))
    probe.record(changes.buffer_info()[0], of_addresses.buffer_info()[0])
    probe.run(cycles)
    probe.stop_recording()
    if probe.finish() != (Outcome.OK, to_int(expected)):
        raise ToolError(f"the answer of the probed {build.label} core is wrong")
    return area(build, ECP5) | {"cycles": cycles, "changes": sum(changes)}


def _jobs(_effort: float) -> dict[str, Job]:
    builds = every_curve_and_profile()
    return {build.label: Job(partial(_measure, build), [verilog(build)]) for build in builds}


def _bars(figures: Figures) -> list[Bar]:
    return [Bar(f"{label} ECP5, dsps", own["dsps"], "<=", 0) for label, own in figures.items()]


def _tables(figures: Figures) -> dict[str, str]:
    columns = {"luts": "ECP5 LUT4s", "cycles": "Cycles", "changes": "Changes (energy proxy)"}
    rows = ((label, *map(own.get, columns)) for label, own in figures.items())
    return {"curves": table(("One key exchange", *columns.values()), rows)}


STUDY = Study("curves", _jobs, _bars, _tables)
