"""The whole core through its bus. `tests/` puts many more operands through a quicker harness."""

import os
import random

import cocotb
from wishbone import Device

from octacurve.rtl import regmap
from octacurve.rtl.regmap import Command, Outcome
from octacurve.sim import reference as ref

ZERO = bytes(32)
ABORTED = {"done": 1, "outcome": Outcome.ABORTED}


async def ready(dut):
    device = Device(dut)
    await device.reset()
    return device


def base_multiple(scalar):
    return ref.encode(ref.multiply(ref.to_int(scalar) % 2**255, ref.BASE))


async def known_answer(device):
    scalar = random.randbytes(32)
    answer = await device.run(Command.BASE_MULTIPLY, scalar=scalar)
    assert answer == (Outcome.OK, base_multiple(scalar))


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
    capabilities = int(os.environ["DIGITS"]) << 8 | 1
    assert await readable(device) == {0x0: 0x4F435441, 0x4: 0x0001_0000, 0x8: capabilities}


@cocotb.test()
async def x25519(dut):
    device = await ready(dut)
    scalar, u = random.randbytes(32), random.randbytes(31) + b"\xff"
    answer = await device.run(Command.EXCHANGE, scalar=scalar, point=u)
    assert answer == (Outcome.OK, ref.x25519(scalar, u))


@cocotb.test()
async def point_multiplication(dut):
    device = await ready(dut)
    scalar, point = random.randbytes(32), base_multiple(random.randbytes(32))
    answer = await device.run(Command.POINT_MULTIPLY, scalar=scalar, point=point)
    assert answer == (Outcome.OK, ref.ed25519_mul(scalar, point))


@cocotb.test()
async def verification(dut):
    device = await ready(dut)
    seed = random.randbytes(32)
    public, signature = ref.ed25519_public(seed), ref.ed25519_sign(seed, b"bench")
    challenge = ref.hash_to_scalar(signature[:32] + public, b"bench")
    operands = {"point": public, "signature_r": signature[:32], "signature_s": signature[32:]}
    answer = await device.run(Command.VERIFY, scalar=ref.to_bytes(challenge), **operands)
    assert answer == (Outcome.OK, ref.to_bytes(regmap.VERDICT_VALID))
    answer = await device.run(Command.VERIFY, scalar=ref.to_bytes(challenge ^ 1), **operands)
    assert answer == (Outcome.BAD_SIGNATURE, ZERO)


@cocotb.test()
async def a_protected_command_needs_both_random_operands(dut):
    device = await ready(dut)
    names = ("scalar", "random_scale", "random_blind")
    operands = {name: random.randbytes(32) for name in names}
    answer = await device.run(Command.PROTECTED_BASE_MULTIPLY, **operands)
    assert answer == (Outcome.OK, base_multiple(operands["scalar"]))
    del operands[random.choice(names[1:])]  # the last command's must not serve again
    answer = await device.run(Command.PROTECTED_BASE_MULTIPLY, **operands)
    assert answer == (Outcome.NO_RANDOMNESS, ZERO)


@cocotb.test()
async def only_a_finished_result_can_be_read(dut):
    device = await ready(dut)
    await known_answer(device)
    public = {register.offset for register in regmap.REGISTERS if register.words == 1}
    result = set(range(regmap.RESULT.offset, regmap.RESULT.offset + 32, 4))
    for operand in regmap.OPERANDS:
        await device.write(operand, b"\xa5" * 32)
    assert set(await readable(device)) - public == result
    await device.start(Command.BASE_MULTIPLY)
    assert set(await readable(device)) <= public
    await device.finish()
    assert await device.run(Command.WIPE) == (Outcome.OK, ZERO)


@cocotb.test()
async def operands_do_not_outlive_their_command(dut):
    device = await ready(dut)
    await device.run(Command.WIPE, scalar=b"\xa5" * 32)
    assert await device.run(Command.BASE_MULTIPLY) == (Outcome.OK, base_multiple(ZERO))


@cocotb.test()
async def refused_writes_disturb_nothing(dut):
    device = await ready(dut)
    scalar = random.randbytes(32)
    await device.write(regmap.SCALAR, scalar)
    await device.access(regmap.SCALAR.address, 0xFFFF_FFFF, select=0)
    for code in (0, 9, 8 | Command.WIPE, 1 << 31 | Command.EXCHANGE):
        await device.write(regmap.COMMAND, code)
        assert await device.status() == {"unknown_command": 1}
    await device.access(regmap.SCALAR.address, 0xFFFF_FFFF, select=0b0111)
    await device.access(regmap.COMMAND.address, Command.WIPE, select=0b0001)
    await device.write(regmap.ABORT, 0)
    mapped = {r.address + n for r in regmap.REGISTERS if r.access != "read" for n in range(r.words)}
    for address in set(range(1 << regmap.ADDRESS_BITS)) - mapped:
        await device.access(address, 1)
    assert await device.status() == {"unknown_command": 1, "partial_write": 1}

    await device.start(Command.BASE_MULTIPLY)
    assert await device.status() == {"busy": 1}
    await device.write(regmap.SCALAR, ZERO)
    assert await device.status() == {"busy": 1, "busy_write": 1}
    assert await device.finish() == (Outcome.OK, base_multiple(scalar))
    cycles = device.cycles

    await device.start(Command.BASE_MULTIPLY, scalar=scalar)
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
        await device.access(regmap.SCALAR.address, 1)
        await device.interrupt()
        is_flagged = "busy_write" in await device.status()
        flags.add(is_flagged)
        _, result = await device.run(Command.BASE_MULTIPLY)
        assert result == base_multiple(ref.to_bytes(0 if is_flagged else 1))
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
    around_the_end = range(device.cycles - 77, device.cycles + 3)
    cases = [(Command.WIPE, delay) for delay in around_the_end]
    for command, delay in cases + [(Command.EXCHANGE, delay) for delay in range(12)]:
        await device.start(command)
        await device.pause(delay)
        await device.write(regmap.ABORT, 1)
        assert await device.status() == {"busy": 1}
        assert await device.finish() == (Outcome.ABORTED, ZERO)
        assert await device.status() == ABORTED
        times.add(device.cycles - delay)
    assert len(times) == 1
    await known_answer(device)
