"""The arithmetic units that a machine has, and how their results meet."""

from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from amaranth.hdl import Cat, Module, Mux, Value

from octacurve.spec.narrow_plan import NarrowPlan
from octacurve.spec.wide_plan import WidePlan

from ..lib.pipeline import register
from ..machine import Machine
from ..modmul.multiplier import Multiplier
from ..modmul.narrow import NarrowMultiplier
from ..modmul.wide import WideMultiplier
from .addsub import AddSub
from .wide_addsub import WideAddSub


def multiplier_of(machine: Machine) -> NarrowMultiplier | Multiplier | WideMultiplier:
    if isinstance(machine.plan, NarrowPlan):
        return NarrowMultiplier(machine.plan, machine.register_bits)
    if isinstance(machine.plan, WidePlan):
        return WideMultiplier(machine.plan, machine.register_bits)
    return Multiplier(machine.plan, machine.register_bits)


def addsub_of(machine: Machine) -> AddSub | WideAddSub:
    if isinstance(machine.plan, WidePlan):
        return WideAddSub(machine.plan, machine.register_bits)
    return AddSub(machine.element, machine.register_bits)


class Results(NamedTuple):
    """What a `result_port` shows."""

    announce: Value
    result_tag: Value
    result: Value

    @classmethod
    def merged(cls, *units: Any) -> "Results":
        """The schedule keeps them apart, and idle ones give zero."""
        tag = units[0].result_tag
        for unit in units[1:]:
            tag = Mux(unit.announce, unit.result_tag, tag)
        results = reduce(or_, (unit.result for unit in units))
        return cls(Cat(unit.announce for unit in units).any(), tag, results)

    def delayed(self, m: Module) -> "Results":
        return Results(
            *(register(m, each, f"late_{name}") for name, each in self._asdict().items())
        )
