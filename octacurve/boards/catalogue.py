"""The boards. `constraints` names a file of constraints/."""

from dataclasses import dataclass
from typing import Literal

from octacurve.fpga.ecp5 import Device
from octacurve.fpga.gowin import Gowin
from octacurve.fpga.ice40 import Ice40


@dataclass(frozen=True)
class Ecp5Board:
    device: Device
    constraints: str
    loader_name: str  # openFPGALoader's name for it
    reset_port: str
    serial_port: str  # what Linux calls the first such board
    pulled: tuple[str, ...] = ()  # inputs that exist only for their pull-ups
    default_core_mhz: float = 125
    default_profile: str = "fast"

    @property
    def is_short_of_ram(self) -> bool:
        """The whole program and a `fast` core take more block RAM than a 25F has."""
        return self.device.size == "25k"


@dataclass(frozen=True)
class VivadoBoard:
    part: str
    constraints: str
    default_core_mhz: float = 125
    default_profile: str = "fast"

    @property
    def is_zynq(self) -> bool:
        return self.part.startswith("xc7z")


@dataclass(frozen=True)
class SmallBoard:
    """All of it runs on the oscillator, of `mhz`. Its default profile is the largest that fits."""

    chip: Ice40 | Gowin
    constraints: str
    loader_name: str
    serial_port: str
    mhz: int
    default_profile: str
    cpu: Literal["rv32i", "cortex-m3"]
    max_message_bytes: int  # what its RAM has room for


Board = Ecp5Board | SmallBoard | VivadoBoard


def _ulx3s(size: str) -> Ecp5Board:
    device, pulled = Device(size, "CABGA381", 6), ("wifi_en", "wifi_gpio0")
    return Ecp5Board(device, "ulx3s.lpf", "ulx3s", "rst", "/dev/ttyUSB0", pulled)


BOARDS: dict[str, Board] = {
    "ulx3s": _ulx3s("85k"),
    "ulx3s-45f": _ulx3s("45k"),
    "ulx3s-25f": _ulx3s("25k"),
    "colorlight-i5": Ecp5Board(
        Device("25k", "CABGA381", 6),
        "colorlight-i5.lpf",
        "colorlight-i5",
        "cpu_reset_n",
        "/dev/ttyACM0",
    ),
    "icebreaker": SmallBoard(
        Ice40("up5k", "sg48"),
        "icebreaker.pcf",
        "ice40_generic",
        "/dev/ttyUSB1",
        mhz=12,
        default_profile="tiny",
        cpu="rv32i",
        max_message_bytes=3072,
    ),
    "tang-nano-9k": SmallBoard(
        Gowin("GW1NR-LV9QN88PC6/I5", "GW1N-9C"),
        "tang-nano-9k.cst",
        "tangnano9k",
        "/dev/ttyUSB1",
        mhz=27,
        default_profile="compact",
        cpu="rv32i",
        max_message_bytes=1024,
    ),
    "tang-nano-4k": SmallBoard(
        Gowin("GW1NSR-LV4CQN48PC6/I5", "GW1NS-4", has_lut_ram=False),
        "tang-nano-4k.cst",
        "tangnano4k",
        "/dev/ttyUSB2",
        mhz=27,
        default_profile="tiny",
        cpu="cortex-m3",
        max_message_bytes=1024,
    ),
    "arty-a7": VivadoBoard("xc7a35ticsg324-1L", "arty-a7.xdc"),
    "arty-a7-100": VivadoBoard("xc7a100tcsg324-1", "arty-a7.xdc"),
    "arty-z7": VivadoBoard("xc7z020clg400-1", "zynq.xdc"),
    "arty-z7-10": VivadoBoard("xc7z010clg400-1", "zynq.xdc"),
    "pynq-z2": VivadoBoard("xc7z020clg400-1", "zynq.xdc"),
}
