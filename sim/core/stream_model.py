"""The generated Verilog under Verilator, seen through its stream port."""

import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from octacurve.errors import ToolError
from octacurve.spec.build import Build
from octacurve.tools.verilator import verilate

from .model import TOP, core_verilog

_HARNESS = Path(__file__).with_name("stream_harness.cpp")


class Delivery(NamedTuple):
    packet: bytes
    cycles: int  # since its request began to enter
    finished_at: int


class StreamModel:
    """Time passes only in `receive`."""

    def __init__(self, build: Build) -> None:
        program = verilate(f"core-{build.label}", TOP, [core_verilog(build), _HARNESS])
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            [program], stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True
        )

    def send(self, packet: bytes) -> None:
        self._tell(f"send {packet.hex()}")

    def receive(self) -> Delivery:
        self._tell("receive")
        assert self._process.stdout
        reply = self._process.stdout.readline()
        if not reply[:1].isdecimal():
            reason = reply.strip() or f"status {self._process.wait()}"
            raise ToolError(f"the simulation of the core ended early: {reason}")
        finished_at, cycles, packet = reply.split()
        return Delivery(bytes.fromhex(packet), int(cycles), int(finished_at))

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _tell(self, order: str) -> None:
        with suppress(BrokenPipeError):  # `receive` then says why
            print(order, file=self._process.stdin, flush=True)
