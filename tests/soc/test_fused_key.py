"""A LiteX SoC whose fuses fill a key slot."""

import struct
from contextlib import closing
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from migen import Array, If, Signal

from octacurve.sim.cpu.soc_model import SocSimulation, build_soc
from octacurve.sim.cpu.vexriscv_firmware import build_firmware
from octacurve.soc.simulated import SimulatedSoC
from octacurve.spec.build import Build

HERE = Path(__file__)
SEED, MESSAGE = bytes(range(32)), bytes(range(100, 132))
OCTA_BAD_SLOT = -12


def soc_with_fuses():
    soc = SimulatedSoC(Build.named("compact", with_hash=True))
    port, sent = soc.octacurve.key_port, Signal(4)
    soc.comb += [
        port.valid.eq(sent < 8),
        port.data.eq(Array(struct.unpack("<8I", SEED))[sent]),
        port.slot.eq(2),
        port.signs.eq(1),
        port.lock.eq(port.valid),
    ]
    soc.sync += If(port.valid & port.ready, sent.eq(sent + 1))
    return soc


@pytest.mark.full
def test_firmware_signs_with_a_seed_that_it_never_had_and_cannot_replace():
    model = build_soc(soc_with_fuses, [HERE])
    firmware = build_firmware([HERE.with_name("fused_key.c")], model.include_dir, with_hash=True)
    with closing(SocSimulation(model, firmware, 2_000_000)) as simulation:
        signature, replaced = struct.unpack("64sb", simulation.exchange(MESSAGE, 65))
    assert signature == Ed25519PrivateKey.from_private_bytes(SEED).sign(MESSAGE)
    assert replaced == OCTA_BAD_SLOT
