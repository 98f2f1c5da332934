"""The core on its own clock, at a ratio unrelated to the bus's."""

import os
import random

import cocotb
from checks import ABORTED, known_answer
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge, Timer
from under_test import ZERO, base_multiple
from wishbone import Device

from octacurve.spec import regmap
from octacurve.spec.commands import Command
from octacurve.spec.regmap import Outcome

CORE_PERIOD = int(os.environ["CORE_PERIOD"])


async def ready(dut):
    clock = Clock(dut.core_clk, CORE_PERIOD, impl="gpi")
    clock.start()
    device = Device(dut)
    await pulse_core_reset(dut)
    await device.reset()
    return device, clock


async def pulse_core_reset(dut):
    for level in (1, 0):
        await FallingEdge(dut.core_clk)
        dut.core_rst.value = level
    await FallingEdge(dut.clk)


async def abort(device):
    await device.write(regmap.ABORT, 1)
    assert await device.finish() == (Outcome.ABORTED, ZERO)


async def reset_bus(device):
    await device.reset()
    assert await device.status() == {}


async def reset_core(device):
    """A wipe that is all but over may still end well."""
    await pulse_core_reset(device.dut)
    await device.pause(8)
    is_cut_short = "busy" in await device.status()
    await device.interrupt()
    assert await device.status() == (ABORTED if is_cut_short else {"done": 1})


@cocotb.test()
@cocotb.parametrize(disturb=[abort, reset_bus, reset_core])
async def recovers(dut, disturb):
    device, _ = await ready(dut)
    await device.run(Command.WIPE)
    end = device.cycles
    for delay in [*range(6), *range(end - 42, end - 30), end + 5]:
        await device.start(Command.WIPE)
        await device.pause(delay)
        await disturb(device)
    await device.start(Command.EXCHANGE, scalar=random.randbytes(32), point=random.randbytes(32))
    await device.pause(random.randrange(1000, 2000))
    await disturb(device)
    await known_answer(device)


@cocotb.test()
async def a_stopped_clock_never_gives_a_stale_answer(dut):
    device, clock = await ready(dut)
    await known_answer(device)
    await device.start(Command.EXCHANGE, scalar=random.randbytes(32))
    await device.pause(200)
    clock.stop()
    await device.write(regmap.ABORT, 1)
    await device.pause(5000)
    assert await device.status() == {"busy": 1}
    clock.start()
    assert await device.finish() == (Outcome.ABORTED, ZERO)

    clock.stop()
    await device.start(Command.BASE_MULTIPLY, scalar=b"\x07" * 32)
    await device.pause(5000)
    assert await device.status() == {"busy": 1}
    clock.start()
    assert await device.finish() == (Outcome.OK, base_multiple(b"\x07" * 32))


async def gate(dut, clock, waking):
    """Stops the clock as soon as it may, and starts it `waking` cycles of the bus late."""
    while True:
        await FallingEdge(dut.core_clk_request)
        clock.stop()
        await RisingEdge(dut.core_clk_request)
        await ClockCycles(dut.clk, waking)
        clock.start()


@cocotb.test()
@cocotb.parametrize(waking=[1, 90])
async def the_clock_is_needed_only_on_request(dut, waking):
    device, clock = await ready(dut)
    await known_answer(device)
    await device.pause(4)
    assert not dut.core_clk_request.value
    cocotb.start_soon(gate(dut, clock, waking))
    for disturb in (abort, reset_bus):
        await device.start(Command.EXCHANGE, scalar=random.randbytes(32))
        await device.pause(random.randrange(300))
        await disturb(device)
        await device.pause(100)
        assert not dut.core_clk_request.value
        await disturb(device)  # while the clock stands still
        await known_answer(device)


@cocotb.test()
async def a_glitch_of_the_reset_between_edges_does_nothing(dut):
    device, _ = await ready(dut)
    await device.start(Command.WIPE)
    await device.pause(50)
    await FallingEdge(dut.core_clk)
    dut.core_rst.value = 1
    await Timer(CORE_PERIOD // 4)
    dut.core_rst.value = 0
    await FallingEdge(dut.clk)
    assert await device.finish() == (Outcome.OK, ZERO)


@cocotb.test()
async def a_reset_of_the_idle_engine_keeps_the_operands(dut):
    device, _ = await ready(dut)
    scalar = random.randbytes(32)
    await device.write(regmap.SCALAR, scalar)
    await pulse_core_reset(dut)
    await device.pause(3000)
    assert await device.run(Command.BASE_MULTIPLY) == (Outcome.OK, base_multiple(scalar))
