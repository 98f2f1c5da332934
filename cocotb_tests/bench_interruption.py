"""An abort or a reset in the middle of a command, then a known answer."""

import os
import random

import cocotb
from bench_core import ZERO, known_answer, ready

from octacurve.rtl import regmap
from octacurve.rtl.commands import compile_commands
from octacurve.rtl.profiles import PROFILES
from octacurve.rtl.regmap import Command, Outcome

MICROCODE = compile_commands(PROFILES[os.environ["PROFILE"]])
EVERY_CYCLE = bool(int(os.environ["EVERY_CYCLE"]))
LADDER_STEP = MICROCODE.cycles(Command.EXCHANGE) // 255


def moments():
    """One ladder step takes every pipeline through every state."""
    opening = range(2 * LADDER_STEP)
    cycles = list(opening) if EVERY_CYCLE else random.sample(opening, 4)
    anywhere = [(command, random.randrange(MICROCODE.cycles(command))) for command in Command]
    return [(Command.EXCHANGE, cycle) for cycle in cycles] + anywhere


@cocotb.test()
@cocotb.parametrize(how=["abort", "reset"])
async def recovers(dut, how):
    device = await ready(dut)
    for command, cycle in moments():
        await device.start(command, **{op.name: random.randbytes(32) for op in regmap.OPERANDS})
        await device.pause(cycle)
        if how == "abort":
            await device.write(regmap.ABORT, 1)
            assert await device.finish() == (Outcome.ABORTED, ZERO)
        else:
            await device.reset()
            assert (await device.status(), await device.result()) == ({}, ZERO)
        await known_answer(device)
