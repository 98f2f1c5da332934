"""Engines that lie side by side, and share a divstep unit."""

from functools import reduce
from operator import or_
from typing import Any

from amaranth.hdl import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from octacurve.spec.build import Build

from ..commands.compiler import compile_commands
from ..engine.shared_divsteps import SharedDivsteps
from ..lib.pipeline import register
from .ports import fetch_port, load_port
from .runner import Runner

MOST_ENGINES = 4  # their operands then meet in one LUT


def clusters(build: Build) -> list[range]:
    """The engines of each, as evenly as they go."""
    count = -(-build.engines // MOST_ENGINES)
    return [
        range(n * build.engines // count, (n + 1) * build.engines // count) for n in range(count)
    ]


class Cluster(wiring.Component):
    """The ports are those of all engines, with a register each way. Others' bits are zero."""

    def __init__(self, build: Build, engines: range) -> None:
        self._build, self._engines = build, engines
        super().__init__(
            {"load": In(load_port(build)), "fetch": In(fetch_port(build)), "tick": In(1)}
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        load, fetch, engines = self.load, self.fetch, self._engines
        runners = [Runner(self._build) for _ in engines]
        machine = compile_commands(self._build).machine
        if machine.shares_divsteps:
            m.submodules.inverter = inverter = SharedDivsteps(machine, len(runners))
            for runner, loan in zip(runners, inverter.loans, strict=True):
                wiring.connect(m, runner.loan, loan)

        def hop(value: Value, name: str) -> Signal:
            stored = Signal(len(value), name=name)
            m.d.sync += stored.eq(value)
            return stored

        tick, job = hop(self.tick, "tick"), register(m, load.job, "job")
        address, word = register(m, load.address, "address"), register(m, load.word, "word")
        wanted = register(m, fetch.address, "wanted")
        for number, runner in zip(engines, runners, strict=True):
            m.submodules[f"runner{number}"] = runner
            is_loaded, is_read = load.engine == number, fetch.engine == number
            m.d.comb += [
                runner.tick.eq(tick),
                runner.load.writes.eq(hop(load.writes & is_loaded, f"writes{number}")),
                runner.load.address.eq(address),
                runner.load.word.eq(word),
                runner.load.ends.eq(hop(load.ends & is_loaded, f"loaded{number}")),
                runner.load.job.eq(job),
                runner.fetch.reads.eq(hop(fetch.reads & is_read, f"reads{number}")),
                runner.fetch.address.eq(wanted),
                runner.fetch.ends.eq(hop(fetch.ends & is_read, f"fetched{number}")),
            ]
        own = slice(engines.start, engines.stop)
        replies = reduce(or_, (runner.fetch.reply.as_value() for runner in runners))
        m.d.comb += [
            load.free[own].eq(hop(Cat(runner.load.free for runner in runners), "free")),
            fetch.done[own].eq(hop(Cat(runner.fetch.done for runner in runners), "done")),
            fetch.reply.eq(register(m, replies, "reply")),
        ]
        return m
