"""The slots of the simulated core, through the Python API, and the side port of the commands."""

import sys
from pathlib import Path

import pytest

from octacurve import Device, PrivateKey, PublicKey, UserError
from octacurve.sim import reference

SEED, OTHER = bytes(range(32)), bytes(range(1, 33))
SIGNER, EXCHANGER = PrivateKey("ed25519", SEED), PrivateKey("x25519", SEED)


@pytest.fixture(params=[False, True], ids=["plain", "protected"])
def device(request):
    with Device(with_hash=True, protect=request.param) as device:
        yield device


def test_stored_keys_answer_as_the_keys_do_and_outlast_other_calls(device):
    signer, exchanger = device.slot(0).store(SIGNER), device.slot(3).store(EXCHANGER)
    assert device.sign(PrivateKey("ed25519", OTHER), b"m") == reference.ed25519_sign(OTHER, b"m")
    assert device.slot(0).key() == device.slot(0).store(SIGNER) == signer
    assert device.public_key(signer).raw == reference.ed25519_public(SEED)
    assert device.sign(signer, b"m", context=b"c") == reference.ed25519_sign(SEED, b"m", b"c")
    assert device.derive(exchanger, PublicKey("x25519", OTHER)) == reference.x25519(SEED, OTHER)


def test_a_slot_refuses_what_its_state_forbids(device):
    slot = device.slot(1)
    with pytest.raises(UserError, match=r"cannot lock slot 1 \(empty\)"):
        slot.lock()
    old = slot.store(SIGNER)
    slot.erase()
    slot.store(PrivateKey("ed25519", OTHER))
    with pytest.raises(UserError, match="slot 1"):
        device.sign(old, b"")
    slot.disable()
    assert slot.state() == (None, True, False, False, False)
    with pytest.raises(UserError, match=r"cannot store a key in slot 1 \(empty, locked\)"):
        slot.store(SIGNER)


def test_a_guarded_key_is_stored_and_used_only_with_protection():
    with Device(with_hash=True) as device, pytest.raises(UserError, match="add --protect"):
        device.slot(0).store(SIGNER, guarded=True)
    with Device(with_hash=True, protect=True) as device:
        signer = device.slot(0).store(SIGNER, guarded=True)
        assert device.slot(0).state().guarded
        assert device.verify(signer.public_key, b"m", device.sign(signer, b"m", hedged=True))
        device.slot(1).store(SIGNER)
        with pytest.raises(UserError, match="cannot store a key in slot 1"):
            device.slot(1).store(SIGNER, guarded=True)


def test_a_core_without_slots_says_so():
    with Device() as device, pytest.raises(UserError, match="--hash"):
        device.slot(0).store(SIGNER)


def test_run_feeds_the_side_port(octacurve):
    SIGNER.save("key")
    Path("main.c").write_text(f"""
        #include "octacurve.h"
        #include "platform.h"
        int main(void)
        {{
            const octa_config config = {{.base = platform_core_address()}};
            octa_device device;
            octa_slot_state state;
            octa_ed25519_key key;
            uint8_t found[32];
            const bool failed = octa_init_accelerator(&device, &config) ||
                                octa_inspect_slot(&device, &state, 2) ||
                                octa_ed25519_open_key(&device, &key, 2) ||
                                octa_ed25519_public_key(&device, found, &key);
            const bool is_ours = !failed && found[0] == {reference.ed25519_public(SEED)[0]};
            return is_ours && state.from_port && state.locked ? 42 : 1;
        }}
    """)
    octacurve("run main.c --hash --side-port 2=key", status=42)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--side-port 0=key", "add --hash"),
        ("--hash --side-port key", "such as 0=key.pem"),
        ("--hash --side-port 4=key", "slots 0 to 3 once"),
        ("--hash --side-port 0=key --side-port 0=key", "slots 0 to 3 once"),
        ("--hash --side-port 0=absent", "No such file"),
    ],
)
def test_a_bad_side_port_is_refused(octacurve, options, cause):
    SIGNER.save("key")
    assert cause in octacurve(f"simulate {options} -- true", status=2).errors


def test_simulate_gives_the_programs_status(octacurve):
    octacurve("simulate --", sys.executable, "-c", "raise SystemExit(9)", status=9)
    assert "cannot run ./absent" in octacurve("simulate -- ./absent", status=2).errors
