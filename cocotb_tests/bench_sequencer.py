import random

import blocks
import cocotb
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge
from under_test import BUILD, EDDSA

from octacurve.rtl.commands.compiler import compile_commands
from octacurve.rtl.microcode.isa import Use
from octacurve.spec.commands import Command

MICROCODE = compile_commands(BUILD)


@cocotb.test()
@cocotb.parametrize(command=[Command.WIPE, Command.VERIFY if EDDSA else Command.EXCHANGE])
async def follows_the_listing_cycle_for_cycle(dut, command):
    """Verification has every kind of jump."""
    ports = await blocks.start(dut, "sequencer")
    ports.entry.value = MICROCODE.entries[command]
    ports.entry_is_odd.value = command.bit_count() % 2
    await blocks.reset(dut, 1)
    due, is_next = None, False
    walk = MICROCODE.listing.walk(MICROCODE.entries[command], lambda: ports.digit_is_zero.value)
    for step, counter in walk:
        await RisingEdge(dut.clk if is_next else ports.issue)
        ports.digit_is_zero.value = random.random() < 0.9
        await FallingEdge(dut.clk)
        cycle = get_sim_time() // 2
        assert due in (None, cycle)
        assert ports.issue.value
        word = MICROCODE.layout.from_bits(int(ports.instruction.value))
        assert word.opcode == step.opcode.code
        assert step.opcode.uses in ((), (Use(word.a_use), Use(word.b_use)))
        assert int(ports.counter.value) == counter % (1 << MICROCODE.counter_bits)
        assert not ports.finished.value
        due, is_next = cycle + step.cycles, step.cycles == 1
    for _ in range(300):
        await ClockCycles(dut.clk, 1, rising=False)
        assert ports.finished.value
        assert not ports.issue.value
        assert not ports.astray.value
