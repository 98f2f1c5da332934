"""No secret stays on the stack, on any CPU and at any optimisation level that the manual names."""

import hashlib
from contextlib import closing

import pytest
from c_library import NULL, Block, Device, Library, Status, Variant
from emulated import EVERY_MACHINE, RAM, STACK_BYTES, EmulatedLibrary
from fake_core import FakeCore
from hash_core import HashCore

from octacurve.sim import reference as ref
from octacurve.sim.cpu.cross_compile import COMPILERS
from octacurve.spec.curves import CURVES

LEVELS = ("-O0", "-Og", "-O1", "-Os", "-O2", "-O3")
QUICK = {
    *((machine, "clang", "-Os") for machine in ("rv32im", "cortex-m4", "cortex-m3")),
    ("cortex-m0", "clang", "-O2"),
    ("cortex-m4", "clang", "-O0"),
}
BUILDS = [
    pytest.param(
        (machine, {"compiler": compiler, "optimisation": level}),
        id=f"{machine}-{compiler}{level}",
        marks=() if (machine, compiler, level) in QUICK else pytest.mark.full,
    )
    for machine in EVERY_MACHINE
    for compiler in COMPILERS
    for level in LEVELS
    if machine != "cortex-m3-portable"
]
SCHEMES = ("25519", "448", "mote159")


def secret_calls(curve, new, secret, long_secret, hedged):
    """Return each call of `curve` that takes a secret, with its arguments."""
    output = new(114)
    if curve.startswith("mote"):
        key, peer = new("mote_key"), new(bytes(range(32)))
        load = "mote_load_key", key, CURVES[curve].code, secret
        return [load, ("mote_public_key", output, key), ("mote", output, key, peer)]
    edwards = ref.EDWARDS[curve]
    point, exchange, signing = new(edwards.encode(edwards.base)), f"x{curve}", f"ed{curve}"
    exchange_key, signing_key = new(f"{exchange}_key"), new(f"{signing}_key")
    name, digest = ("sha512", [output]) if curve == "25519" else ("shake256", [output, 114])
    state = new(f"{name}_state")
    return [
        (f"{exchange}_load_key", exchange_key, secret),
        (f"{exchange}_public_key", output, exchange_key),
        (exchange, output, exchange_key, point),
        (f"{signing}_load_key", signing_key, secret),
        (f"{signing}_sign", output, signing_key, point, 32, NULL),
        (f"{signing}_sign", output, signing_key, new(bytes(300)), 300, NULL),
        (f"{signing}_sign", output, signing_key, new(bytes(300)), 300, hedged),
        *([("ed25519_multiply", output, secret, point)] if curve == "25519" else []),
        (name, *digest, secret, 32),
        (f"{name}_init", state),
        (f"{name}_update", state, long_secret, 200),
        (f"{name}_final", *digest, state),
    ]


def traces(device, curve, protected):
    """Say of each call whose stack differs afterwards, between two secrets, how deep it does."""
    library, new = device.library, device.library.new
    secret, long_secret, randomness = new(57), new(200), new(57)
    if protected:
        library.raw("protect_by_counting", device.handle, randomness)
    library.raw("hedge_by_counting", hedge := new("hedge"), randomness)
    hedged = library.options(Variant.CONTEXT, bytes(100), hedge)
    calls = secret_calls(curve, new, secret, long_secret, hedged)

    def residues(byte):
        for block in (secret, long_secret, randomness):
            block.write(byte * block.size)
        for name, output, *rest in calls:
            stack = library.residue(name, device.handle, output, *rest)
            assert any(output.read()[:20]) or name == "shake256_init", f"{name} failed"
            assert any(stack)
            yield stack

    found = []
    for (name, *_), one, other in zip(calls, [*residues(b"\x35")], residues(b"\xca"), strict=True):
        if depths := [len(one) - at for at, byte in enumerate(one) if byte != other[at]]:
            found.append(f"{name}{', protected' * protected}: {min(depths)} to {max(depths)} bytes")
    return found


def all_traces(new_device, curves=SCHEMES):
    return [
        trace
        for curve in curves
        for protected in (False, True)
        for trace in traces(new_device(curve), curve, protected)
    ]


@pytest.mark.parametrize("level", ["-Os", "-O2", pytest.param("-O0", marks=pytest.mark.full)])
def test_software_on_the_host(level):
    with Library((level,)) as library:
        assert all_traces(lambda _: Device(library)) == []


@pytest.mark.parametrize("build", BUILDS)
def test_software_for_25519(build):
    library = EmulatedLibrary(*build).hurry()
    assert all_traces(lambda _: Device(library), ["25519"]) == []


@pytest.mark.full
@pytest.mark.parametrize("build", BUILDS)
def test_software_for_the_other_curves(build):
    library = EmulatedLibrary(*build).hurry()
    assert all_traces(lambda _: Device(library), ["448", "mote159"]) == []


@pytest.mark.parametrize("build", BUILDS)
def test_the_driver(build):
    assert all_traces(lambda curve: Device(EmulatedLibrary(*build), FakeCore(curve))) == []


@pytest.mark.parametrize("build", BUILDS)
def test_the_hash_option_and_its_slots(build):
    with closing(HashCore()) as core:
        library = EmulatedLibrary(*build)
        device, key, secret = Device(library, core), library.new("key"), bytes(range(100, 132))
        assert traces(device, "25519", protected=False) == []
        assert "MULTIPLY_ADD" in core.take_commands()
        secrets = secret + hashlib.sha512(secret).digest()
        for slot, scheme in enumerate(("x25519", "ed25519")):
            stack = library.residue(f"{scheme}_store_key", device.handle, key, slot, secret)
            assert device.call(f"{scheme}_public_key", library.new(32), key) == Status.OK
            assert not any(secrets[at : at + 4] in stack for at in range(0, len(secrets), 4))


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("level", ["-Os", pytest.param("-O0", marks=pytest.mark.full)])
def test_a_wipe_leaves_no_padding_on_thumb_1(compiler, level):
    """Whether a callee keeps a secret just there is luck, so the tests above can miss a gap."""
    library = EmulatedLibrary("cortex-m0", {"compiler": compiler, "optimisation": level})
    stack, old = Block(library, RAM, STACK_BYTES - 16), b"used"
    for wipe in ("stack", "deep_stack", "shallow_stack"):
        stack.write(old * (stack.size // len(old)))
        library.raw(f"octa_wipe_{wipe}")
        assert old not in stack.read()[-512:]


def test_a_wipe_that_is_too_shallow_is_noticed():
    library = EmulatedLibrary("cortex-m4", {}, ("-DOCTA_STACK_WIPE_SIZE=256",))
    assert traces(Device(library), "25519", protected=False)
