"""The whole accelerator, behind its streams."""

from functools import reduce
from operator import or_
from typing import Any

from amaranth.hdl import Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.build import Build

from ..commands.compiler import compile_commands
from ..lib.ram import small_ram
from .cluster import Cluster, clusters
from .intake import Intake
from .outlet import Outlet
from .ports import Packets, Receipt, engine_bits


def watchdog_bits(build: Build) -> int:
    """It ticks more rarely than twice a typical run, which no verification or queue comes near."""
    return (2 * max(map(compile_commands(build).cycles, build.entries))).bit_length()


class Pool(wiring.Component):
    requests: In(Packets)
    answers: Out(Packets)

    def __init__(self, build: Build) -> None:
        self._build = build
        super().__init__()

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        build = self._build
        m.submodules.intake = intake = Intake(build)
        m.submodules.outlet = outlet = Outlet(build)
        wiring.connect(m, wiring.flipped(self.requests), intake.requests)
        wiring.connect(m, outlet.answers, wiring.flipped(self.answers))

        m.submodules.receipts = receipts = small_ram(Receipt.size, 1 << engine_bits(build))
        keep, look_up = receipts.write_port(), receipts.read_port(domain="comb")
        m.d.comb += [
            keep.addr.eq(intake.load.engine),
            keep.data.eq(intake.receipt),
            keep.en.eq(intake.load.ends),
            look_up.addr.eq(outlet.fetch.engine),
            outlet.receipt.eq(look_up.data),
        ]

        time = Signal(watchdog_bits(build) + 1)
        m.d.sync += time.eq(time[:-1] + 1)
        groups = [Cluster(build, engines) for engines in clusters(build)]
        for number, cluster in enumerate(groups):
            m.submodules[f"cluster{number}"] = cluster
            m.d.comb += cluster.tick.eq(time[-1])
        _fan_out(m, intake.load, [cluster.load for cluster in groups])
        _fan_out(m, outlet.fetch, [cluster.fetch for cluster in groups])
        return m


def _fan_out(m: Module, port: Any, ends: list[Any]) -> None:
    """What comes back is ORed."""
    for name, member in port.signature.members.items():
        own, theirs = getattr(port, name), [getattr(end, name) for end in ends]
        if member.flow == Out:
            m.d.comb += [each.eq(own) for each in theirs]
        else:
            m.d.comb += own.eq(reduce(or_, map(Value.cast, theirs)))
