"""The host's end of subjects/measure.c: run a library on its CPU, and check its answers."""

import json
import struct
from collections.abc import Sequence
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from migen import ClockDomain

from octacurve import soc
from octacurve.errors import ToolError
from octacurve.protocol.messages import whole
from octacurve.protocol.requests import Exchange, Public, Request, Sign, Verify
from octacurve.sim.cpu.cortex_m import CortexMBoard, link_for_board
from octacurve.sim.cpu.cross_compile import Compilation, compile_application
from octacurve.sim.cpu.server import Machine
from octacurve.sim.cpu.soc_model import SocSimulation, build_soc
from octacurve.sim.cpu.vexriscv import WATCHDOG_CYCLES
from octacurve.sim.cpu.vexriscv_firmware import link_for_soc
from octacurve.soc.simulated import ROM_FILE, SimulatedSoC
from octacurve.spec.build import PLAIN_BUILDS, Build
from octacurve.spec.curves import CURVE25519, Curve
from octacurve.tools.cache import KeyPart, cached

from ..report.workload import MESSAGE_BYTES, OPERATIONS, Case, cases
from .libraries import SUBJECTS, Library, curve_flag


def time_library(
    compilation: Compilation,
    library: Library,
    curve: Curve = CURVE25519,
    core: Build | None = None,
) -> dict[str, int]:
    """Return each operation's ticks, and the deepest stack. Only a Cortex-M can have a `core`."""
    timed = [case for case in cases(curve, verifications=1) if case.operation in OPERATIONS]
    flags = [curve_flag(curve)]
    application = compile_application(compilation, [SUBJECTS / "measure.c"], flags)
    objects = [*library.own, *library.adaptor, *application]
    if compilation.cpu == "vexriscv":
        assert core is None
        return _run_on_soc(compilation, objects, timed)
    return _run(CortexMBoard(compilation.cpu, link_for_board(compilation, objects), core), timed)


def _run_on_soc(
    compilation: Compilation, objects: list[Path], timed: Sequence[Case]
) -> dict[str, int]:
    """This is the slow simulator, so its results are cached."""
    model = build_soc(_soc_with_core_stopped, ["core stopped"])
    hardware: list[KeyPart] = [
        Path(soc.__path__[0]),
        *map(version, ("litex", "pythondata-cpu-vexriscv")),
    ]
    rom, file = link_for_soc(compilation, objects, model.include_dir), "figures.json"

    def simulate(folder: Path) -> None:
        machine = SocSimulation(model, rom, WATCHDOG_CYCLES)
        (folder / file).write_text(json.dumps(_run(machine, timed)))

    key: list[KeyPart] = [Path(__file__), repr(timed), rom / ROM_FILE, *hardware]
    figures: dict[str, int] = json.loads(
        (cached("timing", key, simulate, f"Timing on {compilation}") / file).read_text()
    )
    return figures


def _soc_with_core_stopped() -> SimulatedSoC:
    """The demo SoC, which simulates faster while the core gets no clock."""
    design = SimulatedSoC(PLAIN_BUILDS["compact"], core_domain="stopped")
    design.cd_stopped = ClockDomain()
    return design


def _run(machine: Machine, timed: Sequence[Case]) -> dict[str, int]:
    figures = {"stack": 0}
    room = 4 * -(-timed[0].request.curve.operand_bytes // 4)
    asked = struct.Struct(f"<I{room}s{2 * room}s{MESSAGE_BYTES}s")
    answered = struct.Struct(f"<3I{2 * room}s")
    with closing(machine):
        for operation, request, expected in timed:
            reply = machine.exchange(asked.pack(*_encode(request)), answered.size)
            succeeded, figures[operation], stack, output = answered.unpack(reply)
            if not succeeded or (isinstance(expected, bytes) and not output.startswith(expected)):
                raise ToolError(f"the answer for {operation} is wrong")
            figures["stack"] = max(figures["stack"], stack)
    return figures


def _encode(request: Request) -> tuple[int, bytes, bytes, bytes]:
    """Return measure.c's number for the operation, the key, the operand and the message."""
    match request:
        case Exchange(scalar, u):
            return 0, scalar, u, b""
        case Public(seed):
            return 1, seed, b"", b""
        case Sign(seed, message):
            return 2, seed, b"", whole(message)
        case Verify(public, message, signature):
            return 3, public, signature, whole(message)
    raise ValueError(f"The benchmark has no {type(request).__name__}.")
