"""The public model of each bus, behind one call: `transfer`."""

import logging
import random
from itertools import groupby
from typing import NamedTuple

from axi import AxiDevice
from cocotb import start_soon
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotb_bus.drivers.avalon import AvalonMaster
from cocotbext.ahb import AHBBus, AHBLiteMaster, AHBMonitor, AHBResp
from cocotbext.apb import ApbBus, ApbHost
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.axi.axil_channels import AxiLiteAWTransaction, AxiLiteWTransaction
from cocotbext.wishbone.driver import WBOp, WishboneMaster
from wishbone import PERIOD, Device

from octacurve.spec import regmap

WHOLE_WORD = 0b1111


class Transfer(NamedTuple):
    address: int  # of a word
    word: int | None = None  # None for a read
    strobes: int = WHOLE_WORD

    @property
    def is_partial(self):
        return self.strobes not in (0, WHOLE_WORD)


def idle_cycles(stalls):
    return random.randint(1, 5) if random.random() < stalls else 0


class ModelDevice(Device):
    """`transfer` returns the words read. Without `stalls`, the transfers go back to back."""

    async def reset(self):
        for active in (True, False):
            self.drive_reset(active)
            await ClockCycles(self.dut.clk, 2)
        await self.poll()
        await self.write(regmap.EV_ENABLE, 1)

    async def access(self, address, word=None):
        words = await self.transfer([Transfer(address, word)], stalls=0)
        return words[0] if words else None


class WishboneDevice(ModelDevice):
    def __init__(self, dut):
        super().__init__(dut)
        ports = ["cyc_i", "stb_i", "we_i", "adr_i", "sel_i", "dat_i", "dat_o", "ack_o"]
        roles = ["cyc", "stb", "we", "adr", "sel", "datwr", "datrd", "ack"]
        signals = dict(zip(roles, ports, strict=True))
        self.master = WishboneMaster(dut, "wb", dut.clk, timeout=16, signals_dict=signals)

    def drive_reset(self, active):
        self.dut.rst.value = active

    async def transfer(self, transfers, stalls):
        operations = [WBOp(a, word, idle_cycles(stalls), strobes) for a, word, strobes in transfers]
        replies = await self.master.send_cycle(operations)
        pairs = zip(transfers, replies, strict=True)
        return [int(reply.datrd) for sent, reply in pairs if sent.word is None]


class ApbDevice(ModelDevice):
    def __init__(self, dut):
        self.dut = dut
        Clock(dut.clk, PERIOD, impl="gpi").start()
        self.master = ApbHost(ApbBus.from_prefix(dut, "s_apb"), dut.clk)
        self.master.log.setLevel(logging.WARNING)

    def drive_reset(self, active):
        self.dut.presetn.value = not active

    async def transfer(self, transfers, stalls):
        self.master.clear()
        for transfer in transfers:
            address, word, strobes = transfer
            if word is None:
                self.master.read_nowait(4 * address)
            else:
                self.master.write_nowait(
                    4 * address, word, strobes, error_expected=transfer.is_partial
                )
            if idle := idle_cycles(stalls):
                await self.master.wait()
                await ClockCycles(self.dut.clk, idle)
        await self.master.wait()
        return [int.from_bytes(data, "little") for data, _ in self.master.queue_rx]


class AxiLiteDevice(AxiDevice):
    def __init__(self, dut):
        super().__init__(dut, AxiLiteMaster, AxiLiteBus.from_prefix(dut, "s_axi"))

    async def transfer(self, transfers, stalls):
        """AXI keeps order only within one direction, so a turn waits for the responses."""
        self.stall(stalls)
        words = []
        for is_read, run in groupby(transfers, lambda transfer: transfer.word is None):
            if is_read:
                reads = [start_soon(self.access(transfer.address)) for transfer in run]
                words += [await read for read in reads]
            else:
                await self._write_all(list(run))
        self.stall(0)  # pausing is slow to simulate
        return words

    async def _write_all(self, transfers):
        """The master's own writes cannot have arbitrary strobes."""
        channels = self.master.write_if

        async def send(channel, beats):
            for beat in beats:
                await channel.send(beat)

        addresses = [AxiLiteAWTransaction(awaddr=4 * each.address) for each in transfers]
        data = [AxiLiteWTransaction(wdata=each.word, wstrb=each.strobes) for each in transfers]
        start_soon(send(channels.aw_channel, addresses))
        start_soon(send(channels.w_channel, data))
        for each in transfers:
            response = int((await channels.b_channel.recv()).bresp)
            assert response == (AxiResp.SLVERR if each.is_partial else AxiResp.OKAY)


class AhbLiteDevice(ModelDevice):
    """The model's monitor checks the protocol."""

    def __init__(self, dut):
        self.dut = dut
        Clock(dut.clk, PERIOD, impl="gpi").start()
        names = ["haddr", "hsize", "htrans", "hwdata", "hrdata", "hwrite", "hresp"]
        signals = {name: name for name in names} | {"hready": "hreadyout"}
        optional = {"hsel": "hsel", "hready_in": "hready"}
        bus = AHBBus.from_prefix(dut, "s_ahb", signals=signals, optional_signals=optional)
        self.master = AHBLiteMaster(bus, dut.clk, dut.hresetn)
        AHBMonitor(bus, dut.clk, dut.hresetn).log.setLevel(logging.WARNING)

    def drive_reset(self, active):
        self.dut.hresetn.value = not active

    async def interrupt(self):
        """The monitor samples on falling edges, and would miss a transfer that begins on one."""
        await super().interrupt()
        await RisingEdge(self.dut.clk)

    async def transfer(self, transfers, stalls):
        """AHB has sizes in place of strobes, and so no empty write."""
        words, pending = [], []
        for each in transfers:
            pending += [each] * bool(each.strobes)
            if each.is_partial or (idle := idle_cycles(stalls)):
                words += await self._pipeline(pending)
                await ClockCycles(self.dut.clk, 1 if each.is_partial else idle)
                pending = []
        return words + await self._pipeline(pending)

    async def _pipeline(self, transfers):
        if not transfers:
            return []
        replies = await self.master.custom(
            [4 * each.address for each in transfers],
            [each.word or 0 for each in transfers],
            [int(each.word is not None) for each in transfers],
            [1 + each.strobes % 2 if each.is_partial else 4 for each in transfers],
        )
        pairs = list(zip(transfers, replies, strict=True))
        assert all((reply["resp"] == AHBResp.ERROR) == sent.is_partial for sent, reply in pairs)
        return [int(reply["data"], 16) for sent, reply in pairs if sent.word is None]


class AvalonDevice(ModelDevice):
    def __init__(self, dut):
        self.dut = dut
        Clock(dut.clk, PERIOD, impl="gpi").start()
        self.master = AvalonMaster(dut, "avs", dut.clk)
        del self.master.bus.byteenable  # the model would always set all of it

    def drive_reset(self, active):
        self.dut.rst.value = active

    async def transfer(self, transfers, stalls):
        words = []
        for address, word, strobes in transfers:
            self.dut.avs_byteenable.value = strobes
            if word is None:
                words.append(int(await self.master.read(address, sync=False)))
                await RisingEdge(self.dut.clk)
            else:
                await self.master.write(address, word)
            if idle := idle_cycles(stalls):
                await ClockCycles(self.dut.clk, idle)
        return words


DEVICES = {
    "wishbone": WishboneDevice,
    "axi4-lite": AxiLiteDevice,
    "apb": ApbDevice,
    "ahb-lite": AhbLiteDevice,
    "avalon": AvalonDevice,
}
