"""An abort or a reset in the middle of a command, then a known answer."""

import os
import random

import cocotb
from checks import known_answer, ready
from under_test import BUILD, CURVE, MAP, SIZE, ZERO

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.spec import regmap
from octacurve.spec.commands import Command
from octacurve.spec.regmap import Outcome

MICROCODE = compile_commands(BUILD)
MOST_MOMENTS = int(os.environ["MOST_MOMENTS"])
LADDER_STEP = MICROCODE.cycles(Command.EXCHANGE) // CURVE.bits


def moments():
    """One ladder step takes every pipeline through every state."""
    opening = range(2 * LADDER_STEP)
    cycles = random.sample(opening, min(len(opening), MOST_MOMENTS))
    anywhere = [(code, random.randrange(MICROCODE.cycles(code))) for code in MAP.commands]
    return [(Command.EXCHANGE, cycle) for cycle in cycles] + anywhere


@cocotb.test()
@cocotb.parametrize(how=["abort", "reset"])
async def recovers(dut, how):
    device = await ready(dut)
    for command, cycle in moments():
        await device.start(command, **{op.name: random.randbytes(SIZE) for op in regmap.OPERANDS})
        await device.pause(cycle)
        if how == "abort":
            await device.write(regmap.ABORT, 1)
            assert await device.finish() == (Outcome.ABORTED, ZERO)
        else:
            await device.reset()
            assert (await device.status(), await device.result()) == ({}, ZERO)
        await known_answer(device)
