"""The same SoC with two engines on a stream, between two of LiteX's DMA cores."""

from typing import Any

from litex.soc.cores.dma import WishboneDMAReader, WishboneDMAWriter
from litex.soc.interconnect import wishbone

from octacurve.soc import add_octacurve

from soc import ExampleSoC, main  # isort: skip


class StreamSoC(ExampleSoC):
    def add_accelerator(self) -> None:
        add_octacurve(self, bus="axi4-stream", engines=2)

        # To these cores, "big" means that a word's bytes stay where they are.
        self.requests = WishboneDMAReader(self._master("requests"), "big", with_csr=True)
        self.answers = WishboneDMAWriter(self._master("answers"), "big", with_csr=True)
        self.comb += [
            self.requests.source.connect(self.octacurve.sink),
            # Answers have one length, so without `last` a transfer takes many.
            self.octacurve.source.connect(self.answers.sink, omit={"last"}),
        ]

    def _master(self, name: str) -> Any:
        bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.bus.add_master(name, bus)
        return bus


if __name__ == "__main__":
    main(StreamSoC)
