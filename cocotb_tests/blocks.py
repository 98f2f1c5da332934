"""The blocks of several builds, side by side in one model."""

from types import SimpleNamespace

from amaranth.back import verilog
from amaranth.hdl import Module, Signal, Value
from amaranth.lib.wiring import In
from builds import EVERY_BUILD
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge
from under_test import BUILD

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.engine.divsteps import Divsteps
from octacurve.rtl.engine.register_file import RegisterFile
from octacurve.rtl.engine.selector import Selector
from octacurve.rtl.engine.sequencer import Sequencer
from octacurve.rtl.engine.units import addsub_of, multiplier_of
from octacurve.rtl.machine import Machine

TAG_BITS = 6
ROM_SELECT = 1 << 6
FLUSH_CYCLES = 256


def rom(element):
    pattern = 0x0123456789ABCDEF * (2 ** (element.bits - 64) + 2 ** (element.bits // 3) + 1)
    return {0: element.field.p, 1: pattern % (1 << element.bits), 17: (1 << element.bits) - 1}


def _name(unit, build):
    return f"{unit}_{build.curve.name}_{build.profile.name}"


def generate(arithmetic, others):
    """The builds in `arithmetic` get their arithmetic units; those in `others`, the rest."""
    units = {"selector": Selector()}
    for build in map(EVERY_BUILD.get, arithmetic):
        machine = Machine.of(build)
        units[_name("multiplier", build)] = multiplier_of(machine)
        units[_name("addsub", build)] = addsub_of(machine)
        if machine.has_divsteps:
            units[_name("divsteps", build)] = Divsteps(machine.element, TAG_BITS)
    for build in map(EVERY_BUILD.get, others):
        element = build.plan.element
        units[_name("register_file", build)] = RegisterFile(
            Machine(build.plan), rom(element), ROM_SELECT.bit_length()
        )
        units[_name("sequencer", build)] = Sequencer(compile_commands(build))

    m, ports = Module(), []
    for name, unit in units.items():
        m.submodules[name] = unit
        for path, member, value in unit.signature.flatten(unit):
            inner = Value.cast(value)
            outer = Signal(len(inner), name="_".join([name, *path]))
            m.d.comb += inner.eq(outer) if member.flow == In else outer.eq(inner)
            ports.append(outer)
    return verilog.convert(m, name="blocks", ports=ports, emit_src=False)


async def start(dut, unit):
    """Reset the model and return the ports of `unit`. Benches act on falling edges."""
    prefix = "selector_" if unit == "selector" else f"{_name(unit, BUILD)}_"
    ports = {
        name.removeprefix(prefix): port for name, port in dut._items() if name.startswith(prefix)
    }
    Clock(dut.clk, 2, impl="gpi").start()
    await reset(dut, FLUSH_CYCLES)
    return SimpleNamespace(**ports)


async def reset(dut, cycles):
    dut.rst.value = 1
    await ClockCycles(dut.clk, cycles)
    await FallingEdge(dut.clk)
    dut.rst.value = 0


async def play(dut, ports, inputs, outputs):
    """Apply one dict of `inputs` a cycle; return what each of `outputs` showed in each cycle."""
    seen = {name: [] for name in outputs}
    for values in inputs:
        for name, value in values.items():
            getattr(ports, name).value = int(value)
        for name in outputs:
            seen[name].append(int(getattr(ports, name).value))
        await FallingEdge(dut.clk)
    return seen
