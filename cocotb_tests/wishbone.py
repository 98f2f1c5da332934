"""The core as software sees it, through a Wishbone master."""

import struct

from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import FallingEdge, RisingEdge, Timer, with_timeout
from under_test import MAP

from octacurve.spec import regmap
from octacurve.spec.regmap import Outcome

PERIOD = 1000
LONGEST_COMMAND = 4_000_000  # cycles, with a slow core clock too


class Device:
    """Acts on falling edges."""

    def __init__(self, dut):
        self.dut = dut
        dut.wb_cyc_i.value = dut.wb_stb_i.value = 0
        Clock(dut.clk, PERIOD, impl="gpi").start()

    async def reset(self, wait=True):
        await FallingEdge(self.dut.clk)
        self.dut.rst.value = 1
        await FallingEdge(self.dut.clk)
        self.dut.rst.value = 0
        if wait:
            await self.poll()
            await self.write(regmap.EV_ENABLE, 1)

    async def pause(self, cycles):
        if cycles:
            await Timer(cycles * PERIOD - PERIOD // 4)
            await FallingEdge(self.dut.clk)

    async def access(self, address, word=None, select=0b1111):
        dut = self.dut
        dut.wb_adr_i.value, dut.wb_sel_i.value = address, select
        dut.wb_we_i.value, dut.wb_dat_i.value = word is not None, word or 0
        dut.wb_cyc_i.value = dut.wb_stb_i.value = 1
        await FallingEdge(dut.clk)
        assert dut.wb_ack_o.value
        answer = int(dut.wb_dat_o.value)
        await FallingEdge(dut.clk)  # a master holds its request through the acknowledging edge
        assert not dut.wb_ack_o.value
        dut.wb_cyc_i.value = dut.wb_stb_i.value = 0
        return answer

    async def write(self, register, value):
        words = (
            struct.unpack(f"<{MAP.operand_words}I", value) if isinstance(value, bytes) else [value]
        )
        for address, word in enumerate(words, register.address):
            await self.access(address, int(word))

    async def read(self, register):
        return await self.access(register.address)

    async def status(self):
        word = await self.read(regmap.STATUS)
        return {
            field.name: field.extract(word) for field in regmap.STATUS.fields if field.extract(word)
        }

    async def result(self):
        words = [await self.access(regmap.RESULT.address + n) for n in range(MAP.operand_words)]
        return struct.pack(f"<{len(words)}I", *words)

    async def poll(self):
        for _ in range(LONGEST_COMMAND // 100):
            if "busy" not in await self.status():
                return
            await self.pause(98)
        raise AssertionError("the core stays busy")

    async def start(self, command, **operands):
        for register in regmap.OPERANDS:
            if register.name in operands:
                await self.write(register, operands[register.name])
        await self.write(regmap.COMMAND, command)
        self._started = get_sim_time()

    async def interrupt(self):
        if not self.dut.irq.value:
            await with_timeout(RisingEdge(self.dut.irq), LONGEST_COMMAND * PERIOD)
            await FallingEdge(self.dut.clk)

    async def finish(self):
        """Return (outcome, result), and leave the time taken in `cycles`."""
        await self.interrupt()
        self.cycles = (get_sim_time() - self._started) // PERIOD
        return Outcome((await self.status()).get("outcome", 0)), await self.result()

    async def run(self, command, **operands):
        await self.start(command, **operands)
        return await self.finish()
