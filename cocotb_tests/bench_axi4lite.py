"""What AXI4-Lite adds to `bench_bus`: channels that move, and stall, on their own."""

import random

import cocotb
from bus_masters import AxiLiteDevice
from cocotb.triggers import ClockCycles, RisingEdge
from under_test import base_multiple
from wishbone import PERIOD

from octacurve.spec import regmap
from octacurve.spec.commands import Command

test = cocotb.test(timeout_time=1_000_000 * PERIOD)


async def ready(dut):
    device = AxiLiteDevice(dut)
    await device.reset()
    return device


async def read_constants(device, times):
    """Queues every read at once, so that they follow each other as closely as the slave allows."""
    answers = {regmap.ID.offset: b"ATCO", regmap.VERSION.offset: b"\3\0\1\0", 0x7FC: bytes(4)}
    offsets = random.choices(list(answers), k=times)
    reads = [cocotb.start_soon(device.load(offset)) for offset in offsets]
    assert [await read for read in reads] == [answers[offset] for offset in offsets]


@test
async def a_command_amid_other_reads(dut):
    device, stalls = await ready(dut), 0.3
    scalar = random.randbytes(32)
    device.stall(stalls)
    reads = cocotb.start_soon(read_constants(device, 100))
    for value in (random.randbytes(256), scalar):  # the first covers every operand
        await device.store(regmap.SCALAR.offset, value)
    await device.write(regmap.COMMAND, Command.BASE_MULTIPLY)
    await reads

    device.stall(0)  # pausing is slow to simulate
    await device.interrupt()
    device.stall(stalls)
    assert await device.status() == {"done": 1}
    assert await device.load(regmap.RESULT.offset, 32) == base_multiple(scalar)


@test
async def neither_direction_starves_the_other(dut):
    device = await ready(dut)
    for flood, single in [
        (device.store(0x400, bytes(400)), device.load(0)),
        (device.load(0x400, 400), device.store(0x400, bytes(4))),
    ]:
        flooding = cocotb.start_soon(flood)
        await ClockCycles(dut.clk, 10)
        await single
        assert not flooding.done()
        await flooding


@test
async def responses_wait_unchanged_for_a_stalled_master(dut):
    device = await ready(dut)
    await device.write(regmap.COMMAND, Command.WIPE)
    device.master.read_if.r_channel.pause = device.master.write_if.b_channel.pause = True
    read = cocotb.start_soon(device.status())
    write = cocotb.start_soon(device.write(regmap.EV_ENABLE, 1))
    await RisingEdge(dut.irq)  # the status has changed since it was read
    assert (dut.s_axi_rvalid.value, dut.s_axi_bvalid.value) == (1, 1)
    device.stall(0)
    await write
    assert await read == {"busy": 1}


@test
async def a_read_of_one_byte_finds_it_in_its_word(dut):
    device = await ready(dut)
    assert [await device.load(offset, 1) for offset in range(4)] == [b"A", b"T", b"C", b"O"]


@test
async def reset_drops_waiting_responses(dut):
    device = await ready(dut)
    device.master.read_if.r_channel.pause = device.master.write_if.b_channel.pause = True
    device.master.init_read(0, 4)
    device.master.init_write(regmap.EV_ENABLE.offset, b"\1\0\0\0")
    await ClockCycles(dut.clk, 20)
    assert (dut.s_axi_rvalid.value, dut.s_axi_bvalid.value) == (1, 1)
    dut.aresetn.value = 0
    await ClockCycles(dut.clk, 2)
    assert (dut.s_axi_rvalid.value, dut.s_axi_bvalid.value) == (0, 0)
    dut.aresetn.value = 1
    device.stall(0)
    await ClockCycles(dut.clk, 2)
    assert (await device.status(), await device.read(regmap.EV_ENABLE)) == ({"busy": 1}, 0)
