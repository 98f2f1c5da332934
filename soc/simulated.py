"""The demo SoC with the pins that the simulation harness drives."""

from typing import Any

from litex.build.generic_platform import Pins, Subsignal
from litex.build.io import CRG
from litex.build.sim import SimPlatform

from octacurve.spec.build import Build

from .demo import TOP, DemoSoC

ROM_FILE = f"{TOP}_rom.init"  # hexadecimal words, read from the working folder at start-up
SIDE_PORT_FILE = "side_port.txt"  # if the harness finds it there: slot, signs and word, a line each

_SIDE_PORT = {"valid": 1, "slot": 2, "signs": 1, "data": 32}
_NOMINAL_CLOCK_HZ = 50_000_000  # only labels the headers: the simulation counts cycles


def _pins() -> list[tuple[Any, ...]]:
    stream = {"valid": 1, "ready": 1, "data": 8}
    serial = [
        Subsignal(f"{end}_{name}", Pins(width))
        for end in ("source", "sink")
        for name, width in stream.items()
    ]
    return [
        ("clk", 0, Pins(1)),
        ("serial", 0, *serial),
        ("wants_input", 0, Pins(1)),
        ("halted", 0, Pins(1)),
        *((f"key_{name}", 0, Pins(width)) for name, width in (_SIDE_PORT | {"ready": 1}).items()),
        ("exit_status", 0, Pins(8)),
    ]


class SimulatedSoC(DemoSoC):
    """The UART is a pair of byte streams, and the ROM loads from `ROM_FILE`.

    Two more outputs watch ordinary CSR accesses, so the firmware is the same as on a board:
    `wants_input` pulses when it finds the UART empty, and `halted` when it leaves its exit status
    in `ctrl_scratch`. The `key_` pins are the side port, which locks what it fills.
    """

    def __init__(self, build: Build, **options: Any) -> None:
        platform = SimPlatform("sim", _pins())
        super().__init__(platform, _NOMINAL_CLOCK_HZ, build, uart_name="sim", **options)
        self.crg = CRG(platform.request("clk"))
        self.rom.mem.init = [0]  # any contents make LiteX read the file
        self.sram.mem.init = None

        uart, scratch = self.uart, self.ctrl._scratch
        self.comb += [
            platform.request("wants_input").eq(uart._rxempty.we & (uart.rx_fifo.level == 0)),
            platform.request("halted").eq(scratch.re),
            platform.request("exit_status").eq(scratch.storage),
        ]

        pins = {name: platform.request(f"key_{name}") for name in (*_SIDE_PORT, "ready")}
        if build.with_hash:
            port = self.octacurve.key_port
            self.comb += [getattr(port, name).eq(pins[name]) for name in _SIDE_PORT]
            self.comb += [port.lock.eq(1), pins["ready"].eq(port.ready)]
