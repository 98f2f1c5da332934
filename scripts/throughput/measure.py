"""Cycles of the stream port, fed and drained without a pause."""

from contextlib import closing
from itertools import cycle, islice

from octacurve.errors import ToolError
from octacurve.protocol.packets import request_packet
from octacurve.sim.core.stream_model import StreamModel
from octacurve.sim.core.stream_target import StreamTarget
from octacurve.spec.build import Build
from octacurve.spec.packets import Job

from ..report.workload import cases

BATCH = 64
_ROUNDS = 4  # jobs for each engine, of which the first lets them fall into step


def _finishes(build: Build, operation: str, count: int) -> list[int]:
    wanted = list(islice(cycle(c for c in cases() if c.operation == operation), count))
    with closing(StreamTarget(build)) as target:
        answers = [wait() for _, wait in [target.submit(case.request) for case in wanted]]
    if [answer.result for answer in answers] != [case.expected for case in wanted]:
        raise ToolError(f"an answer for {operation} is wrong")
    return sorted(answer.finished_at or 0 for answer in answers)


def cycles(build: Build) -> dict[str, int]:
    """For a whole `batch` of exchanges; and for each job, once the engines are full."""
    figures, engines = {"batch": _finishes(build, "exchange", BATCH)[-1]}, build.engines
    for operation in ("exchange", "verify"):
        finishes = _finishes(build, operation, _ROUNDS * engines)
        figures[operation] = -(-(finishes[-1] - finishes[engines - 1]) // len(finishes[engines:]))
    return figures


def port_cycles(build: Build, job: Job) -> int:
    """The port's own time for a job. Without its last byte, a request costs an engine nothing."""
    packet = request_packet(build, 0, job, *[bytes(32)] * len(job.operands))[:-1]
    with closing(StreamModel(build)) as port:
        for _ in range(build.engines + 2 * job.hashes):
            port.send(packet)
        finishes = [port.receive().finished_at for _ in range(build.engines + 2 * job.hashes)]
    return finishes[-1] - finishes[-2]
