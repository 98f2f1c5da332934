"""The whole accelerator, behind its register port."""

from typing import Any

from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec.build import Build
from octacurve.spec.regmap import RESULT

from .bus.port import LateResult, RegisterPort, selects
from .control.decoder import Decoder
from .control.worker import Worker
from .lib.pipeline import register
from .signer.slots import KeyPort
from .signer.unit import Signer


class Core(wiring.Component):
    """The engine is in `domain`, and all else in `sync`. The hash option adds the port `key`, and a
    late result the port `late`."""

    def __init__(self, build: Build, domain: str = "sync") -> None:
        self._build, self._domain = build, domain
        key_port = {"key": In(KeyPort)} if build.with_hash else {}
        late = {"late": In(LateResult)} if build.has_late_result else {}
        clock = {"core_clk_request": Out(1)} if domain != "sync" else {}
        super().__init__({"port": In(RegisterPort), "irq": Out(1)} | key_port | late | clock)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.decoder = decoder = Decoder(self._build)
        m.submodules.worker = worker = Worker(self._build, self._domain)
        wiring.connect(m, wiring.flipped(self.port), decoder.port)
        wiring.connect(m, decoder.command, worker.command)
        wiring.connect(m, decoder.operands, worker.operands)
        m.d.comb += [
            self.irq.eq(decoder.irq),
            worker.result_address.eq(self.port.address),
            decoder.result.eq(1 if self._build.has_late_result else worker.result),
        ]
        if self._domain != "sync":
            m.d.comb += self.core_clk_request.eq(worker.clock_request)
        if self._build.has_late_result:
            addressed = selects(self.port.address, self._build.sized(RESULT))
            m.d.comb += [
                worker.result_enable.eq(~self.late.holds),
                self.late.was_addressed.eq(register(m, addressed, "late", enable=~self.late.holds)),
                self.late.word.eq(worker.result),
            ]
        if self._build.with_hash:
            m.submodules.signer = signer = Signer(self._build)
            wiring.connect(m, worker.signer, signer.life)
            wiring.connect(m, worker.signer_data, signer.worker)
            wiring.connect(m, wiring.flipped(self.key), signer.key)
            m.d.comb += [
                signer.address.eq(self.port.address),
                signer.write.eq(self.port.write),
                signer.write_data.eq(self.port.write_data),
                decoder.signer_read_data.eq(signer.read_data),
                decoder.signer_busy_write.eq(signer.busy_write),
                decoder.signer_message_refused.eq(signer.message_refused),
            ]
        return m
