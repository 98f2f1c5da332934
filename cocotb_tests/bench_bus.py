"""What every bus must do, under its cocotbext model."""

import os
import random
import struct

import cocotb
from bus_masters import DEVICES, WHOLE_WORD, Transfer
from cocotb.simtime import get_sim_time
from under_test import BUILD, base_multiple
from wishbone import PERIOD

from octacurve.spec import regmap
from octacurve.spec.build import Build
from octacurve.spec.commands import Command

test = cocotb.test(timeout_time=1_000_000 * PERIOD)
STALLS = [0, 0.3, 0.8]

MAPPED = {register.address + n for register in Build().registers for n in range(register.words)}
UNMAPPED = sorted(set(range(1 << regmap.ADDRESS_BITS)) - MAPPED)
CONSTANTS = {0: 0x4F435441, 1: 0x0001_0003, 2: BUILD.profile.digits << 8 | 1}
ENABLE, STATUS = regmap.EV_ENABLE.address, regmap.STATUS.address


async def ready(dut):
    device = DEVICES[os.environ["BUS"]](dut)
    await device.reset()
    return device


@test
async def a_command_amid_writes_that_must_not_count(dut):
    device, stalls = await ready(dut), 0.3
    scalar = random.randbytes(32)
    words = list(enumerate(struct.unpack("<8I", scalar), regmap.SCALAR.address))
    transfers = [Transfer(address, word) for address, word in words]
    transfers += [Transfer(a, word ^ 0xFFFFFFFF, random.randrange(WHOLE_WORD)) for a, word in words]
    transfers += [Transfer(address, random.choice((1, 0xFFFFFFFF))) for address in UNMAPPED]
    random.shuffle(transfers)
    start = [Transfer(regmap.COMMAND.address, Command.BASE_MULTIPLY.value), Transfer(STATUS)]
    assert await device.transfer(transfers + start, stalls) == [1]

    await device.interrupt()
    reads = [Transfer(regmap.RESULT.address + n) for n in range(regmap.RESULT.words)]
    assert struct.pack("<8I", *await device.transfer(reads, stalls)) == base_multiple(scalar)
    assert await device.status() == {"done": 1}


@test
@cocotb.parametrize(stalls=STALLS)
async def every_read_sees_the_writes_before_it(dut, stalls):
    device = await ready(dut)
    state = CONSTANTS | {ENABLE: 1}
    transfers, expected = [], []
    for _ in range(600):
        address = random.choice([ENABLE, random.choice([*CONSTANTS, random.choice(UNMAPPED)])])
        if random.getrandbits(1):
            transfers.append(Transfer(address))
            expected.append(state.get(address, 0))
        else:
            transfers.append(Transfer(address, random.getrandbits(32)))
            if address == ENABLE:
                state[ENABLE] = transfers[-1].word & 1
    assert await device.transfer(transfers, stalls) == expected


@test
@cocotb.parametrize(strobes=range(WHOLE_WORD))
async def less_than_a_word_is_refused(dut, strobes):
    device = await ready(dut)
    flag = regmap.STATUS.field("partial_write").mask if strobes else 0
    transfers = [Transfer(ENABLE, 0, strobes), Transfer(STATUS), Transfer(ENABLE)]
    assert await device.transfer(transfers, stalls=0) == [flag, 1]


@test
async def unmapped_addresses_read_zero_and_ignore_writes(dut):
    device = await ready(dut)
    writes = [Transfer(address, random.choice((0, 1, 0xFFFFFFFF))) for address in UNMAPPED]
    reads = [Transfer(address) for address in range(1 << regmap.ADDRESS_BITS)]
    words = await device.transfer(writes + reads, stalls=0)
    assert {address: word for address, word in enumerate(words) if word} == CONSTANTS | {ENABLE: 1}


@test
@cocotb.parametrize(word=[None, 1])
async def transfers_follow_each_other_without_a_gap(dut, word):
    device = await ready(dut)
    cycles_each = 3 if os.environ["BUS"] == "axi4-lite" else 2
    began = get_sim_time()
    await device.transfer([Transfer(ENABLE, word)] * 100, stalls=0)
    assert 0 <= (get_sim_time() - began) // PERIOD - 100 * cycles_each + 1 < 10
