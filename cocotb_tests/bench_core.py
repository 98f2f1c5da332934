"""The whole core through its bus. `tests/` puts many more operands through a quicker harness."""

import random

import cocotb
from builds import PROTECTED
from checks import ABORTED, known_answer, ready
from under_test import BASE, BUILD, BY_BASE, CURVE, MAP, SIZE, ZERO, base_multiple, padded
from wishbone import Device

from octacurve.sim import reference as ref
from octacurve.spec import regmap
from octacurve.spec.commands import Command
from octacurve.spec.regmap import Outcome

DIGITS = {"tiny": 0, "fast": 5, "compact": 1, "turbo": 17}
CURVES = ["25519", "448", "mote159", "mote191", "mote223", "mote255"]  # by their codes, from 1


async def readable(device):
    """Every word of the address space that isn't zero."""
    words = {address: await device.access(address) for address in range(1 << regmap.ADDRESS_BITS)}
    return {4 * address: word for address, word in words.items() if word}


@cocotb.test()
async def reset_wipes_and_reports_nothing(dut):
    device = Device(dut)
    await device.reset(wait=False)
    assert await device.status() == {"busy": 1}
    await device.poll()
    capabilities = DIGITS[BUILD.profile.name] << 8 | CURVES.index(BUILD.curve.name) + 1
    assert await readable(device) == {0x0: 0x4F435441, 0x4: 0x0001_0003, 0x8: capabilities}


@cocotb.test()
async def exchange(dut):
    device = await ready(dut)
    scalar, u = random.randbytes(SIZE), random.randbytes(SIZE - 1) + b"\xff"
    answer = await device.run(Command.EXCHANGE, scalar=scalar, point=u)
    assert answer == (Outcome.OK, padded(CURVE.exchange(scalar, u)))


@cocotb.test()
async def a_protected_command_needs_both_random_operands(dut):
    device = await ready(dut)
    names = ("scalar", "random_scale", "random_blind")
    operands = {name: random.randbytes(SIZE) for name in names}
    answer = await device.run(PROTECTED[BY_BASE], **BASE, **operands)
    assert answer == (Outcome.OK, base_multiple(operands["scalar"]))
    del operands[random.choice(names[1:])]  # the last command's must not serve again
    answer = await device.run(PROTECTED[BY_BASE], **BASE, **operands)
    assert answer == (Outcome.MISSING_OPERAND, ZERO)


@cocotb.test()
async def only_a_finished_result_can_be_read(dut):
    device = await ready(dut)
    await known_answer(device)
    public = {register.offset for register in MAP.registers if register.words == 1}
    result = set(range(regmap.RESULT.offset, regmap.RESULT.offset + SIZE, 4))
    for operand in regmap.OPERANDS:
        await device.write(operand, b"\xa5" * SIZE)
    assert set(await readable(device)) - public == result
    await device.start(BY_BASE, **BASE)
    assert set(await readable(device)) <= public
    await device.finish()
    assert await device.run(Command.WIPE) == (Outcome.OK, ZERO)


@cocotb.test()
async def operands_do_not_outlive_their_command(dut):
    device = await ready(dut)
    await device.run(Command.WIPE, scalar=b"\xa5" * SIZE)
    assert await device.run(BY_BASE, **BASE) == (Outcome.MISSING_OPERAND, ZERO)


@cocotb.test()
async def refused_writes_disturb_nothing(dut):
    device = await ready(dut)
    scalar = random.randbytes(SIZE)
    await device.write(regmap.SCALAR, scalar)
    await device.access(regmap.SCALAR.address, 0xFFFF_FFFF, select=0)
    for code in {*range(10), 8 | Command.WIPE, 1 << 31 | Command.EXCHANGE} - {*MAP.commands}:
        await device.write(regmap.COMMAND, code)
        assert await device.status() == {"unknown_command": 1}
    await device.access(regmap.SCALAR.address, 0xFFFF_FFFF, select=0b0111)
    await device.access(regmap.COMMAND.address, Command.WIPE, select=0b0001)
    await device.write(regmap.ABORT, 0)
    mapped = {r.address + n for r in MAP.registers if r.access != "read" for n in range(r.words)}
    for address in set(range(1 << regmap.ADDRESS_BITS)) - mapped:
        await device.access(address, 1)
    assert await device.status() == {"unknown_command": 1, "partial_write": 1}

    await device.start(BY_BASE, **BASE)
    assert await device.status() == {"busy": 1}
    await device.write(regmap.SCALAR, ZERO)
    assert await device.status() == {"busy": 1, "busy_write": 1}
    assert await device.finish() == (Outcome.OK, base_multiple(scalar))
    cycles = device.cycles

    await device.start(BY_BASE, scalar=scalar, **BASE)
    await device.write(regmap.COMMAND, Command.EXCHANGE)
    assert await device.finish() == (Outcome.OK, base_multiple(scalar))
    assert await device.status() == {"done": 1, "busy_write": 1}
    assert device.cycles == cycles


@cocotb.test()
async def an_operand_is_either_stored_or_flagged(dut):
    device = await ready(dut)
    await device.run(Command.WIPE)
    flags = set()
    for delay in range(device.cycles - 2, device.cycles + 2):
        await device.start(Command.WIPE)
        await device.pause(delay)
        await device.access(regmap.SCALAR.address, 8)  # a bit that clamping keeps
        await device.interrupt()
        is_flagged = "busy_write" in await device.status()
        flags.add(is_flagged)
        for word in range(1, SIZE // 4):
            await device.access(regmap.SCALAR.address + word, 0)
        stored = Outcome.OK, base_multiple(ref.to_bytes(8, SIZE))
        lacking = Outcome.MISSING_OPERAND, ZERO
        assert await device.run(BY_BASE, **BASE) == (lacking if is_flagged else stored)
    assert flags == {False, True}


@cocotb.test()
async def interrupt(dut):
    device = await ready(dut)
    await device.write(regmap.EV_ENABLE, 0)
    await device.start(Command.WIPE)
    await device.poll()
    assert (await device.read(regmap.EV_PENDING), dut.irq.value) == (1, 0)
    await device.write(regmap.EV_ENABLE, 1)
    await device.write(regmap.EV_PENDING, 0)
    assert dut.irq.value
    await device.write(regmap.EV_PENDING, 1)
    assert (await device.status(), dut.irq.value) == ({"done": 1}, 0)
    await device.run(Command.WIPE)
    await device.start(Command.WIPE)
    assert not dut.irq.value


@cocotb.test()
async def an_abort_takes_a_fixed_time_whenever_it_comes(dut):
    device = await ready(dut)
    times = set()
    await device.run(Command.WIPE)
    around_the_end = range(device.cycles - MAP.mailbox_words - 13, device.cycles + 3)
    cases = [(Command.WIPE, delay) for delay in around_the_end]
    for command, delay in cases + [(Command.EXCHANGE, delay) for delay in range(12)]:
        await device.start(command, scalar=ZERO)
        await device.pause(delay)
        await device.write(regmap.ABORT, 1)
        assert await device.status() == {"busy": 1}
        assert await device.finish() == (Outcome.ABORTED, ZERO)
        assert await device.status() == ABORTED
        times.add(device.cycles - delay)
    assert len(times) == 1
    await known_answer(device)
