"""Lends the simulated core to another program, which has firmware/adaptors/simulator."""

import os
import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from octacurve.errors import ToolError
from octacurve.spec.build import Build
from octacurve.spec.regmap import STATUS

from .model import core_program

VARIABLE = "OCTACURVE_SIMULATOR"  # has the socket's descriptor
_KILLED = 128  # a shell adds the signal's number to this


def run_beside_core(build: Build, command: Sequence[str], side_port: Sequence[str] = ()) -> int:
    """Return the exit status. The program's children share the core, and must take turns."""
    with lent_core(build, side_port) as link:
        environment = os.environ | {VARIABLE: str(link)}
        return shell_status(subprocess.call(command, env=environment, pass_fds=[link]))


def shell_status(status: int) -> int:
    return status if status >= 0 else _KILLED - status


@contextmanager
def lent_core(build: Build, side_port: Sequence[str] = ()) -> Iterator[int]:
    """Yield a descriptor that leads to an idle core, whose side port has had those words."""
    program, (near, far) = core_program(build), socket.socketpair()
    with near, far, subprocess.Popen([program], stdin=far.fileno(), stdout=far.fileno()) as harness:
        far.close()
        try:
            idle = f"poll {STATUS.address} {STATUS.field('busy').mask}"
            orders = [*(f"offer {word}" for word in side_port), idle]
            near.sendall("".join(f"{order}\n" for order in orders).encode())
            if not near.recv(64):
                raise ToolError("the simulation of the core ended early")
            yield near.fileno()
        finally:
            harness.kill()
