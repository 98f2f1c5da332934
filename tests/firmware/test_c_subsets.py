"""The driver on the RTL of cores that have only some of the commands."""

from contextlib import closing

import pytest
from c_library import NULL, Device, Status
from hash_core import HashCore
from sample_calls import PUBLIC, SEED, SHARED, SIGNATURE

from octacurve.errors import UserError
from octacurve.sim import reference as ref
from octacurve.spec import regmap
from octacurve.spec.build import PROFILES, Build
from octacurve.spec.commands import Command

OTHERS = [(name, False) for name in PROFILES if name != "tiny"] + [("compact", True)]
CORES = [("tiny", False), *(pytest.param(*each, marks=pytest.mark.full) for each in OTHERS)]
each_core = pytest.mark.parametrize(("profile", "with_hash"), CORES)
each_protection = pytest.mark.parametrize("protected", [False, True])


def core_with(commands, profile, with_hash):
    return closing(HashCore(Build.named(profile, with_hash=with_hash, commands=commands)))


def device_on(library, core, protected):
    device = Device(library, core, interrupt=True)
    return device.protect() if protected else device


def verify(device, message):
    return device.call("ed25519_verify", SIGNATURE, PUBLIC, message, len(message), NULL)


def refuses_to_sign(device):
    key = device.library.new("ed25519_key")
    return [
        device.call("ed25519_load_key", key, SEED),
        device.call("ed25519_store_key", key, 0, SEED),
        device.call("ed25519_open_key", key, 0),
        device.output("ed25519_multiply", 32, SEED, PUBLIC),
    ] == [Status.UNSUPPORTED] * 4


@each_core
@each_protection
def test_a_core_for_exchanges(library, profile, with_hash, protected):
    with core_with("exchange", profile, with_hash) as core:
        device = device_on(library, core, protected)
        key = device.key("x25519", SEED)
        assert verify(device, b"m") == Status.UNSUPPORTED
        assert refuses_to_sign(device)
        if with_hash:
            assert device.call("x25519_store_key", key, 0, SEED) == Status.OK
        assert device.output("x25519", 32, key, PUBLIC) == SHARED
        assert device.output("x25519_public_key", 32, key) == ref.x25519(SEED, b"\x09" + bytes(31))
        assert core.is_clean


@each_core
@each_protection
def test_a_core_for_verification(library, profile, with_hash, protected):
    with core_with("verify", profile, with_hash) as core:
        device = device_on(library, core, protected)
        key = device.key("x25519", SEED)
        assert device.output("x25519", 32, key, PUBLIC) == Status.UNSUPPORTED
        assert device.call("x25519_store_key", key, 0, SEED) == Status.UNSUPPORTED
        assert refuses_to_sign(device)
        assert (verify(device, b"m"), verify(device, b"n")) == (Status.OK, Status.BAD_SIGNATURE)
        assert core.is_clean


@pytest.mark.parametrize(
    ("commands", "code", "known"), [("exchange", 1, {1, 5, 6, 23, 24, 30}), ("verify", 2, {4, 5})]
)
def test_the_registers_say_which_commands_there_are(commands, code, known):
    with core_with(commands, "tiny", with_hash=False) as core:
        assert core.model.read_word(regmap.CAPABILITIES.offset) == code << 20 | 1
        accepted = set()
        for command in Command:
            core.model.write_word(regmap.COMMAND.offset, command.value)
            status = core.model.read_word(regmap.STATUS.offset)
            if not regmap.STATUS.field("unknown_command").extract(status):
                accepted.add(command)
            core.model.wait_while_busy()
        assert accepted == known


def test_a_curve_without_signatures_cannot_only_verify():
    with pytest.raises(UserError, match="mote159 has no signatures to verify"):
        Build.named(curve="mote159", commands="verify")
